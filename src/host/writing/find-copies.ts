// Finding every copy of a text in the state folder, and deciding which of them go.
import { join, relative } from 'node:path';
import { editBytesAsText, listFilesRecursively, readBytes, readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { contentPathForHash, savedContentsFolder } from '../../core/base/objects';
import type { PermanentDeletion } from '../../core/features/archive/permanent-deletion';
import { currentRealPath } from '../../core/features/history/earlier-paths';
import { contentHashesOf, journalRecords, type JournalRecord } from '../../core/features/history/journal-records';
import { historyRecordsIn, historyScopeFolders } from '../../core/features/history/records';
import type { RemovedFile } from '../../core/features/history/renames';
import { INDEX_FILE_NAME } from '../../core/loading/places';
import { archiveFiles, archiveFolder } from '../../core/model/archived-entries';
import { allProposalsFolder } from '../../core/model/proposals';
import { forEachYielding } from '../state/write-context';
import { proposalsToDelete, readProposalFile } from './proposal-copies';

/** One time that history or the journal names some content of a file. */
interface Use {
  readonly path: string;
  readonly time: string;
  readonly hashes: readonly string[];
  readonly isRemoval: boolean;
  /** The journal's record, for a use that is not history's. */
  readonly record?: JournalRecord;
}

/** Every copy of a text in the state folder, and what must become of each to delete the text for good. */
export interface CopiesToPurge {
  /** Whether a version belongs to what is deleted, and goes whole. */
  readonly isOwn: (path: string, time: string) => boolean;
  /** The content of a version that stays without the text. Nothing for one that stays as it is. */
  readonly cleaned: (hash: string, path: string) => Uint8Array | undefined;
  /** All of those contents. */
  readonly replacements: readonly Uint8Array[];
  /** The journal's records that hold a copy which goes. */
  readonly steps: readonly { readonly file: string; readonly record: JournalRecord }[];
  /** The proposals and the archive's entries that go whole, and the objects that do. */
  readonly entries: readonly string[];
  readonly objects: readonly string[];
  /** The other files of the state folder that stay without the text, with what they hold then. */
  readonly rewritten: ReadonlyMap<string, Uint8Array>;
  /** The other files and archived entries whose copies lose the text, and those whose copies keep it. */
  readonly losers: readonly string[];
  readonly keepers: readonly string[];
}

/** A string in JSON, with its quotes. */
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

/** The files that interrupted writes and repairs leave behind, by their path within the state folder. */
const LEFTOVER = /^rescued[/\\]|\.damaged-\d|\.tmp$|\.memory-lens-/;

function inJsonStrings(json: string, change: (text: string) => string): string {
  return json.replace(JSON_STRING, (literal) => {
    try {
      const text = JSON.parse(literal) as string;
      return change(text) === text ? literal : JSON.stringify(change(text));
    } catch {
      return literal;
    }
  });
}

/**
 * The bytes of `file` after `change` is applied to its text, or nothing if they stay the same. `file` holds a version
 * of the file at `path`.
 */
function changedBytes(machine: Machine, file: string, path: string, change: (text: string) => string) {
  const read = readBytes(machine, file, Infinity);
  if (read.kind !== 'read') return undefined;
  const bytes = editBytesAsText(read.value, (text) =>
    path.endsWith('.json') ? inJsonStrings(text, change) : change(text),
  );
  return bytes === read.value ? undefined : bytes;
}

function usesIn(machine: Machine) {
  const history = historyScopeFolders(machine).flatMap((folder) => historyRecordsIn(machine, folder));
  const journal = journalRecords(machine);
  const inHistory = history.flatMap(({ record }): Use[] => {
    const { scope = '', time = '', files = [] } = record ?? {};
    return files.flatMap(({ path, object, was, listedIn }) => [
      { path, time, hashes: [object ?? [], was ?? []].flat(), isRemoval: object === null },
      ...(listedIn ? [{ path: join(scope, INDEX_FILE_NAME), time, hashes: [listedIn], isRemoval: false }] : []),
    ]);
  });
  const inJournal = journal.flatMap(
    ({ record }): Use[] =>
      record?.changes.map((change) => ({
        path: change.path,
        time: record.time,
        hashes: contentHashesOf({ changes: [change] }),
        isRemoval: change.after === null,
        record,
      })) ?? [],
  );
  return {
    journal,
    uses: [...inHistory, ...inJournal].sort((a, b) => a.time.localeCompare(b.time)),
    damaged: [...history, ...journal].flatMap(({ file, record }) => (record ? [] : file)),
  };
}

/** When a path was next used after its file was removed at `time`. From then on, the path belongs to another file. */
function nextFileAfter(uses: readonly Use[], time: string): string | undefined {
  const later = uses.filter((use) => use.time >= time);
  const removal = later.findIndex(({ isRemoval }) => isRemoval);
  return later.slice(Math.max(0, removal)).find(({ isRemoval }) => !isRemoval)?.time;
}

/**
 * The period in which a path belonged to the file that was removed, and not to an earlier or later one of the same
 * name.
 */
function lifetimeOf(uses: readonly Use[], { path, time, since }: RemovedFile) {
  const start = since === undefined ? '' : (nextFileAfter(uses, since) ?? since);
  return { path, start, end: nextFileAfter(uses, time) };
}

/** Searches history, the journal, the archive, proposals and leftover files for copies of a text. It changes nothing. */
export async function findCopiesToPurge(machine: Machine, traces: PermanentDeletion): Promise<CopiesToPurge> {
  const { journal, uses, damaged } = usesIn(machine);
  const withRecord = (file: string): string[] => [file, file.replace(/\.md$/, '.json')];
  const currentPaths = new Map(
    [...new Set(uses.map(({ path }) => path))].map((path) => [path, currentRealPath(machine, path)]),
  );
  const currentPathOf = (path: string): string => currentPaths.get(path) ?? path;
  const lifetimes = traces.removed.map((removed) =>
    lifetimeOf(
      uses.filter(({ path }) => currentPathOf(path) === removed.path),
      removed,
    ),
  );
  const isDeletedFile = (path: string, time: string): boolean =>
    lifetimes.some(
      ({ start, end, ...life }) => life.path === currentPathOf(path) && time >= start && (!end || time < end),
    );
  const isProposal = (path: string): boolean => machine.paths.within(path, allProposalsFolder(machine));
  const proposals = listFilesRecursively(machine, allProposalsFolder(machine));
  const proposalCopies = [
    ...proposals.map((path) => ({ path, file: path })),
    ...uses
      .filter(({ path }) => isProposal(path))
      .flatMap(({ path, hashes }) => hashes.map((hash) => ({ path, file: contentPathForHash(machine, hash) }))),
  ];
  const deletedProposals = proposalsToDelete(machine, traces, proposalCopies, isDeletedFile);
  const entries = [...deletedProposals, ...traces.files.flatMap(withRecord)];
  const isOwn = (path: string, time: string): boolean => entries.includes(path) || isDeletedFile(path, time);

  const losers = new Set(deletedProposals);
  const keepers = new Set<string>();
  const ownFolders = [archiveFolder(machine), allProposalsFolder(machine)].flatMap((folder) => [
    folder,
    machine.disk.realPath(folder),
  ]);
  /** A file of the user's keeps in its versions what it still holds. One of ours loses the text itself. */
  const isOurs = (path: string): boolean => ownFolders.some((folder) => machine.paths.within(path, folder));
  /** The bytes of `file` without the text, unless the file at `path` keeps it. */
  const withoutText = (file: string, path: string): Uint8Array | undefined => {
    const owner = { path, now: () => (isOurs(path) ? '' : (readText(machine, path) ?? '')) };
    const reaches = traces.reaches(path);
    const bytes = reaches ? changedBytes(machine, file, path, (text) => traces.scrub(text, owner)) : undefined;
    if (bytes) losers.add(path);
    else if (changedBytes(machine, file, path, (text) => traces.scrub(text))) keepers.add(path);
    return bytes;
  };

  const versions = new Map<string, Uint8Array | undefined>();
  const cleaned = (hash: string, path: string): Uint8Array | undefined => {
    const key = `${hash} ${path}`;
    if (!versions.has(key)) versions.set(key, withoutText(contentPathForHash(machine, hash), currentPathOf(path)));
    return versions.get(key);
  };
  const going = new Set<string>();
  const staying: { hash: string; record: JournalRecord | undefined }[] = [];
  const affected = new Set<JournalRecord | undefined>();
  await forEachYielding(uses, ({ path, time, hashes, record }) => {
    for (const hash of hashes) {
      if (isOwn(path, time) || cleaned(hash, path)) {
        going.add(contentPathForHash(machine, hash));
        affected.add(record);
      } else staying.push({ hash, record });
    }
  });

  const isEnded = (record: JournalRecord | undefined): boolean =>
    !traces.keepsSteps && !!record && affected.has(record);
  const needed = new Set(
    staying.flatMap(({ hash, record }) => (isEnded(record) ? [] : contentPathForHash(machine, hash))),
  );
  const objects: string[] = [];
  await forEachYielding(
    listFilesRecursively(machine, savedContentsFolder(machine)).filter((file) => !needed.has(file)),
    (file) => {
      if (going.has(file) || changedBytes(machine, file, file, (text) => traces.scrub(text))) objects.push(file);
    },
  );

  const rewritten = new Map<string, Uint8Array>();
  const others = [...archiveFiles(machine).flatMap(withRecord), ...proposals].filter((file) => !entries.includes(file));
  await forEachYielding(others, (file) => {
    const bytes = withoutText(file, file);
    if (bytes) rewritten.set(file, bytes);
  });
  const leftovers = listFilesRecursively(machine, machine.stateDir).filter((file) =>
    LEFTOVER.test(relative(machine.stateDir, file)),
  );
  const damagedProposals = proposals.filter((file) => !readProposalFile(machine, file));
  for (const file of [...leftovers, ...damaged, ...damagedProposals]) {
    const bytes = changedBytes(machine, file, file, (text) => traces.scrub(text));
    if (bytes && !objects.includes(file)) rewritten.set(file, bytes);
  }

  const steps = journal.flatMap(({ file, record }) => (record && affected.has(record) ? { file, record } : []));
  // A record that is removed needs no cleaned copies.
  const replacements = uses
    .filter(({ path, time, record }) => !isOwn(path, time) && !isEnded(record))
    .flatMap(({ path, hashes }) => hashes.flatMap((hash) => cleaned(hash, path) ?? []));
  return {
    isOwn,
    cleaned,
    replacements: [...new Set(replacements)],
    steps,
    entries,
    objects,
    rewritten,
    losers: [...losers],
    keepers: [...keepers],
  };
}
