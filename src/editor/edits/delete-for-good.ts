import { ProgressLocation, window } from 'vscode';
import type { Traces } from '../../core/archive/traces';
import { pagesOf } from '../../core/pages';
import { masked } from '../../core/secrets/secrets';
import { count, listed } from '../../core/words';
import { purge, undosEndedBy } from '../../host/writing/purge';
import { forNotice } from '../messages';
import type { Model } from '../model';
import { requireTrust, siteOf } from './run-plan';

const DELETE = 'Delete for Good';

/** Asks, and then removes every copy that Memory Lens has of something. */
export async function deleteForGood(model: Model, what: string, traces: Traces): Promise<void> {
  requireTrust();
  const snapshot = model.look();
  const { machine, label } = snapshot.setup;
  const working = <T>(title: string, work: Promise<T>): Thenable<T> =>
    window.withProgress({ location: ProgressLocation.Window, title }, () => work);
  const undos = await working('Looking for copies', undosEndedBy(machine, traces));
  const holders = pagesOf(snapshot).flatMap(({ path, source }) => (traces.scrub(source) === source ? [] : label(path)));
  const detail = [
    "This can't be undone. It removes every copy from Memory Lens's archive, journal, history and caches.",
    undos.length > 0 && `${count(undos.length, 'edit')} can then no longer be undone: ${listed(undos, 6)}.`,
    holders.length > 0 &&
      `The same text stays in ${listed(holders)}, with ${holders.length > 1 ? 'their' : 'its'} history.`,
    "Claude Code's transcripts, git and the editor's own Local History may still hold the text.",
  ];
  const options = { modal: true, detail: masked(detail.filter(Boolean).join('\n\n')) };
  if ((await window.showWarningMessage(forNotice(`Delete ${what} for good?`), options, DELETE)) !== DELETE) return;
  await working('Deleting', purge(siteOf(model), traces));
  void window.showInformationMessage(forNotice(`Deleted ${what} for good.`));
}
