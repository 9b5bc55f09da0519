// A disk that holds one commit's files, and nothing else.
import { decodeUtf8 } from '../../core/base/files';
import type { Disk, FileStat, FolderItem } from '../../core/base/machine';
import type { PathUtils } from '../../core/base/paths';
import type { BlobReader } from '../git/blobs';
import type { Tree } from '../git/tree';

const MAX_LINK_HOPS = 40;

/** A larger file is seldom read, so it isn't read ahead. */
const MAX_READ_AHEAD_BYTES = 1024 * 1024;

const FOLDER: FileStat = { kind: 'folder', size: 0, modified: 0, mode: 0o755, version: '' };

/** What each folder holds, by the folder's path from the top, which is empty for the top itself. */
function foldersOf(tree: Tree): Map<string, FolderItem[]> {
  const folders = new Map<string, FolderItem[]>([['', [{ name: '.git', kind: 'folder' }]]]);
  function add(path: string, kind: FolderItem['kind']): void {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, Math.max(0, slash));
    if (!folders.has(parent)) add(parent, 'folder');
    folders.get(parent)?.push({ name: path.slice(slash + 1), kind });
    if (kind === 'folder') folders.set(path, []);
  }
  for (const [path, { kind }] of tree) add(path, kind === 'submodule' ? 'folder' : kind);
  return folders.set('.git', []);
}

/**
 * Shows a commit's files in the folder `top`. What a submodule holds isn't known, so every path in one leads to an empty
 * folder. Unlike a real disk, it throws a `GitFailure` where git can't give a file, so that no check passes without it.
 */
export function createCommitDisk(paths: PathUtils, top: string, tree: Tree, blobs: BlobReader): Disk {
  const folders = foldersOf(tree);
  const entries = [...tree];
  const hasLinks = entries.some(([, { kind }]) => kind === 'link');
  const submodules = entries.flatMap(([path, { kind }]) => (kind === 'submodule' ? `${path}/` : []));

  /** A path from the top, with forward slashes. For a path elsewhere it is `..`, which no commit has. */
  function nameOf(path: string): string {
    if (path === top) return '';
    return path.startsWith(top + paths.sep) ? paths.slashed(path.slice(top.length + 1)).replace(/\/$/, '') : '..';
  }

  function linkTarget(path: string): string | undefined {
    const entry = hasLinks ? tree.get(nameOf(path)) : undefined;
    return entry?.kind === 'link' ? decodeUtf8(blobs.read(entry.hash)) : undefined;
  }

  function realPath(path: string, budget = { hops: MAX_LINK_HOPS }): string {
    if (!hasLinks || paths.dirname(path) === path) return path;
    const parent = realPath(paths.dirname(path), budget);
    const own = paths.join(parent, paths.basename(path));
    const target = linkTarget(own);
    return target === undefined || budget.hops-- <= 0 ? own : realPath(paths.resolve(parent, target), budget);
  }

  const entryAt = (path: string) => tree.get(nameOf(realPath(path)));

  return {
    realPath: (path) => realPath(path),
    linkTarget: (path) => linkTarget(hasLinks ? paths.join(realPath(paths.dirname(path)), paths.basename(path)) : path),
    stat(path) {
      const name = nameOf(realPath(path));
      const entry = tree.get(name);
      if (entry?.kind === 'file') return { ...FOLDER, kind: 'file', size: entry.size, version: entry.hash };
      const isFolder = folders.has(name) || submodules.some((submodule) => name.startsWith(submodule));
      if (isFolder) return FOLDER;
      // A link out of the repository may lead to something on each person's machine, which is no fault of the commit.
      const target = name === '..' ? undefined : linkTarget(path);
      return target ? { kind: 'failed', cause: `it links to ${target}, which doesn't exist` } : { kind: 'missing' };
    },
    read(path, most) {
      const entry = entryAt(path);
      if (entry?.kind !== 'file') return { kind: 'failed', cause: "the commit doesn't have it" };
      return blobs.read(entry.hash).subarray(0, most);
    },
    readAhead(wanted) {
      const found = wanted.flatMap((path) => tree.get(nameOf(path)) ?? []);
      const small = found.filter(({ kind, size }) => kind !== 'submodule' && size <= MAX_READ_AHEAD_BYTES);
      blobs.readAhead(small.map(({ hash }) => hash));
    },
    list: (path) => folders.get(nameOf(realPath(path))) ?? [],
  };
}
