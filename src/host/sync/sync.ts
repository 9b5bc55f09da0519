// One sync of one project: fetch, merge, write what arrives, and push the rest.
//
// It can be killed at any point. A folder's base only moves on once the step before it is done, and merging the same
// change twice gives the same result.
import { isDeepStrictEqual } from 'node:util';
import { pathsDeletedHere, type DeletionAnswer } from '../../core/features/sync/deletions';
import { secretFinder } from '../../core/features/sync/find-secret';
import { mergeProject } from '../../core/features/sync/merge-project';
import { checkProjectName } from '../../core/features/sync/names';
import { outgoingOf, type RemoteChanges } from '../../core/features/sync/outgoing';
import { projectNamesOn, statusAfterMerge } from '../../core/features/sync/status';
import { remoteFolder } from '../../core/features/sync/stored-files';
import type { Snapshot } from '../../core/model/snapshot';
import {
  NO_SYNC_STATUS,
  readSyncSettings,
  readSyncStatus,
  syncSettingsFile,
  syncStatusFile,
  type SyncSettings,
  type SyncStatus,
} from '../../core/model/sync-state';
import { describeErrorCause, errorCodeOf } from '../disk/errors';
import { withLock } from '../state/state-folder';
import { bestEffort, type WriteContext } from '../state/write-context';
import { SyncFailure } from './failure';
import { previewArrival, receive, type Arrival } from './receive';
import { removeSpentDecisions, writeIfChanged } from './records';
import { fetchRemote, type FetchedRemote, type FetchOptions } from './remote';
import { changesToSend, markStoresLeftToGit, send } from './send';

/** How often a sync fetches and merges again because another machine has pushed first, or the clone was damaged. */
const MAX_ATTEMPTS = 5;

export interface SyncOptions extends FetchOptions {
  /** What to do if more than five topics would be deleted. Without an answer, their stores wait for one. */
  readonly deletions?: 'delete' | 'keep' | undefined;
  /** The deletions that the answer is about. By default they are those of the status, or all if it lists none. */
  readonly shownDeletions?: SyncStatus['deletions'] | undefined;
  /** Whether to turn sync on with these settings, once a sync with them has finished. */
  readonly savesSettings?: boolean | undefined;
  /** Stands in for `fetchRemote`, as a remote in memory does in the simulation. */
  readonly fetch?: typeof fetchRemote | undefined;
}

export interface SyncResult {
  readonly status: SyncStatus;
  readonly arrivals: readonly Arrival[];
  /** What the remote got. */
  readonly sent: RemoteChanges;
}

/** All that one sync works with. */
interface SyncRun {
  readonly context: WriteContext;
  /** Takes a new snapshot. */
  readonly look: () => Snapshot;
  readonly settings: SyncSettings;
  readonly options: SyncOptions;
  readonly shownDeletions: DeletionAnswer['shown'];
  /** It is false once the user has turned sync off, or has set it up in another way. */
  readonly isWanted: () => boolean;
  /** What is known so far, so that a failure is recorded with it. */
  status: SyncStatus;
}

/** Gives nothing if the sync is no longer wanted. */
async function syncUntilPushed(run: SyncRun): Promise<SyncResult | undefined> {
  const { context, settings, options } = run;
  const { machine } = context;
  const arrivals: Arrival[] = [];
  let deletedSoFar = 0;

  async function syncWith(remote: FetchedRemote): Promise<SyncResult> {
    const answer: DeletionAnswer = { choice: options.deletions, shown: run.shownDeletions, deletedSoFar };
    const merge = () => mergeProject({ snapshot: run.look(), settings, remote }, answer);
    const { merged, arrival } = options.isPreview ? previewArrival(merge()) : await receive(context, settings, merge);
    if (arrival) arrivals.push(arrival);
    deletedSoFar += merged.syncs.flatMap((sync) => pathsDeletedHere(merged.snapshot.setup, sync)).length;

    const findSecret = secretFinder(merged, settings);
    const outgoing = merged.syncs.map((sync) => outgoingOf(machine, sync, findSecret));
    const sent = changesToSend(settings, remote, outgoing);
    const projects = [...new Set([settings.name, ...projectNamesOn(remote)])].sort();
    run.status = { ...statusAfterMerge(run.status, merged, outgoing), projects, failure: undefined };
    if (options.isPreview) return { status: run.status, arrivals, sent };
    markStoresLeftToGit(context, settings, merged);
    await send(context, settings, remote, outgoing);
    return { status: { ...run.status, syncedAt: machine.now() }, arrivals, sent };
  }

  for (let attempt = 1; ; attempt++) {
    const remote = await (options.fetch ?? fetchRemote)(context, settings, options);
    if (!run.isWanted()) return undefined;
    try {
      return await syncWith(remote);
    } catch (error) {
      if (!(error instanceof SyncFailure) || error.kind !== 'behind' || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

const isBusyLock = (error: unknown): boolean => error instanceof Error && errorCodeOf(error.cause) === 'ELOCKED';

const failureOf = (error: unknown): SyncStatus['failure'] => ({
  isOffline: error instanceof SyncFailure && error.kind === 'offline',
  message: describeErrorCause(error),
});

/**
 * Syncs a project, and records how that went. `look` must take a new snapshot each time. Rejects with a `Refusal` that
 * names the cause and the next step, and nothing is lost then. It does nothing unless sync is on with these settings, or
 * `savesSettings` turns it on. A sync that another one holds up fails like one that is offline, and records nothing.
 */
export async function syncProject(
  context: WriteContext,
  look: () => Snapshot,
  settings: SyncSettings,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const { machine } = context;
  checkProjectName(settings.name);
  const project = { machine, project: { root: settings.root, cwd: settings.root, checkout: undefined } };
  const isOn = (): boolean => isDeepStrictEqual(readSyncSettings(project), { ...settings });
  const isTrial = options.isPreview === true || (options.savesSettings === true && !isOn());
  const isWanted = (): boolean => isTrial || isOn();
  // The user answers what the status said when they asked for this sync, and not what it says after a wait for the lock.
  const { deletions } = readSyncStatus(project);
  const shownDeletions = options.shownDeletions ?? (deletions.length > 0 ? deletions : undefined);

  async function syncAndRecord(): Promise<SyncResult | undefined> {
    if (!isWanted()) return undefined;
    const status = isOn() ? readSyncStatus(project) : NO_SYNC_STATUS;
    const run: SyncRun = { context, look, settings, options, shownDeletions, isWanted, status };
    const result = await syncUntilPushed(run).catch((error: unknown) => {
      if (!options.isPreview && isOn() && !isBusyLock(error)) {
        bestEffort(() =>
          writeIfChanged(context, syncStatusFile(project), { ...run.status, failure: failureOf(error) }),
        );
      }
      throw error;
    });
    if (!result || options.isPreview || !isWanted()) return result;
    if (isTrial) writeIfChanged(context, syncSettingsFile(project), settings);
    writeIfChanged(context, syncStatusFile(project), result.status);
    removeSpentDecisions(context);
    return result;
  }
  // Each remote has a lock of its own, so that an edit never waits for the network.
  const result = await withLock(context, syncAndRecord, remoteFolder(machine, settings)).catch((error: unknown) => {
    if (!isBusyLock(error)) throw error;
    throw new SyncFailure('offline', 'Another Memory Lens is still at work. Your changes wait for the next sync.');
  });
  return result ?? { status: readSyncStatus(project), arrivals: [], sent: new Map() };
}
