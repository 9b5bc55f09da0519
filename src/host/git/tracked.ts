// Whether git tracks a file. One process answers for all files of a type, until the index changes.
import type { Machine } from '../../core/base/machine';
import { findCheckoutRoot, ownGitDirOf } from '../../core/loading/project';
import { gitOutputSync } from './git';

interface TrackedFiles {
  readonly indexVersion: string;
  /** Missing where git failed. */
  readonly files: ReadonlySet<string> | undefined;
}

/** Keyed by checkout and pathspec. It isn't kept on the machine, since a worker makes a new one for each job. */
const trackedFilesCache = new Map<string, TrackedFiles>();

function pathspecFor({ paths }: Machine, checkout: string, path: string): string {
  const extension = paths.extname(path);
  if (/^\.\w+$/.test(extension)) return `:(icase)*${extension}`;
  return `:(icase,literal)${paths.slashed(paths.relative(checkout, path))}`;
}

/** Whether git tracks a file. Gives nothing if git would have to be asked, but fails or may not run. */
export function isTrackedByGit(machine: Machine, path: string, mayRunGit: boolean): boolean | undefined {
  const { disk, paths } = machine;
  const checkout = findCheckoutRoot(machine, paths.dirname(path));
  if (checkout === undefined) return false;
  const index = disk.stat(paths.join(ownGitDirOf(machine, checkout), 'index'));
  if (index.kind === 'missing') return false;
  if (index.kind === 'failed' || !mayRunGit) return undefined;

  const pathspec = pathspecFor(machine, checkout, path);
  const key = `${checkout}\0${pathspec}`;
  let listing = trackedFilesCache.get(key);
  if (listing?.indexVersion !== index.version) {
    const names = gitOutputSync(machine, checkout, ['ls-files', '-z', '--cached', '--', pathspec])?.split('\0');
    const files = names && new Set(names.map((name) => paths.key(paths.join(checkout, name))));
    listing = { indexVersion: index.version, files };
    trackedFilesCache.set(key, listing);
  }
  return listing.files?.has(paths.key(path));
}
