// History is kept by real path. When a store is moved and a link is left in its place, its records must move too.
import { join } from 'node:path';
import { exists, readText } from '../../core/base/files';
import { pastAndPresentRealPaths } from '../../core/features/history/earlier-paths';
import { historyRecordsIn, historyScopeFolder, seenVersionsFilesIn } from '../../core/features/history/records';
import type { HistoryScope } from '../../core/features/history/scopes';
import { withWriteError, writePrivateFile, type WriteContext } from '../state/write-context';

/**
 * A file that is left where the records were. It names the store's new folder, so that we find them if the store moves
 * again.
 */
const FORWARDING_FILE = 'moved';

/**
 * Moves a scope's records from its old folder to its new one, and returns whether there were any. Each is written
 * before it is removed, so the next call finishes an interrupted move.
 */
function moveRecords(context: WriteContext, scope: HistoryScope, from: string, to: string): boolean {
  const { machine, fs } = context;
  const { paths } = machine;
  const source = historyScopeFolder(machine, scope.nameAt(from));
  const target = historyScopeFolder(machine, scope.name);
  const moved = (path: string): string => (paths.within(path, from) ? join(to, paths.relative(from, path)) : path);
  const move = (file: string, name: string, value: unknown): void => {
    writePrivateFile(context, join(target, name), `${JSON.stringify(value)}\n`);
    withWriteError(context, file, () => fs.rmSync(file, { force: true, recursive: true }));
  };

  for (const { file, seen } of seenVersionsFilesIn(machine, source)) {
    const marks = Object.fromEntries(Object.entries(seen).map(([path, id]) => [moved(path), id]));
    const name = paths.basename(file);
    move(file, exists(machine, join(target, name)) ? `seen-${paths.basename(source)}.json` : name, marks);
  }
  const records = historyRecordsIn(machine, source).flatMap(({ file, record }) => (record ? { file, record } : []));
  for (const { file, record } of records) {
    const files = record.files.map((one) => ({ ...one, path: moved(one.path) }));
    move(file, paths.basename(file), { ...record, scope: scope.name, files });
  }
  return records.length > 0;
}

/** Brings to a scope the history that it gathered under an earlier real path. */
export function migrateHistoryOfMovedFolder(context: WriteContext, scope: HistoryScope): void {
  const { machine } = context;
  const [now = scope.folder, ...earlier] = pastAndPresentRealPaths(machine, scope.folder);
  const noteAt = (folder: string): string => join(historyScopeFolder(machine, scope.nameAt(folder)), FORWARDING_FILE);
  const abandoned = [now, ...earlier]
    .flatMap((folder) => readText(machine, noteAt(folder)) ?? [])
    .filter((folder) => folder !== now && !exists(machine, folder));
  const moved = [...earlier, ...abandoned].filter((folder) => moveRecords(context, scope, folder, now));
  if (moved.length > 0) for (const folder of earlier) writePrivateFile(context, noteAt(folder), now);
}
