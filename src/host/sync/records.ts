// Writes what the state folder knows of a sync: its settings, its status and the base of each folder.
import { listFolderSorted, readText } from '../../core/base/files';
import type { SyncedFolder } from '../../core/features/sync/merge/synced-folder';
import { baseFile, type FolderBase } from '../../core/features/sync/stored-files';
import { syncFolder, type SyncSettings } from '../../core/model/sync-state';
import { removePrivate } from '../state/remove';
import { bestEffort, writePrivateFile, type WriteContext } from '../state/write-context';

export function writeIfChanged(context: WriteContext, path: string, value: object): void {
  const text = `${JSON.stringify(value)}\n`;
  if (readText(context.machine, path) !== text) writePrivateFile(context, path, text);
}

/** The base names its folder, so that Delete for Good can tell which remotes have had a file. */
export function saveBase(context: WriteContext, settings: SyncSettings, folder: SyncedFolder, base: FolderBase): void {
  const { kind, dir } = folder;
  const wasNeverSent = base.isLeftToGit === true && Object.keys(base.files).length === 0;
  writeIfChanged(
    context,
    baseFile(context.machine, settings, folder),
    wasNeverSent ? base : { folder: { kind, dir }, ...base },
  );
}

/** Removes the decisions on files that no project's status lists any more. Several projects may list the same file. */
export function removeSpentDecisions(context: WriteContext): void {
  const { machine } = context;
  const namesIn = (folder: string) => listFolderSorted(machine, syncFolder(machine, folder)).map(({ name }) => name);
  const ids = namesIn('decided');
  if (ids.length === 0) return;
  const statuses = namesIn('projects').map((name) =>
    readText(machine, syncFolder(machine, 'projects', name, 'status.json')),
  );
  for (const id of ids.filter((one) => !statuses.some((status) => status?.includes(one)))) {
    bestEffort(() => removePrivate(context, syncFolder(machine, 'decided', id)));
  }
}
