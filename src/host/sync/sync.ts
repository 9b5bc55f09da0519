// One sync of one project: fetch, merge, write what arrives, and push the rest.
//
// It can be killed at any point. A folder's base only moves on once the step before it is done, and merging the same
// change twice gives the same result.
import { decodeUtf8, encodeUtf8, readText } from '../../core/base/files';
import { storeHistoryScope } from '../../core/features/history/scopes';
import { deletionsOf, MAX_DELETIONS_WITHOUT_ASKING } from '../../core/features/sync/deletions';
import { syncFolderOf, type FolderSync, type SyncInput } from '../../core/features/sync/folder-sync';
import { pathOf, syncedFoldersOf } from '../../core/features/sync/folders';
import {
  parseProjectFile,
  PROJECT_FILE,
  projectFolderOnRemote,
  serializeForRemote,
} from '../../core/features/sync/layout';
import { outgoingOf, type RemoteChanges } from '../../core/features/sync/outgoing';
import { planArrival } from '../../core/features/sync/plan-arrival';
import { baseFile, remoteFolder, type FolderBase, type RemoteFiles } from '../../core/features/sync/stored-files';
import type { Snapshot } from '../../core/model/snapshot';
import {
  readSyncStatus,
  syncSettingsFile,
  syncStatusFile,
  type SyncSettings,
  type SyncStatus,
} from '../../core/model/sync-state';
import { Refusal, type Plan } from '../../core/plan/plan';
import { validatePlan } from '../../core/plan/validate';
import { withLock } from '../state/state-folder';
import { writePrivateFile, type WriteContext } from '../state/write-context';
import { applyPlan } from '../writing/apply';
import { recordChangedVersions } from '../writing/history';
import { SyncFailure } from './failure';
import { fetchRemote, type FetchedRemote, type FetchOptions } from './remote';

/** How often a sync fetches and merges again because another machine has pushed first. */
const MAX_ATTEMPTS = 5;

export interface SyncOptions extends FetchOptions {
  /** What to do if more than five topics would be deleted. Without an answer, their stores wait for one. */
  readonly deletions?: 'delete' | 'keep' | undefined;
  /** Whether only to fetch, and to say what a sync would do. */
  readonly isPreview?: boolean | undefined;
  /** Whether to turn sync on with these settings, once the remote has proved usable. */
  readonly savesSettings?: boolean | undefined;
}

export interface SyncResult {
  readonly status: SyncStatus;
  /** What was written on this machine, and the id of each plan's journal record. */
  readonly arrivals: readonly { readonly plan: Plan; readonly id: string | undefined }[];
  /** What the remote got. */
  readonly sent: RemoteChanges;
}

/** All that one sync works with. `look` takes a new snapshot. */
interface SyncRun {
  readonly context: WriteContext;
  readonly look: () => Snapshot;
  readonly settings: SyncSettings;
  readonly options: SyncOptions;
}

interface Merged extends Pick<SyncStatus, 'deletions'> {
  readonly snapshot: Snapshot;
  readonly syncs: readonly FolderSync[];
  readonly plan: Plan | undefined;
}

function mergeAll({ look, settings, options }: SyncRun, remote: RemoteFiles): Merged {
  const snapshot = look();
  const input: SyncInput = { snapshot, settings, remote };
  const folders = syncedFoldersOf(snapshot, settings, [...remote.hashes.keys()]);
  const merged = folders
    .map((folder) => syncFolderOf(input, folder, options.deletions === 'keep'))
    .map((sync) => ({ sync, deletions: sync.folder.kind === 'store' ? deletionsOf(snapshot.setup, sync) : [] }));
  const deletions = merged.flatMap((one) => one.deletions);
  const asks = options.deletions === undefined && deletions.length > MAX_DELETIONS_WITHOUT_ASKING;
  const syncs = merged.filter((one) => !asks || one.deletions.length === 0).map(({ sync }) => sync);
  return { snapshot, syncs, deletions: asks ? deletions : [], plan: planArrival(snapshot, syncs) };
}

/** History takes what arrives for another program's change, so it shows under "Changed since you last looked". */
async function writeArrival(
  run: SyncRun,
  remote: RemoteFiles,
  first: Merged,
): Promise<Merged & { id: string | undefined }> {
  const { machine, fs, notify } = run.context;
  const context: WriteContext = { machine, fs, notify };
  const record = (): void => {
    const stores = first.syncs.filter(({ folder }) => folder.kind === 'store');
    for (const { folder } of stores) recordChangedVersions(context, storeHistoryScope(machine, folder.dir));
  };
  record();
  let merged = first;
  function planAgain(): Plan {
    merged = mergeAll(run, remote);
    return merged.plan ?? validatePlan(merged.snapshot, { title: 'Sync', summary: '', changes: [], intent: {} });
  }
  const outcome = await applyPlan(context, run.settings.root, planAgain, () => true);
  record();
  return { ...merged, id: outcome.kind === 'applied' ? outcome.id : undefined };
}

