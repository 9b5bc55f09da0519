import { count } from '../../../core/base/words';
import type { PrivateEntry } from '../../../core/edits/move/private-entries';
import { entriesToShare, planUseCommittedStore } from '../../../core/edits/settings/use-committed-store';
import type { Snapshot } from '../../../core/model/snapshot';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { pickMany } from '../pickers';
import { requireTrust, runPlanAndNotify } from './run-plan';

/** Gives the paths of the entries that the user ticks, or nothing if they cancel. One with a warning starts unticked. */
async function pickEntries({ setup }: Snapshot, entries: readonly PrivateEntry[]): Promise<string[] | undefined> {
  if (entries.length === 0) return [];
  const items = entries.map(({ path, title, warning }) => ({
    path,
    label: maskForPicker(title),
    description: maskForPicker(setup.machine.paths.basename(path)),
    detail: warning && `$(warning) It ${maskForPicker(warning)}.`,
    picked: warning === undefined,
  }));
  const titleFor = (ticked: readonly unknown[]): string =>
    `Copy ${ticked.length} of ${count(items.length, 'private entry', 'private entries')} into the repository`;
  const ticked = await pickMany({
    title: titleFor(items.filter(({ picked }) => picked)),
    titleFor,
    placeholder: 'Select what everyone who can read the repository may see',
    items,
    staysOpen: true,
  });
  return ticked?.map(({ path }) => path);
}

/** Asks which private entries to share, and then makes the committed store in `dir` the project's auto memory. */
export async function useCommittedStore(model: SnapshotModel, dir: string): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  // A refusal, such as for a broken settings file, should come before the user has picked anything.
  planUseCommittedStore(snapshot, dir, []);
  const entries = entriesToShare(snapshot, dir).filter(({ canBeShared }) => canBeShared);
  const paths = await pickEntries(snapshot, entries);
  if (paths) await runPlanAndNotify(model, (now) => planUseCommittedStore(now, dir, paths));
}
