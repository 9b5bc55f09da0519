// Set Up Sync. Until its last step is accepted it only fetches, so cancelling changes no setting and sends nothing.
import { hasStartHook } from '../../../core/features/handoff/hooks';
import { describeRemote } from '../../../core/features/sync/names';
import type { Setup } from '../../../core/loading/setup';
import { readSyncSettings, type SyncSettings } from '../../../core/model/sync-state';
import { Refusal } from '../../../core/plan/plan';
import { SyncFailure } from '../../../host/sync/failure';
import { findProjectName, turnSyncOff } from '../../../host/sync/settings';
import type { SyncResult } from '../../../host/sync/sync';
import { confirm, maskForPicker, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { runCommand } from '../../ui/commands';
import { writeContextOf } from '../../ui/edits/run-plan';
import { BACK, pickStep, type StepAnswer } from '../../ui/pickers';
import { confirmPreview } from './preview';
import type { SyncRunner } from './runner';
import { askName, askOptionalParts, askRemote, SET_UP_SYNC, type Answer } from './steps';
import { requireTrustToSync, syncAndNotify } from './sync-now';

/** What a step gives if the remote can't be used, and the user wants to give another. */
const CHANGE_REMOTE = Symbol('change the remote');

type Step = (draft: SyncSettings) => Promise<Answer | typeof CHANGE_REMOTE>;

const START_AFRESH = 'Start Afresh';
const WHAT_AFRESH_MEANS =
  'After Start Afresh, each project that uses this remote merges with it as it is now, at its next sync. Nothing is deleted, so text that was removed from the remote is sent again if this machine still has it.';

/** Asks the steps in turn. Going back keeps what was entered. */
async function askInTurn(start: SyncSettings, steps: readonly Step[]): Promise<StepAnswer<SyncSettings>> {
  let draft = start;
  for (let at = 0, step = steps[0]; step; step = steps[at]) {
    const answer = await step(draft);
    if (answer === undefined || (answer === BACK && at === 0)) return answer;
    if (typeof answer === 'object') {
      draft = { ...draft, ...answer };
      at++;
    } else {
      at = answer === BACK ? at - 1 : 0;
    }
  }
  return draft;
}

/** Gives the settings that the user has accepted, and whether they agreed to take a rewritten remote as it is. */
async function askForSettings(setup: Setup, root: string, runner: SyncRunner) {
  const current = readSyncSettings(setup);
  const origin = findProjectName(setup);
  const name = current?.name ?? origin ?? setup.machine.paths.basename(root);
  let afreshRemote: string | undefined;

  async function preview(draft: SyncSettings): Promise<SyncResult | typeof CHANGE_REMOTE | undefined> {
    const startsAfresh = afreshRemote === draft.remote;
    try {
      return await runner.run('Reading the remote', draft, { isPreview: true, startsAfresh });
    } catch (error) {
      if (!(error instanceof SyncFailure)) throw error;
      if (error.kind !== 'rewritten' || startsAfresh) {
        return (await confirm("The remote can't be used", error.message, 'Change Remote')) ? CHANGE_REMOTE : undefined;
      }
      if (!(await confirm('The remote was rewritten or emptied', WHAT_AFRESH_MEANS, START_AFRESH))) return undefined;
      afreshRemote = draft.remote;
      return preview(draft);
    }
  }

  async function nameStep(draft: SyncSettings): Promise<Answer | typeof CHANGE_REMOTE> {
    // A preview counts its own project among the remote's, so this one has no name.
    const result = await preview({ ...draft, name: '' });
    return typeof result === 'object' ? askName(draft, result.status.projects.filter(Boolean)) : result;
  }

  async function previewStep(draft: SyncSettings): Promise<Answer | typeof CHANGE_REMOTE> {
    const result = await preview(draft);
    return typeof result === 'object' ? confirmPreview(setup, draft, result) : result;
  }

  const remoteStep: Step = (draft) => askRemote(setup, draft, current !== undefined);
  const steps = [remoteStep, ...(name === origin ? [] : [nameStep]), askOptionalParts, previewStep];
  const start = current ?? { root, remote: '', name, withInstructions: false, withUserStores: false };
  const settings = await askInTurn(start, steps);
  return typeof settings === 'object' ? { settings, startsAfresh: afreshRemote === settings.remote } : settings;
}

async function askWhatToChange({ remote, name }: SyncSettings): Promise<'change' | 'off' | undefined> {
  const picked = await pickStep(
    SET_UP_SYNC,
    'Sync is on for this project',
    [
      {
        choice: 'change' as const,
        label: '$(settings-gear) Change the remote or what is synced…',
        detail: maskForPicker(`Synced as ${name} with ${describeRemote(remote)}`),
      },
      {
        choice: 'off' as const,
        label: '$(circle-slash) Turn sync off',
        detail: 'Memory stays as it is, on this machine and on the remote',
      },
    ],
    false,
  );
  return typeof picked === 'object' ? picked.choice : undefined;
}

async function offerHandoff(): Promise<void> {
  const text = 'With handoff set up, memory also syncs at the start and the end of every Claude Code session.';
  if (await showInfo(text, 'Set Up Handoff…')) await runCommand('setUpHandoff');
}

/** Turns sync on for the open project, changes its choices, or turns it off. */
export async function setUpSync(model: SnapshotModel, runner: SyncRunner): Promise<void> {
  requireTrustToSync();
  await model.searched();
  const { setup } = model.refresh();
  if (!setup.project) {
    throw new Refusal('Sync is turned on for each project. Clone or open one, and run Set Up Sync there.');
  }
  const current = readSyncSettings(setup);
  const choice = current ? await askWhatToChange(current) : 'change';
  if (choice === undefined) return;
  if (choice === 'off') {
    await runner.stopSilentRun();
    turnSyncOff(writeContextOf(model), setup);
    void showInfo('Sync is off for this project.');
    return;
  }

  const answer = await askForSettings(setup, setup.project.root, runner);
  if (answer === BACK) return setUpSync(model, runner);
  if (answer === undefined) return;
  const { settings, startsAfresh } = answer;
  const hasSynced = await syncAndNotify(model, runner, settings, { savesSettings: true, startsAfresh });
  if (hasSynced && !hasStartHook(model.snapshot.setup)) void offerHandoff();
}
