// The order of the source's folders, as rules for the linter. A new folder can't be imported until it is listed here.
import path from 'node:path';

const within = (root, ...folders) => folders.map((folder) => path.posix.join(root, folder));

/** Each folder may import from those before it, and from no other. */
const CORE = [
  ...within('core', 'base', 'secrets', 'markdown', 'loading', 'model/stores', 'model', 'plan'),
  ...within('core/edits', 'comparing', '.', 'prune', 'promote', 'fit', 'move', 'topics', 'settings', 'agents'),
  ...within(
    'core/checks',
    'claims',
    'shared',
    'similarity',
    'signals',
    'costs',
    'stores',
    'agents',
    'proposals',
    'sync',
    '.',
    'findings',
    'doubt',
    'promotable',
  ),
  ...within(
    'core/features',
    '.',
    'history',
    'archive',
    'search',
    'conversations',
    'projects',
    'budget',
    'graph',
    'language',
    'handoff',
    'ask-claude',
    'sync/merge',
    'sync',
  ),
];
const HOST = within(
  'host',
  'disk',
  'state',
  'git',
  'transcripts',
  'machine',
  'writing',
  'checks',
  'proposals',
  'sync',
  'jobs',
);
const WORKER = within('worker', 'services', 'ui', 'ui/rows', 'ui/edits');

/** A relative path that is neither in the folder itself nor directly in one of those that are `allowed`. */
function otherThan(folder, allowed) {
  const relative = allowed.map((other) => path.posix.relative(folder, other).replace(/^(?!\.)/, './'));
  const escaped = ['.', ...relative].map((one) => one.replaceAll('.', '\\.'));
  return `^(?=\\.)(?!(${escaped.join('|')})/[^/]+$)`;
}

function onlyFrom(folder, allowed, files = `src/${folder}/*.ts`) {
  const message =
    'A folder imports only from those before it in eslint.layers.mjs, and a feature from no other feature.';
  const patterns = [{ regex: otherThan(folder, allowed), message }];
  return { files: [files], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
}

const inOrder = (folders, below) => folders.map((folder, at) => onlyFrom(folder, [...below, ...folders.slice(0, at)]));

const BELOW_WORKER = [...CORE, ...HOST, 'protocol'];
/** The editor only draws, so it has no use for the code that reads, checks or plans. */
const BELOW_EDITOR = ['core/base', 'protocol'];

export const layers = [
  ...inOrder([...CORE, ...HOST], []),
  onlyFrom('protocol', CORE),
  // The server and the command line also read their version from package.json.
  onlyFrom('mcp', [...CORE, ...HOST, '..']),
  onlyFrom('cli', [...CORE, ...HOST, 'mcp', '..']),
  ...inOrder(WORKER, BELOW_WORKER),
  onlyFrom('worker/features/any', [...BELOW_WORKER, ...WORKER], 'src/worker/features/*/*.ts'),
  onlyFrom('editor/services', BELOW_EDITOR),
  onlyFrom('editor/features/any', [...BELOW_EDITOR, 'editor/services'], 'src/editor/features/*/*.ts'),
];
