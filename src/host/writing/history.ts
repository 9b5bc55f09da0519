// Recording versions of files. Each record is a new file, so a hook, a window and a command line need no lock.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { readBytes } from '../../core/base/files';
import { hashOf } from '../../core/base/ids';
import type { Machine } from '../../core/base/machine';
import { lastListingIndexFinder } from '../../core/features/history/changes';
import {
  historyOffFile,
  historyOfScope,
  historyScopeFolder,
  seenVersionsFile,
  seenVersionsFilesIn,
  type FileVersion,
  type History,
  type HistoryRecord,
} from '../../core/features/history/records';
import type { HistoryScope } from '../../core/features/history/scopes';
import { type FileContent } from '../../core/plan/plan';
import { saveContentByHash } from '../state/objects';
import { hasStateFolder, prepareStateFolder } from '../state/state-folder';
import { withWriteError, writePrivateFile, type WriteContext } from '../state/write-context';
import { migrateHistoryOfMovedFolder } from './follow-links';

type VersionEntry = HistoryRecord['files'][number];

export const isHistoryOn = (machine: Machine): boolean => machine.disk.stat(historyOffFile(machine)).kind !== 'file';

/** The setting is kept as a file too, so that hooks and the command line follow it. */
export function setHistoryOn(context: WriteContext, on: boolean): void {
  const file = historyOffFile(context.machine);
  if (on === isHistoryOn(context.machine)) return;
  prepareStateFolder(context);
  if (on) withWriteError(context, file, () => context.fs.rmSync(file, { force: true }));
  else writePrivateFile(context, file, '');
}

function writeHistoryRecord(context: WriteContext, history: History, record: Omit<HistoryRecord, 'time'>): void {
  const { machine } = context;
  const { scope } = record;
  const listing = lastListingIndexFinder(
    machine,
    history,
    scope,
    record.files.filter(({ object }) => object === null),
  );
  const files = record.files.map((file) => (file.object === null ? { ...file, listedIn: listing(file.path) } : file));
  // The clock can be set back, and the order of records must hold.
  const id = `${Math.max(machine.now(), parseInt(history.lastId ?? '0') + 1)}-${randomBytes(4).toString('hex')}`;
  const json = JSON.stringify({ ...record, files, time: new Date(machine.now()).toISOString() });
  writePrivateFile(context, join(historyScopeFolder(machine, scope), `${id}.json`), `${json}\n`, false);
}

function entryFor(
  context: WriteContext,
  path: string,
  last: FileVersion | undefined,
  content: FileContent,
): VersionEntry {
  const stat = context.machine.disk.stat(path);
  const object = content.kind === 'file' ? saveContentByHash(context, content.bytes, false) : null;
  return {
    path,
    object,
    was: last?.object ?? null,
    ...(object && stat.kind === 'file' && { modified: stat.modified, mode: stat.mode }),
  };
}

/**
 * An entry for a file whose content or mode has changed since its last version. A file that can't be read now doesn't
 * count as deleted.
 */
function changedEntry(context: WriteContext, path: string, last: FileVersion | undefined): VersionEntry | undefined {
  const stat = context.machine.disk.stat(path);
  if (stat.kind === 'missing') return last?.object ? entryFor(context, path, last, { kind: 'absent' }) : undefined;
  if (stat.kind !== 'file' || stat.version === last?.stat) return undefined;
  const read = readBytes(context.machine, path);
  if (read.kind !== 'read' || (hashOf(read.value) === last?.object && stat.mode === last.mode)) return undefined;
  return { ...entryFor(context, path, last, { kind: 'file', bytes: read.value }), stat: stat.version };
}

/**
 * Records a version of each file that has changed in a scope, or among `only` these, and returns those whose content
 * changed. The first call for a scope records every file and returns none.
 */
