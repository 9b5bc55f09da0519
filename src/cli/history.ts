import { gapSentences } from '../core/base/gaps';
import { hashOf } from '../core/base/ids';
import { count, formatDateTime, formatList } from '../core/base/words';
import { findArchivedCopy } from '../core/features/archive/find-entry';
import { planRestoreFromArchive } from '../core/features/archive/restore';
import { hasStartHook } from '../core/features/handoff/hooks';
import { historyOfScope, type FileVersion } from '../core/features/history/records';
import { planRestoreVersions, requireVersionContent } from '../core/features/history/restore';
import { historyScopesOf } from '../core/features/history/scopes';
import {
  defaultVersionToRestore,
  describeVersion,
  fileVersionsOf,
  unrecordedChangeOf,
  versionChangeKind,
} from '../core/features/history/versions';
import { listAllStores } from '../core/features/projects/catalog';
import type { StartLocation } from '../core/loading/context';
import { unreadableInstructions } from '../core/loading/gaps';
import { closedStores, storeGaps } from '../core/model/gaps';
import {
  autoMemoryOf,
  findStoreByFolder,
  storesThatAreOpen,
  takeSnapshot,
  type Snapshot,
} from '../core/model/snapshot';
import { unifiedDiff } from '../core/plan/diff';
import { contentAt, Refusal } from '../core/plan/plan';
import { createRealMachine } from '../host/machine/machine';
import { findStartLocation } from '../host/machine/start';
import { hasStateFolder } from '../host/state/state-folder';
import { bestEffort, createWriteContext } from '../host/state/write-context';
import { isHistoryOn, recordChangedVersions } from '../host/writing/history';
import { planJournalRedo } from '../host/writing/redo';
import { trimHistory } from '../host/writing/trim-history';
import { edit, type EditOptions } from './edit';
import { diffLines, formatTable, print, printJson, warn } from './output';
import { readHookInput, syncInBackground } from './sync-hook';

const MOST_LISTED = 50;
const OFF = 'History is turned off by the setting memoryLens.history.';
const WHAT_IS_RECORDED =
  "History has the files of stores, and the instruction files that git doesn't track, from the first snapshot on.";

/** History gets its record first, since a sync would record the session's changes without its id. */
async function asHook(): Promise<void> {
  const { folder, session_id: session, hook_event_name: event, reason } = await readHookInput();
  const context = createWriteContext(createRealMachine(), () => undefined);
  const now = takeSnapshot(context.machine, { folder, folders: [] }, () => false);
  bestEffort(() => {
    for (const scope of historyScopesOf(now)) recordChangedVersions(context, scope, { session });
  });
  // After /clear and /resume another session starts at once, and its hook syncs.
  const isStartNext = (reason === 'clear' || reason === 'resume') && hasStartHook(now.setup);
  if (event === 'SessionEnd' && !isStartNext) await syncInBackground(context.machine, folder);
}

/** Warns of each store, folder and file that history leaves out, or only of those at or above `file`. */
function warnOfGaps(now: Snapshot, file?: string): void {
  const { machine, label } = now.setup;
  const { paths, disk } = machine;
  const links = storesThatAreOpen(now)
    .flatMap(({ topics }) => [...topics.values()])
    .filter(({ path }) => disk.linkTarget(path) !== undefined)
    .map(({ path }) => ({ path, problem: 'is a symbolic link' }));
  const gaps = [...links, ...storeGaps(now), ...unreadableInstructions(now), ...(now.start.gaps ?? [])].filter(
    ({ path }) => file === undefined || paths.within(file, disk.realPath(path)),
  );
  for (const sentence of gapSentences('recorded', gaps, label)) warn(sentence);
}

