// The second half of a sync: pushing what the remote lacks.
import { decodeUtf8, encodeUtf8 } from '../../core/base/files';
import { filesAfterArrival } from '../../core/features/sync/folder-sync';
import { PROJECT_FILE, projectFolderOnRemote, serializeForRemote } from '../../core/features/sync/layout';
import type { ProjectMerge } from '../../core/features/sync/merge-project';
import type { Outgoing, RemoteChanges } from '../../core/features/sync/outgoing';
import { readSavedBase, textIdOf, type FolderBase, type RemoteFiles } from '../../core/features/sync/stored-files';
import type { SyncSettings } from '../../core/model/sync-state';
import type { WriteContext } from '../state/write-context';
import { saveBase } from './records';
import type { FetchedRemote } from './remote';

/** The changes of all folders, and the project's name if the remote doesn't have it yet. */
export function changesToSend({ name }: SyncSettings, remote: RemoteFiles, all: readonly Outgoing[]): RemoteChanges {
  const changes = new Map(all.flatMap((one) => [...one.changes]));
  const projectFile = `${projectFolderOnRemote(name)}/${PROJECT_FILE}`;
  if (!remote.hashes.has(projectFile)) changes.set(projectFile, encodeUtf8(serializeForRemote({ name })));
  return changes;
}

function baseAfterPush({ sync, base }: Outgoing): FolderBase {
  const synced = [...filesAfterArrival(sync)].map(
    ([name, bytes]) => [name, textIdOf({ text: decodeUtf8(bytes) })] as const,
  );
  return { ...sync.nextBase, files: Object.fromEntries(base), synced: Object.fromEntries(synced) };
}

/** Pushes, and moves each folder's base on as far as is certain at each step. */
export async function send(
  context: WriteContext,
  settings: SyncSettings,
  remote: FetchedRemote,
  all: readonly Outgoing[],
): Promise<void> {
  const save = ({ sync }: Outgoing, base: FolderBase): void => saveBase(context, settings, sync.folder, base);
  const changed = all.filter(({ changes }) => changes.size > 0);
  for (const one of all) save(one, changed.includes(one) ? one.sync.nextBase : baseAfterPush(one));
  const changes = changesToSend(settings, remote, all);
  if (changes.size === 0) return;

  const commit = await remote.commit(changes);
  for (const one of changed) {
    save(one, { ...one.sync.nextBase, pushed: { commit, files: Object.fromEntries(one.base) } });
  }
  await remote.push(commit);
  for (const one of changed) save(one, baseAfterPush(one));
}

/** Notes which stores git carries, so that a change to one of them doesn't seem to wait for a sync. */
export function markStoresLeftToGit(context: WriteContext, settings: SyncSettings, { leftToGit }: ProjectMerge): void {
  for (const { folder } of leftToGit) {
    saveBase(context, settings, folder, { ...readSavedBase(context.machine, settings, folder), isLeftToGit: true });
  }
}