function writeIfChanged(context: WriteContext, path: string, value: object): void {
  const text = `${JSON.stringify(value)}\n`;
  if (readText(context.machine, path) !== text) writePrivateFile(context, path, text);
}

function projectNamesOn({ hashes, read }: RemoteFiles): string[] {
  const own = [...hashes].filter(([path]) => path.startsWith('projects/') && path.split('/')[2] === PROJECT_FILE);
  const files = read(own.map(([, hash]) => hash));
  return [...files.values()].flatMap((bytes) => parseProjectFile({ text: decodeUtf8(bytes) })?.name ?? []);
}

/** Pushes what the remote lacks, and gives that with the files that are held back. */
async function send(run: SyncRun, remote: FetchedRemote, { snapshot, syncs }: Merged) {
  const { context, settings, options } = run;
  const all = syncs.map((sync) => ({ sync, ...outgoingOf(snapshot, sync) }));
  const sent = new Map(all.flatMap(({ changes }) => [...changes]));
  const projectFile = `${projectFolderOnRemote(settings.name)}/${PROJECT_FILE}`;
  if (!remote.hashes.has(projectFile)) sent.set(projectFile, encodeUtf8(serializeForRemote({ name: settings.name })));
  const result = { sent, heldBack: all.flatMap(({ sync, heldBack }) => [...sync.heldBack, ...heldBack]) };
  if (options.isPreview) return result;

  function saveBases(commit?: string): void {
    for (const { sync, base } of all) {
      const pushed = commit === undefined ? undefined : { commit, files: Object.fromEntries(base) };
      const stored: FolderBase = { files: Object.fromEntries(sync.nextBase), pushed, conflicts: [...sync.conflicts] };
      writeIfChanged(context, baseFile(context.machine, settings, sync.folder), stored);
    }
  }
  saveBases();
  if (sent.size === 0) return result;
  const commit = await remote.commit(sent);
  saveBases(commit);
  await remote.push(commit);
  return result;
}

async function syncUntilPushed(run: SyncRun): Promise<SyncResult> {
  const { context, settings, options } = run;
  const { machine } = context;
  const arrivals: SyncResult['arrivals'][number][] = [];
  for (let attempt = 1; ; attempt++) {
    const remote = await fetchRemote(context, settings, options);
    const planned = mergeAll(run, remote);
    if (options.savesSettings) writeIfChanged(context, syncSettingsFile(planned.snapshot.setup), settings);
    const merged =
      planned.plan && !options.isPreview ? await writeArrival(run, remote, planned) : { ...planned, id: undefined };
    if (merged.plan) arrivals.push({ plan: merged.plan, id: merged.id });
    try {
      const { sent, heldBack } = await send(run, remote, merged);
      const status: SyncStatus = {
        syncedAt: machine.now(),
        heldBack,
        deletions: merged.deletions,
        conflicts: merged.syncs.flatMap(({ folder, conflicts }) =>
          conflicts.map((one) => ({ ...one, path: pathOf(machine, folder, one.path) })),
        ),
        waitingFiles: merged.syncs.flatMap(({ waitingFiles }) => waitingFiles),
        projects: [...new Set([settings.name, ...projectNamesOn(remote)])].sort(),
      };
      return { status, arrivals, sent };
    } catch (error) {
      if (!(error instanceof SyncFailure) || error.kind !== 'behind' || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/**
 * Syncs a project, and records how that went. `look` must take a new snapshot each time. Rejects with a `Refusal` that
 * names the cause and the next step, and nothing is lost then.
 */
export async function syncProject(
  context: WriteContext,
  look: () => Snapshot,
  settings: SyncSettings,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const { machine } = context;
  const project = { machine, project: { root: settings.root, cwd: settings.root, checkout: undefined } };
  const record = (status: SyncStatus): void => {
    if (!options.isPreview) writeIfChanged(context, syncStatusFile(project), status);
  };
  async function syncAndRecord(): Promise<SyncResult> {
    try {
      const result = await syncUntilPushed({ context, look, settings, options });
      record(result.status);
      return result;
    } catch (error) {
      const isOffline = error instanceof SyncFailure && error.kind === 'offline';
      if (error instanceof Refusal)
        record({ ...readSyncStatus(project), failure: { isOffline, message: error.message } });
      throw error;
    }
  }
  // Each remote has a lock of its own, so that an edit never waits for the network.
  return withLock(context, syncAndRecord, remoteFolder(machine, settings));
}
