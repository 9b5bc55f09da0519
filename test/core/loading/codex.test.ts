// What the recorded cases can't show: Codex itself says neither which file it cut nor why it passed one over.
import { expect, test } from 'vitest';
import { loadCodexContext, usesCodex } from '../../../src/core/loading/codex';
import { readSetup } from '../../../src/core/loading/setup';
import { gitFolder } from '../../support/files';
import { memoryMachine } from '../../support/memory-machine';

const CONFIG = '/home/dev/.codex/config.toml';
const UNTRUSTED = '[projects."/srv/shop"]\ntrust_level = "untrusted"\n';
const limit = (bytes) => `project_doc_max_bytes = ${bytes}\n`;
const setupOf = (files, env = {}) =>
  readSetup(memoryMachine({ ...gitFolder('/srv/shop'), '/srv/shop/api': null, ...files }, { env }), '/srv/shop/api');
const load = (files, options = {}) => loadCodexContext(setupOf(files), options);
const reasons = (files, options = {}) => load(files, options).notLoaded.map(({ path, reason }) => [path, reason]);

test.for([
  ['a folder in the home folder', { '/home/dev/.codex': null }, {}, true],
  ['a folder in the repository', { '/srv/shop/.codex': null }, {}, true],
  ['a folder that CODEX_HOME names', { '/opt/codex': null }, { CODEX_HOME: '/opt/codex' }, true],
  ['a CODEX_HOME that names nothing', {}, { CODEX_HOME: '/opt/codex' }, false],
  ['a file named .codex', { '/srv/shop/.codex': '' }, {}, false],
  ['an AGENTS.md alone', { '/srv/shop/AGENTS.md': 'Use pnpm.' }, {}, false],
] as const)('whether Codex is used, given %s', ([, files, env, expected]) => {
  expect(usesCodex(setupOf(files, env))).toBe(expected);
});

test.for([
  ['within a line', 'one\ntwo\nthree\n', 5, 2],
  ['at the end of a line', 'one\ntwo\n', 3, 2],
  ['before blank lines', 'one\n\n\ntwo\n', 4, 4],
  ['between CR and LF', 'one\r\ntwo\r\n', 4, 2],
  ['within a character', 'one\n日\n', 5, 2],
  ['before nothing but white space', 'one\n\n', 3, undefined],
  ['at the end of the file', 'one\n', 4, undefined],
] as const)('the first lost line, for a cut %s', ([, text, bytes, firstLostLine]) => {
  const { files } = load({ '/srv/shop/AGENTS.md': text, [CONFIG]: limit(bytes) });
  expect(files).toMatchObject([{ source: text, loadedBytes: bytes, firstLostLine }]);
});

test('a file that is wholly past the limit is still listed', () => {
  const { files } = load({ '/srv/shop/AGENTS.md': 'root', '/srv/shop/api/AGENTS.md': 'api', [CONFIG]: limit(4) });
  expect(files[1]).toMatchObject({ bytes: 3, loadedBytes: 0, text: '', firstLostLine: 1 });
});

test('the start of a file of any size loads', () => {
  const { files } = load({ '/srv/shop/AGENTS.md': { repeat: `${'x'.repeat(1023)}\n`, times: 5000 } });
  expect(files).toMatchObject([{ bytes: 5_120_000, loadedBytes: 32_768, firstLostLine: 33 }]);
});

test('an empty override is named as what hides AGENTS.md', () => {
  expect(reasons({ '/srv/shop/api/AGENTS.override.md': '', '/srv/shop/api/AGENTS.md': 'api' })).toEqual([
    ['/srv/shop/api/AGENTS.override.md', 'It is empty.'],
    [
      '/srv/shop/api/AGENTS.md',
      'Codex takes one file from each folder, and AGENTS.override.md comes first, although it is empty.',
    ],
  ]);
});

test('files above the root and in other folders are explained on request', () => {
  const files = { '/srv/AGENTS.md': 'above', '/srv/shop/web/AGENTS.md': 'web' };
  expect(reasons(files)).toEqual([]);
  expect(reasons(files, { otherFolders: ['/srv', '/srv/shop/web'] })).toEqual([
    ['/srv/AGENTS.md', "It is above ../, which Codex takes for the project's root."],
    ['/srv/shop/web/AGENTS.md', 'Codex loads it only when it starts in ../web/ or below.'],
  ]);
});

test('an untrusted project loses its files and its settings', () => {
  const files = { '/srv/shop/AGENTS.md': 'root', '/srv/shop/.codex/config.toml': limit(65_536), [CONFIG]: UNTRUSTED };
  expect(load(files)).toMatchObject({
    files: [],
    limit: 32_768,
    notLoaded: [{ code: 'untrusted' }, { code: 'config-ignored' }],
  });
});

test('on Windows, a project is trusted whatever the case of its path', () => {
  const files = {
    'C:\\shop\\.git\\HEAD': '',
    'C:\\shop\\.codex\\config.toml': limit(2),
    'C:\\shop\\AGENTS.md': 'root',
    'C:\\Users\\dev\\.codex\\config.toml': `[projects.'c:\\Shop']\ntrust_level = "trusted"\n`,
  };
  const machine = memoryMachine(files, { platform: 'win32', home: 'C:\\Users\\dev' });
  expect(loadCodexContext(readSetup(machine, 'C:\\shop')).files).toMatchObject([{ text: 'ro' }]);
});