export function recordChangedVersions(
  context: WriteContext,
  scope: HistoryScope,
  { session, only }: { session?: string | undefined; only?: readonly string[] } = {},
): VersionEntry[] {
  const { machine } = context;
  if (!isHistoryOn(machine)) return [];
  prepareStateFolder(context);
  migrateHistoryOfMovedFolder(context, scope);
  const history = historyOfScope(machine, scope.name);
  const isFirst = history.lastId === undefined;
  const paths = only && !isFirst ? only : new Set([...scope.files(), ...history.files.keys()]);
  const entries = [...paths].flatMap((path) => changedEntry(context, path, history.files.get(path)?.at(-1)) ?? []);
  // A file that is only new to us is no change: a damaged record may have known it, or it has just started to load.
  const isFirstSighting = ({ path, modified = 0 }: VersionEntry): boolean =>
    isFirst ||
    (!history.files.has(path) && (history.damaged.length > 0 || !scope.isStore) && modified < parseInt(history.lastId));
  const found = entries.filter(isFirstSighting);
  const changed = entries.filter((entry) => !isFirstSighting(entry));
  if (isFirst || found.length > 0) {
    writeHistoryRecord(context, history, { scope: scope.name, by: 'first', files: found });
  }
  if (changed.length > 0) {
    writeHistoryRecord(context, history, { scope: scope.name, by: 'other', session, files: changed });
  }
  return changed.filter(({ object, was }) => object !== was);
}

function pathsInScope(machine: Machine, scope: HistoryScope, paths: readonly string[]): string[] {
  if (scope.isStore) return paths.filter((path) => machine.paths.within(path, scope.name) && /\.md$/i.test(path));
  const known = new Set([...scope.files(), ...historyOfScope(machine, scope.name).files.keys()]);
  return paths.filter((path) => known.has(path));
}

/** The scopes that some files belong to, each with those files. A file that is in none has no history. */
export function groupByHistoryScope(
  { machine }: WriteContext,
  scopes: readonly HistoryScope[],
  paths: readonly string[],
): { scope: HistoryScope; paths: string[] }[] {
  const hasOthers = paths.some(
    (path) => !scopes.some(({ name, isStore }) => isStore && machine.paths.within(path, name)),
  );
  return scopes
    .filter(({ isStore }) => isStore || hasOthers)
    .flatMap((scope) => {
      const own = pathsInScope(machine, scope, paths);
      return own.length > 0 ? { scope, paths: own } : [];
    });
}

/**
 * Records that we or the user gave files these contents, even if they were already recorded as another program's
 * change.
 */
export function recordOwnVersions(
  context: WriteContext,
  scopes: readonly HistoryScope[],
  by: 'lens' | 'user',
  contents: ReadonlyMap<string, FileContent>,
): void {
  if (!isHistoryOn(context.machine) || !hasStateFolder(context.machine)) return;
  for (const { scope, paths } of groupByHistoryScope(context, scopes, [...contents.keys()])) {
    const history = historyOfScope(context.machine, scope.name);
    const files = paths.flatMap((path) => {
      const content = contents.get(path);
      if (!content || content.kind === 'link') return [];
      return entryFor(context, path, history.files.get(path)?.at(-1), content);
    });
    if (history.lastId === undefined) recordChangedVersions(context, scope);
    else {
      writeHistoryRecord(context, history, {
        scope: scope.name,
        by,
        files,
        ...(by === 'user' && { leavesUnseen: true }),
      });
    }
  }
}

/**
 * Takes these versions, and all before them, off the list of changes. This can't be undone, unlike Keep, which does the
 * same through a plan.
 */
export function markVersionsSeen(
  context: WriteContext,
  versions: readonly Pick<FileVersion, 'scope' | 'path' | 'id'>[],
): void {
  const { machine } = context;
  prepareStateFolder(context);
  for (const scope of new Set(versions.map((version) => version.scope))) {
    const own = versions.filter((version) => version.scope === scope).map(({ path, id }) => [path, id] as const);
    const folder = historyScopeFolder(machine, scope);
    const file = seenVersionsFile(machine, folder);
    const earlier = seenVersionsFilesIn(machine, folder).find((one) => one.file === file)?.seen;
    writePrivateFile(context, file, `${JSON.stringify({ ...earlier, ...Object.fromEntries(own) })}\n`);
  }
}