/** Records a version of each file that has changed since the last one. */
export async function snapshot(options: { json?: boolean; hook?: boolean; yes?: boolean }): Promise<void> {
  // A hook says nothing and never fails, since Claude Code would show that to the user.
  if (options.hook) return asHook().catch(() => undefined);
  const context = createWriteContext(createRealMachine(), warn);
  if (!isHistoryOn(context.machine)) throw new Refusal(OFF);
  const now = takeSnapshot(
    context.machine,
    await findStartLocation(context.machine, process.cwd()),
    () => options.yes === true,
  );
  warnOfGaps(now);
  if (closedStores(now).length > 0) warn('Add --yes to record the stores outside the project.');
  const changes = historyScopesOf(now)
    .flatMap((scope) => recordChangedVersions(context, scope))
    .map((entry) => ({ path: entry.path, action: versionChangeKind(entry) }));
  await trimHistory(context);
  if (options.json) return printJson({ changes });
  print([
    changes.length > 0 ? `Recorded ${count(changes.length, 'change')}.` : 'History is up to date.',
    ...formatTable(changes.map(({ path, action }) => [action, now.setup.label(path)])),
  ]);
}

/** A name is looked for from the current folder, and then in auto memory. */
function versionsNamed(now: Snapshot, name: string): readonly FileVersion[] {
  const { machine, label } = now.setup;
  const candidates = [process.cwd(), autoMemoryOf(now)?.dir ?? process.cwd()].map((folder) =>
    machine.paths.resolve(folder, name),
  );
  const histories = hasStateFolder(machine) ? candidates.map((path) => fileVersionsOf(now, path)) : [];
  const versions = histories.find((found) => found.length > 0);
  if (versions) return versions;
  throw new Refusal(`${label(candidates[0] ?? name)} has no history. ${isHistoryOn(machine) ? WHAT_IS_RECORDED : OFF}`);
}

const snapshotHere = (machine = createRealMachine()): Snapshot =>
  takeSnapshot(machine, { folder: process.cwd(), folders: [] }, () => false);

/** The versions of each file of this project, or of the one that is named. It warns of each record that is damaged. */
function versionsToList(now: Snapshot, name: string | undefined): (readonly FileVersion[])[] {
  const { machine, label } = now.setup;
  const named = name === undefined ? undefined : versionsNamed(now, name);
  if (!hasStateFolder(machine)) return [];
  const scopes = named ? named.map(({ scope }) => scope) : historyScopesOf(now).map((scope) => scope.name);
  const histories = [...new Set(scopes)].map((scope) => historyOfScope(machine, scope));
  for (const path of histories.flatMap(({ damaged }) => damaged)) {
    warn(`${label(path)} is damaged, and was passed over.`);
  }
  return named ? [named] : histories.flatMap(({ files }) => [...files.values()]);
}

/** Warns of the files that differ from their last version, among those of `byFile` and the `others`. */
function warnOfUnrecordedChanges(
  { setup: { machine } }: Snapshot,
  byFile: readonly (readonly FileVersion[])[],
  others: readonly string[],
  nameOf: (path: string) => string,
): void {
  const lastVersions = new Map(byFile.flatMap((versions) => versions.slice(-1)).map((last) => [last.path, last]));
  const changes = [...new Set([...lastVersions.keys(), ...others])].flatMap((path) => {
    const change = unrecordedChangeOf(machine, path, lastVersions.get(path));
    return change ? `${nameOf(path)} was ${change}` : [];
  });
  if (changes.length === 0) return;
  const nextStep = isHistoryOn(machine) ? 'Run memory-lens snapshot to record this.' : OFF;
  warn(`Not yet recorded: ${formatList(changes, 10)}. ${nextStep}`);
}

