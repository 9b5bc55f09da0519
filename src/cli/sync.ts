import { formatList } from '../core/base/words';
import { checkProjectName, describeRemote, parseRemote } from '../core/features/sync/names';
import { describeWhatLeaves, MUST_BE_PRIVATE } from '../core/features/sync/wording';
import { findProject } from '../core/loading/project';
import { readSetup, type Setup } from '../core/loading/setup';
import { takeSnapshot, type Snapshot } from '../core/model/snapshot';
import { readSyncSettings, type SyncSettings } from '../core/model/sync-state';
import { Refusal } from '../core/plan/plan';
import { createRealMachine } from '../host/machine/machine';
import { createWriteContext, type WriteContext } from '../host/state/write-context';
import { findProjectName, turnSyncOff } from '../host/sync/settings';
import { syncProject, type SyncOptions } from '../host/sync/sync';
import { print, printJson, warn } from './output';
import type { SyncCommandOptions } from './sync-options';
import { printSyncResult, syncResultAsJson, warnOfWhatWaits } from './sync-output';

const IS_OFF = 'Sync is off for this project.';

function turnOff(context: WriteContext, setup: Setup, { json, dryRun }: SyncCommandOptions): void {
  const isOn = readSyncSettings(setup) !== undefined;
  if (!dryRun) turnSyncOff(context, setup);
  if (json) return printJson({ applied: isOn && !dryRun });
  if (!isOn) return print([IS_OFF]);
  const done = dryRun ? 'Sync would be turned off' : 'Turned sync off';
  print([`${done} for this project. Memory stays as it is, on this machine and on the remote.`]);
}

/** What the user chose earlier stays, so that giving the remote again changes nothing else. A missing name is empty. */
function settingsFrom(setup: Setup, remote: string, options: SyncCommandOptions): SyncSettings {
  const earlier = readSyncSettings(setup);
  return {
    root: findProject(setup.machine, process.cwd()).root,
    remote: parseRemote(setup.machine, process.cwd(), remote),
    name: describeRemote(options.name?.trim() ?? earlier?.name ?? findProjectName(setup) ?? ''),
    withInstructions: options.withInstructions ?? earlier?.withInstructions ?? false,
    withUserStores: options.withUserStores ?? earlier?.withUserStores ?? false,
  };
}

/** Asks for a name. It lists those that the remote has, if that can be reached without a password. */
async function refuseWithoutName(context: WriteContext, look: () => Snapshot, settings: SyncSettings): Promise<never> {
  const names = await syncProject(context, look, settings, { isPreview: true }).then(
    ({ status }) => status.projects.filter(Boolean),
    () => [],
  );
  const known = names.length > 0 ? ` The remote has ${formatList(names, 20)}.` : '';
  throw new Refusal(
    `This project has no git origin to know it by. Add --name NAME, with the same name on every machine.${known}`,
  );
}

function syncOptionsOf({ remote, dryRun, keep, yes }: SyncCommandOptions): SyncOptions {
  const agreed = yes ? 'delete' : undefined;
  return {
    deletions: keep ? 'keep' : agreed,
    isPreview: dryRun,
    savesSettings: remote !== undefined && !dryRun,
    startsAfresh: remote !== undefined,
    mayPrompt: process.stdin.isTTY && process.stderr.isTTY,
  };
}

/** Syncs this project. `--remote` turns sync on first, and `--off` only turns it off. */
export async function sync(options: SyncCommandOptions): Promise<void> {
  const machine = createRealMachine();
  const context = createWriteContext(machine, warn);
  const setup = readSetup(machine, process.cwd());
  if (options.off) return turnOff(context, setup, options);

  // No synced folder is below the top of the project, so the repository isn't searched.
  const start = { folder: process.cwd(), folders: [] };
  const look = (): Snapshot => takeSnapshot(machine, start, () => false);
  const { remote } = options;
  const settings = remote === undefined ? readSyncSettings(setup) : settingsFrom(setup, remote, options);
  if (!settings) {
    throw new Refusal(`${IS_OFF} Turn it on with: memory-lens sync --remote URL, for a private git repository.`);
  }
  if (!settings.name) await refuseWithoutName(context, look, settings);
  if (remote !== undefined) {
    checkProjectName(settings.name);
    const notice = [...describeWhatLeaves(settings), MUST_BE_PRIVATE];
    if (options.json) notice.forEach(warn);
    else print(notice);
  }

  const result = await syncProject(context, look, settings, syncOptionsOf(options)).catch((error: unknown) => {
    if (!(error instanceof Refusal) || options.dryRun || readSyncSettings(setup)?.remote === settings.remote) {
      throw error;
    }
    warn(error.message);
    throw new Refusal('Sync was not turned on with this remote. Run the same command again once it can be used.');
  });
  if (options.json) printJson(syncResultAsJson(settings, result, options));
  else printSyncResult(settings, result, options);
  warnOfWhatWaits(setup, result.status);
  if (result.status.deletions.length > 0 && !options.dryRun) process.exitCode = 1;
}
