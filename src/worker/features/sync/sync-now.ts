// A sync that the user has asked for: its question, and what is said afterwards.
import { count } from '../../../core/base/words';
import { countAndName } from '../../../core/features/sync/file-lists';
import { describeSync } from '../../../core/features/sync/wording';
import type { Setup } from '../../../core/loading/setup';
import { openSyncDecisions } from '../../../core/model/sync-decisions';
import { readSyncSettings, type SyncSettings, type SyncStatus } from '../../../core/model/sync-state';
import { Refusal } from '../../../core/plan/plan';
import { SyncFailure } from '../../../host/sync/failure';
import type { SyncOptions, SyncResult } from '../../../host/sync/sync';
import { editor } from '../../services/editor';
import { maskForDisplay } from '../../services/masking';
import { confirm, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { windowState } from '../../services/window';
import { runCommand } from '../../ui/commands';
import { undo } from '../../ui/edits/undo';
import type { SyncRunner } from './runner';

const TITLE = 'Syncing memory';
const KEEP = 'Keep Them';
const DELETE = 'Delete';
const TRY_AGAIN = 'Try Again';
const SET_UP = 'Set Up Sync…';

/** Sync runs git and writes memory, and Restricted Mode allows neither. */
export function requireTrustToSync(): void {
  if (!windowState().isTrusted) {
    throw new Refusal("Memory can't be synced in Restricted Mode. Trust this workspace first.");
  }
}

async function askAboutDeletions(setup: Setup, { deletions }: SyncStatus): Promise<SyncOptions['deletions']> {
  const here = deletions.filter(({ isHere }) => isHere);
  const there = deletions.filter(({ isHere }) => !isHere);
  const detail = [
    here.length > 0 &&
      `Deleted on another machine: ${countAndName(setup, here, 'topic')}. Delete moves them to this machine's archive.`,
    there.length > 0 &&
      `Deleted on this machine: ${countAndName(setup, there, 'topic')}. Delete removes them from the remote, and so from your other machines.`,
    "Keep Them puts them back where they are missing. If you cancel, their stores aren't synced until you decide.",
  ];
  const question = `Delete ${count(deletions.length, 'topic')}?`;
  const choice = await confirm(question, detail.filter(Boolean).join('\n\n'), KEEP, DELETE);
  if (choice === undefined) return undefined;
  return choice === KEEP ? 'keep' : 'delete';
}

/** After Set Up Sync there is no Undo. It would read as "turn sync off", and take memory from the other machines too. */
function notifySynced(model: SnapshotModel, result: SyncResult, isSetUp: boolean): void {
  const { conflicts, waitingFiles, deletions } = openSyncDecisions(model.snapshot.setup);
  const { heldBack } = result.status;
  const needsDecision = conflicts.length + waitingFiles.length + deletions.length > 0;
  const sentences = [
    isSetUp && 'Sync is on.',
    describeSync(result),
    heldBack.length > 0 && `It held back ${countAndName(model.snapshot.setup, heldBack)}.`,
    needsDecision && 'Some changes need your decision.',
  ];
  const ids = result.arrivals.flatMap(({ id }) => id ?? []);
  const buttons: Record<string, () => Promise<void>> = {};
  if (ids.length > 0 || needsDecision) buttons.Review = () => editor.revealView('review');
  if (ids.length > 0 && !isSetUp) {
    buttons.Undo = async () => {
      for (const id of ids.toReversed()) await undo(model, id);
    };
  }
  void showInfo(sentences.filter(Boolean).join(' '), ...Object.keys(buttons)).then((choice = '') =>
    runUserAction(() => buttons[choice]?.()),
  );
}

/** Syncs, asks about many deletions, and says what happened. Gives whether the sync ended. */
export async function syncAndNotify(
  model: SnapshotModel,
  runner: SyncRunner,
  settings: SyncSettings,
  options: SyncOptions = {},
): Promise<boolean> {
  const first = await runner.run(TITLE, settings, options);
  if (!first) return false;
  const shownDeletions = first.status.deletions;
  const deletions = shownDeletions.length > 0 && (await askAboutDeletions(model.snapshot.setup, first.status));
  const second = deletions ? await runner.run(TITLE, settings, { deletions, shownDeletions }) : undefined;
  const both = second && {
    status: second.status,
    arrivals: [...first.arrivals, ...second.arrivals],
    sent: new Map([...first.sent, ...second.sent]),
  };
  notifySynced(model, both ?? first, options.savesSettings === true);
  return true;
}

/** Without a button, the editor would show only the first few words. Being offline is normal, so it is no error. */
async function notifyFailure({ kind, message }: SyncFailure): Promise<void> {
  const buttons = kind === 'rewritten' ? [SET_UP] : [TRY_AGAIN, SET_UP];
  const severity = kind === 'offline' ? 'info' : 'error';
  const choice = await editor.showMessage({ severity, text: maskForDisplay(message), buttons });
  if (choice) await runCommand(choice === SET_UP ? 'setUpSync' : 'syncNow');
}

/** Sync Now, which is also the fix of the finding about deletions. */
export async function syncNow(model: SnapshotModel, runner: SyncRunner): Promise<void> {
  requireTrustToSync();
  const settings = readSyncSettings(model.snapshot.setup);
  if (!settings) throw new Refusal('Sync is off for this project. Run Set Up Sync to turn it on.');
  try {
    await syncAndNotify(model, runner, settings);
  } catch (error) {
    if (!(error instanceof SyncFailure)) throw error;
    void notifyFailure(error);
  }
}
