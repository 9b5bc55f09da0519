// What sync has of a text that is deleted for good: its own records, which lose it, and the clones, which keep it.
import * as v from 'valibot';
import { listFolderSorted, readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { jsonParser } from '../../core/base/stored-json';
import type { PermanentDeletion } from '../../core/features/archive/permanent-deletion';
import { currentRealPath } from '../../core/features/history/earlier-paths';
import { isSyncedName } from '../../core/features/sync/folders';
import { isConflictOpen } from '../../core/model/sync-decisions';
import { conflictSchema, syncFolder, type SyncConflict } from '../../core/model/sync-state';
import { writePrivateFile, type WriteContext } from '../state/write-context';

/** The parts of a project's status or a folder's base that matter here. All others are kept as they are. */
const parseRecord = jsonParser(
  v.looseObject({
    folder: v.optional(v.looseObject({ kind: v.picklist(['store', 'instructions']), dir: v.string() })),
    conflicts: v.optional(v.array(v.looseObject(conflictSchema.entries))),
    waitingFiles: v.optional(v.array(v.looseObject({ before: v.nullable(v.string()), after: v.nullable(v.string()) }))),
  }),
);

const pathsIn = (machine: Machine, folder: string): string[] =>
  listFolderSorted(machine, folder).map(({ name }) => machine.paths.join(folder, name));

const readRecord = (machine: Machine, file: string) => parseRecord({ text: readText(machine, file) ?? '' });

const baseFilesOf = (machine: Machine, remote: string): string[] =>
  pathsIn(machine, machine.paths.join(remote, 'bases'));

/**
 * The folders with the clone of each remote that the text's files are or were synced with. A base stays when sync is
 * turned off, and so does its clone.
 */
export function clonesThatKeep(machine: Machine, { sources }: PermanentDeletion): string[] {
  const { paths, disk } = machine;
  const realPaths = [...new Set(sources)].flatMap((path) => [disk.realPath(path), currentRealPath(machine, path)]);
  function coversSource(baseFile: string): boolean {
    const folder = readRecord(machine, baseFile)?.folder;
    if (!folder) return false;
    return realPaths
      .filter((path) => paths.within(path, folder.dir))
      .some((path) => isSyncedName({ ...folder, prefix: '' }, paths.slashed(paths.relative(folder.dir, path))));
  }
  return pathsIn(machine, syncFolder(machine, 'remotes')).filter((remote) =>
    baseFilesOf(machine, remote).some(coversSource),
  );
}

/**
 * Removes the records of conflicts and of waiting files that may hold the text. The next sync finds again what still
 * waits. Each file is read just before it is written, since a sync doesn't hold the state folder's lock.
 */
export function removeFromSyncRecords(context: WriteContext, { reaches, scrub }: PermanentDeletion): void {
  const { machine } = context;
  const { paths } = machine;
  const holdsText = (text: string | null): boolean => text !== null && scrub(text) !== text;
  /** A version may be any piece of the text. While its conflict is open, the user's file has it anyway. */
  function goes(conflict: SyncConflict, path: string): boolean {
    if (isConflictOpen(conflict, readText(machine, path) ?? '')) return false;
    return reaches(path) || conflict.versions.some(holdsText);
  }
  const files = [
    ...pathsIn(machine, syncFolder(machine, 'projects')).map((folder) => paths.join(folder, 'status.json')),
    ...pathsIn(machine, syncFolder(machine, 'remotes')).flatMap((remote) => baseFilesOf(machine, remote)),
  ];
  for (const file of files) {
    const record = readRecord(machine, file);
    if (!record) continue;
    const cleaned = JSON.stringify({
      ...record,
      conflicts: record.conflicts?.filter((one) => !goes(one, paths.resolve(record.folder?.dir ?? '', one.path))),
      waitingFiles: record.waitingFiles?.filter(({ before, after }) => !holdsText(before) && !holdsText(after)),
    });
    if (cleaned !== JSON.stringify(record)) writePrivateFile(context, file, `${cleaned}\n`);
  }
}
