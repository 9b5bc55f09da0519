// `npm run test:editor`. A real editor drops a click or a key that meets a redraw, so a file that fails runs once
// more, whole and in a new editor. Both runs are printed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const VITEST = path.join(path.dirname(require.resolve('vitest/package.json')), 'vitest.mjs');

function run(filters: string[]): { status: number; failed: string[] } {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'memory-lens-report-'));
  const report = path.join(folder, 'report.json');
  const options = ['--project', 'editor', '--reporter', 'default', '--reporter', 'json', '--outputFile.json', report];
  const { status } = spawnSync(process.execPath, [VITEST, 'run', ...options, ...filters], { stdio: 'inherit' });
  const { testResults } = JSON.parse(fs.readFileSync(report, 'utf8'));
  fs.rmSync(folder, { recursive: true });
  return { status: status ?? 1, failed: testResults.filter((one) => one.status === 'failed').map(({ name }) => name) };
}

const { status, failed } = run(process.argv.slice(2));
if (failed.length > 0) console.log(`Running again: ${failed.map((file) => path.basename(file)).join(', ')}`);
process.exitCode = failed.length > 0 ? run(failed).status : status;
