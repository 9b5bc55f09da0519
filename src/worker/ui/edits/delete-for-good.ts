import { ProgressLocation, window } from 'vscode';
import { shortPath } from '../../../core/base/paths';
import { count, listed } from '../../../core/base/words';
import type { Traces } from '../../../core/features/archive/traces';
import { currentPath } from '../../../core/features/history/earlier-paths';
import { archiveEntry } from '../../../core/model/archived-entries';
import { pagesOf } from '../../../core/model/pages';
import { masked } from '../../../core/secrets/secrets';
import { consequencesOf, purge } from '../../../host/writing/purge';
import { forNotice } from '../../services/messages';
import type { Model } from '../../services/model';
import { requireTrust, writeContextOf } from './run-plan';

const DELETE = 'Delete for Good';

/** Asks, and then removes every copy that Memory Lens has of something. */
export async function deleteForGood(model: Model, what: string, traces: Traces): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const { machine, label } = snapshot.setup;
  const working = <T>(title: string, work: Promise<T>): Thenable<T> =>
    window.withProgress({ location: ProgressLocation.Window, title }, () => work);
  const { undos, losers, keepers } = await working('Looking for copies', consequencesOf(machine, traces));
  const holding = pagesOf(snapshot).filter(({ source }) => traces.scrub(source) !== source);
  const holders = holding.map(({ path }) => label(path));
  // A file that holds the text is named once, for itself and its history.
  const stays = [
    ...holders,
    ...keepers.filter((name) => !holding.some(({ path }) => name.endsWith(shortPath(machine, path)))),
  ];
  const lastNames = traces.files.map((file) => currentPath(machine, archiveEntry(machine, file).origin.path));
  const formerNames = [...new Set(traces.removed.flatMap(({ path }) => (lastNames.includes(path) ? [] : label(path))))];
  const detail = [
    "This can't be undone. It is removed from Memory Lens's archive, journal, history and caches.",
    formerNames.length > 0 && `Earlier versions go too, also those at ${listed(formerNames, 6)}.`,
    losers.length > 0 && `Its text is taken out of ${listed(losers, 6)}.`,
    undos.length > 0 && `${count(undos.length, 'edit')} can then no longer be undone: ${listed(undos, 6)}.`,
    stays.length > 0 && `The same text stays in ${listed(stays, 6)}.`,
    "Claude Code's transcripts, git and the editor's own Local History may still hold the text.",
  ];
  const options = { modal: true, detail: masked(detail.filter(Boolean).join('\n\n')) };
  if ((await window.showWarningMessage(forNotice(`Delete ${what} for good?`), options, DELETE)) !== DELETE) return;
  await working('Deleting', purge(writeContextOf(model), traces));
  void window.showInformationMessage(forNotice(`Deleted ${what} for good.`));
}
