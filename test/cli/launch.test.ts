import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, BUNDLE, world } from '../support/world';

test('the command line says the same without compiled code, with it, with a damaged copy and where none can be kept', () => {
  const w = world({
    'CLAUDE.md': 'Be brief.\n',
    '/bin/cli.js': fs.readFileSync(CLI, 'utf8'),
    '/bin/commands.js': fs.readFileSync(BUNDLE, 'utf8'),
  });
  const run = (script = '/bin/cli.js') => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [w.at(script), 'context'], {
      cwd: w.repo,
      env: w.env,
      encoding: 'utf8',
    });
    return { status, stdout, stderr };
  };
  const kept = () => fs.readdirSync(w.at('/bin')).filter((name) => !name.endsWith('.js'));
  const expected = run('/bin/commands.js');
  expect(expected).toEqual({ status: 0, stdout: expect.stringContaining('CLAUDE.md'), stderr: '' });
  expect([run(), run()]).toEqual([expected, expected]);
  expect(kept()).toHaveLength(1);

  const file = w.at(`/bin/${kept()[0]}`);
  fs.truncateSync(file, 1000);
  expect(run()).toEqual(expected);
  expect(fs.statSync(file).size).toBeGreaterThan(1000);

  fs.rmSync(file);
  fs.mkdirSync(file);
  expect(run()).toEqual(expected);
  expect(kept()).toHaveLength(1);
});
