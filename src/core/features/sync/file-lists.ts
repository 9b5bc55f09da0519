// How the editor's dialogs and hovers name the files of a sync.
import { count, formatList } from '../../base/words';
import type { Setup } from '../../loading/setup';
import type { SyncStatus } from '../../model/sync-state';

const MAX_NAMED = 5;

/** Such as "2 files (a.md and b.md)". */
export const countAndName = ({ machine }: Setup, files: readonly { path: string }[], noun = 'file'): string => {
  const names = files.map(({ path }) => machine.paths.basename(path));
  return `${count(files.length, noun)} (${formatList(names, MAX_NAMED)})`;
};

/** A sentence for each of the first few files, and one that counts the rest. */
export function describeHeldBack({ machine, label }: Setup, heldBack: SyncStatus['heldBack']): string[] {
  // A whole store can be held back too, and its own name would say little.
  const nameOf = (path: string): string => (/\.md$/i.test(path) ? machine.paths.basename(path) : label(path));
  const named = heldBack
    .slice(0, MAX_NAMED)
    .map(({ path, reason }) => `${nameOf(path)} is held back, since ${reason}.`);
  const rest = heldBack.length - named.length;
  return rest > 0 ? [...named, `The sync holds back ${count(rest, 'more file')}.`] : named;
}
