// Makes a commit in the clone with `git fast-import`, which stores bytes as they are and runs no hook or filter.
import { encodeUtf8 } from '../../core/base/files';
import {
  ATTRIBUTES_FILE,
  ATTRIBUTES_TEXT,
  FORMAT_FILE,
  README_NAME,
  README_TEXT,
  REMOTE_FORMAT,
  serializeForRemote,
} from '../../core/features/sync/layout';
import type { RemoteChanges } from '../../core/features/sync/outgoing';
import type { Clone } from './clone';
import type { Contents } from './contents';

/** What marks a remote as ours. The files that it has stay, and so do the lines of its attributes. */
export function firstFiles(clone: Clone, { hashes, unusable }: Contents): RemoteChanges {
  if (hashes.has(FORMAT_FILE)) return new Map();
  const files = new Map([[FORMAT_FILE, encodeUtf8(serializeForRemote({ format: REMOTE_FORMAT }))]]);
  if (![...hashes.keys(), ...unusable].some((path) => README_NAME.test(path))) {
    files.set('README.md', encodeUtf8(README_TEXT));
  }
  if (unusable.has(ATTRIBUTES_FILE)) return files;
  const [attributes] = clone.read([hashes.get(ATTRIBUTES_FILE) ?? '']).values();
  const before = attributes ? [attributes, encodeUtf8('\n')] : [];
  return files.set(ATTRIBUTES_FILE, Buffer.concat([...before, encodeUtf8(ATTRIBUTES_TEXT)]));
}

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

const MESSAGE = 'Sync memory\n';

/** Gives the hash of a new commit on top of `parent`. It names neither the user, the machine nor the time zone. */
export function writeCommit(clone: Clone, parent: string | undefined, changes: RemoteChanges, time: number): string {
  const start = [
    'commit refs/outgoing\nmark :1\n',
    `committer Memory Lens <sync@memory-lens.invalid> ${Math.floor(time / 1000)} +0000\n`,
    `data ${MESSAGE.length}\n${MESSAGE}`,
    parent === undefined ? '' : `from ${parent}\n`,
  ];
  // Removals come first, since a file may take the place of a folder.
  const removals = [...changes].flatMap(([path, bytes]) => (bytes ? [] : `D ${quoted(path)}\n`));
  const writes = [...changes].flatMap(([path, bytes]) =>
    bytes ? [encodeUtf8(`M 100644 inline ${quoted(path)}\ndata ${bytes.length}\n`), bytes, encodeUtf8('\n')] : [],
  );
  const input = Buffer.concat([
    encodeUtf8([...start, ...removals].join('')),
    ...writes,
    encodeUtf8('\nget-mark :1\ndone\n'),
  ]);
  // `--force` only lets the clone's own ref leave a commit that was never pushed.
  return clone.runSync(['fast-import', '--quiet', '--done', '--force'], input);
}
