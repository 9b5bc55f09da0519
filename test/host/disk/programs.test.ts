import { expect, test } from 'vitest';
import { openProject } from '../../../src/core/loading/project';
import { findAgentCommand } from '../../../src/host/disk/programs';
import { gitFolder } from '../../support/files';
import { memoryMachine } from '../../support/memory-machine';

const INSTALLED = '/home/dev/.local/bin/claude';
const OLDER = '/home/dev/.claude/local/claude';
const allExecutable = (disk) => ({ ...disk, stat: (path) => ({ ...disk.stat(path), mode: 0o755 }) });

test.each([
  ['on the PATH first', { [INSTALLED]: '', '/opt/claude': '' }, '/shop', '/opt/claude'],
  ['where its installer puts it', { [INSTALLED]: '' }, '/shop', INSTALLED],
  ['where its older installer put it', { [OLDER]: '' }, '/shop', OLDER],
  ['when the home folder is open', { [INSTALLED]: '' }, '/home/dev', INSTALLED],
  ['never in the project', { '/shop/bin/claude': '', '/opt/claude': '' }, '/shop/web', '/opt/claude'],
  ['never by a link into it', { '/shop/tool': '', '/opt/claude': { link: '/shop/tool' } }, '/shop', undefined],
  ['never by a link in it', { '/opt/other': '', '/shop/bin/claude': { link: '/opt/other' } }, '/shop', undefined],
])('Claude Code is found %s', (_, files, folder, expected) => {
  const options = { env: { PATH: '/shop/bin:/opt' }, watch: allExecutable };
  const machine = memoryMachine({ ...gitFolder('/shop'), '/shop/web': null, ...files }, options);
  expect(findAgentCommand({ machine, project: openProject(machine, folder) }, 'claude')?.[0]).toBe(expected);
});

test('on Windows the program behind the batch file is taken, and never the batch file', () => {
  const program = 'C:\\npm\\node_modules\\@anthropic-ai\\claude-code\\bin\\claude.exe';
  const options = { platform: 'win32', home: 'C:\\Users\\dev', env: { Path: 'C:\\npm' } };
  const among = (files) =>
    findAgentCommand({ machine: memoryMachine(files, options), project: undefined }, 'claude')?.[0];
  expect(among({ 'C:\\npm\\claude.cmd': '', [program]: '' })).toBe(program);
  expect(among({ 'C:\\npm\\claude.cmd': '' })).toBeUndefined();
});
