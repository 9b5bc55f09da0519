import { shortPath } from '../../../core/base/paths';
import { count, formatList } from '../../../core/base/words';
import type { PermanentDeletion } from '../../../core/features/archive/permanent-deletion';
import { currentRealPath } from '../../../core/features/history/earlier-paths';
import { readArchiveEntry } from '../../../core/model/archived-entries';
import { pagesInSnapshot } from '../../../core/model/pages';
import { previewPurge, purgeFromStateFolder } from '../../../host/writing/purge';
import { withProgress } from '../../services/callbacks';
import { confirm, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { requireTrust, writeContextOf } from './run-plan';

const HOW_TO_CLEAR_REMOTE =
  'To remove it there, sync every machine, and delete it for good from each archive that has it. Then replace the remote with an empty one, and run Set Up Sync again on each machine.';

/** Asks, and then removes the copies that Memory Lens has of something. Those in sync's clones stay. */
export async function deleteForGood(model: SnapshotModel, what: string, traces: PermanentDeletion): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const { machine, label } = snapshot.setup;
  const { undos, losers, keepers, clones } = await withProgress(
    { title: 'Looking for copies' },
    previewPurge(machine, traces),
  );
  const holding = pagesInSnapshot(snapshot).filter(({ source }) => traces.scrub(source) !== source);
  const holders = holding.map(({ path }) => label(path));
  // A file that holds the text is named once, for itself and its history.
  const stays = [
    ...holders,
    ...keepers.filter((name) => !holding.some(({ path }) => name.endsWith(shortPath(machine, path)))),
  ];
  const lastNames = traces.files.map((file) => currentRealPath(machine, readArchiveEntry(machine, file).origin.path));
  const formerNames = [...new Set(traces.removed.flatMap(({ path }) => (lastNames.includes(path) ? [] : label(path))))];
  const isSynced = clones.length > 0;
  const detail = [
    "This can't be undone. It is removed from Memory Lens's archive, journal, history and caches.",
    formerNames.length > 0 && `Earlier versions go too, also those at ${formatList(formerNames, 6)}.`,
    losers.length > 0 && `Its text is taken out of ${formatList(losers, 6)}.`,
    undos.length > 0 && `${count(undos.length, 'edit')} can then no longer be undone: ${formatList(undos, 6)}.`,
    stays.length > 0 && `The same text stays in ${formatList(stays, 6)}.`,
    isSynced &&
      `Its file has been synced. The remote's history and the clone in ${formatList(clones)} still have whatever was sent. ${HOW_TO_CLEAR_REMOTE}`,
    "Claude Code's transcripts, git and the editor's own Local History may still hold the text.",
  ];
  if (!(await confirm(`Delete ${what} for good?`, detail.filter(Boolean).join('\n\n'), 'Delete for Good'))) return;
  await withProgress({ title: 'Deleting' }, purgeFromStateFolder(writeContextOf(model), traces));
  const rest = isSynced ? " The remote's history and its clones still have whatever was synced." : '';
  void showInfo(`Deleted ${what} for good.${rest}`);
}