/** Prints the versions of one file, or the latest of the whole project, the newest first. */
export function history(file: string | undefined, options: { json?: boolean; diff?: boolean }): void {
  const now = snapshotHere();
  const { setup } = now;
  const byFile = versionsToList(now, file);
  const all = byFile
    .flatMap((versions) => versions.map((one, at) => ({ ...one, number: at + 1 })))
    .sort((a, b) => b.id.localeCompare(a.id));
  const memory = autoMemoryOf(now)?.dir ?? '';
  const nameOf = (path: string): string =>
    setup.machine.paths.within(path, memory) ? setup.machine.paths.relative(memory, path) : setup.label(path);
  if (all.length > 0) {
    warnOfGaps(now, file === undefined ? undefined : all[0]?.path);
    const others = file === undefined ? historyScopesOf(now).flatMap(({ files }) => files()) : [];
    warnOfUnrecordedChanges(now, byFile, others, nameOf);
  }
  if (options.json) {
    return printJson({
      versions: all.map((one) => ({
        path: one.path,
        version: one.number,
        time: one.time,
        action: versionChangeKind(one),
        by: one.by,
        session: one.session ?? null,
      })),
    });
  }
  if (all.length === 0) return print(['There is no history yet. memory-lens snapshot starts it.']);

  const shown = file === undefined ? all.slice(0, MOST_LISTED) : all;
  const rows = formatTable(
    shown.map((one) => [formatDateTime(one.time), nameOf(one.path), `version ${one.number}`, describeVersion(one)]),
  );
  const diffOf = ({ path, was, object }: FileVersion): string[] => {
    try {
      return diffLines(
        unifiedDiff({
          path,
          before: requireVersionContent(setup, path, was),
          after: requireVersionContent(setup, path, object),
        }),
      );
    } catch (error) {
      if (error instanceof Refusal) return [error.message];
      throw error;
    }
  };
  const lines = shown.flatMap((one, at) => [rows[at]?.trim() ?? '', ...(options.diff ? [...diffOf(one), ''] : [])]);
  const hidden = all.length - shown.length;
  if (hidden > 0) lines.push(`${count(hidden, 'earlier version')}. Name a file to see all of its own.`);
  print(lines);
}

/** Why there is nothing to restore, as words that follow "has". `number` is the version that the user asked for. */
function whyNoVersion(versions: readonly FileVersion[], number: number | undefined): string {
  if (number === undefined) return 'no version that differs from the disk';
  if (number > versions.length) return `only ${count(versions.length, 'version')}`;
  return `no text in version ${number}, which deleted it`;
}

/** The store to open for a file of another project. Gives none for a file that the snapshot has already. */
function externalStoresFor(now: Snapshot, scope: string): StartLocation['externalStores'] {
  const { paths, disk } = now.setup.machine;
  if (!paths.isAbsolute(scope) || findStoreByFolder(now, scope)) return [];
  const known = listAllStores(now.setup).find(({ dir }) => disk.realPath(dir) === scope);
  return [known ?? { dir: scope, name: scope, remark: undefined, projects: [] }];
}

/** Brings back a version of a file: by default, the last one that differs from the disk. */
export function restore(file: string, options: EditOptions & { version?: number }): Promise<void> {
  return edit(options, ({ machine }) => {
    const first = snapshotHere(machine);
    const versions = versionsNamed(first, file);
    const { scope = '', path = '' } = versions[0] ?? {};
    const content = contentAt(machine, path);
    const onDisk = content.kind === 'file' ? hashOf(content.bytes) : null;
    const version =
      options.version === undefined ? defaultVersionToRestore(versions, onDisk) : versions[options.version - 1];
    if (!version?.object) {
      throw new Refusal(`${first.setup.label(path)} has ${whyNoVersion(versions, options.version)}.`);
    }
    const externalStores = externalStoresFor(first, scope);
    // The archive also knows the links that a prune made plain.
    const archived = onDisk === null ? findArchivedCopy(machine, path, version.object) : undefined;
    return (snapshotAt) => {
      const snapshot = snapshotAt({ ...first.start, externalStores });
      return archived
        ? planRestoreFromArchive(snapshot, [archived])
        : planRestoreVersions(snapshot, [{ versions, version }]);
    };
  });
}

export const redo = (options: EditOptions): Promise<void> =>
  edit(options, async ({ machine }, project) => {
    const start = await findStartLocation(machine, process.cwd());
    return (snapshotAt) => planJournalRedo(snapshotAt(start), project);
  });
