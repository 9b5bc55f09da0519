// Delete for Good. It is the one edit that isn't a plan, since the journal keeps a copy of whatever a plan removes.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hashOf } from '../../core/base/ids';
import type { Machine } from '../../core/base/machine';
import { contentPathForHash } from '../../core/base/objects';
import { shortPath } from '../../core/base/paths';
import { quotedTitle } from '../../core/base/words';
import { permanentDeletionOfSecrets, type PermanentDeletion } from '../../core/features/archive/permanent-deletion';
import {
  contentHashesOf,
  storedContentHash,
  type JournalRecord,
  type StoredContent,
} from '../../core/features/history/journal-records';
import { purgedJournalRecords, topicMovesInRecord, type TopicMove } from '../../core/features/history/moves';
import { historyScopeFolders, readHistoryFolder, seenVersionsFilesIn } from '../../core/features/history/records';
import { secretsRedactedBy } from '../../core/features/history/redactions';
import { INDEX_FILE_NAME } from '../../core/loading/places';
import { archiveFiles, archiveFolder, readArchiveEntries, readArchiveEntry } from '../../core/model/archived-entries';
import { allProposalsFolder } from '../../core/model/proposals';
import { saveContentByHash } from '../state/objects';
import { withLock } from '../state/state-folder';
import { withWriteError, writePrivateFile, type WriteContext } from '../state/write-context';
import { findCopiesToPurge, type CopiesToPurge } from './find-copies';
import { writeJournalRecord } from './journal';
import { recoverPendingPlan } from './recover';
import { clonesThatKeep, removeFromSyncRecords } from './sync-copies';
import { rewriteHistoryRecords } from './trim-history';

const remove = (context: WriteContext, path: string): void =>
  withWriteError(context, path, () => context.fs.rmSync(path, { force: true, recursive: true }));

/** A record with the text taken out of its copies. If that leaves nothing to take back, it is a permanent step. */
function withoutText(record: JournalRecord, { cleaned }: CopiesToPurge, { scrub }: PermanentDeletion): JournalRecord {
  const clean = (stored: StoredContent, path: string): StoredContent => {
    const hash = storedContentHash(stored);
    const bytes = hash === undefined ? undefined : cleaned(hash, path);
    return bytes ? { object: hashOf(bytes) } : stored;
  };
  const changes = record.changes
    .map((change) => ({
      ...change,
      before: clean(change.before, change.path),
      after: clean(change.after, change.path),
    }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
  return { ...record, title: scrub(record.title), changes, isPermanent: changes.length === 0 };
}

/** What else deleting would do, in words for the user. */
export interface PurgeConsequences {
  /** The titles of the edits that could no longer be undone, the latest first. */
  readonly undos: readonly string[];
  /** The other histories, archived entries and proposals that lose the text, and those that keep it. */
  readonly losers: readonly string[];
  readonly keepers: readonly string[];
  /** The folders of sync's clones that keep the text, as their remotes do. */
  readonly clones: readonly string[];
}

/** The journal's file for an edit that can still be undone: `N.json`, as opposed to `N.undone.json` and the like. */
const EDIT_RECORD_NAME = /\d\.json$/;

export async function previewPurge(machine: Machine, traces: PermanentDeletion): Promise<PurgeConsequences> {
  const copies = await findCopiesToPurge(machine, traces);
  const archived = new Set(archiveFiles(machine));
  const nameOf = (path: string): string[] => {
    if (machine.paths.within(path, allProposalsFolder(machine))) return ['proposals that quote it'];
    if (!machine.paths.within(path, archiveFolder(machine))) return [`the history of ${shortPath(machine, path)}`];
    const file = path.replace(/\.json$/, '.md');
    if (!archived.has(file)) return [];
    const { origin } = readArchiveEntry(machine, file);
    return [`the archived ${quotedTitle(origin)} of ${shortPath(machine, origin.project ?? origin.path)}`];
  };
  const named = (paths: readonly string[]): string[] => [...new Set(paths.flatMap(nameOf))];
  const undos = copies.steps
    .filter(({ file }) => EDIT_RECORD_NAME.test(file))
    .map(({ record }) => record)
    .filter((record) => !traces.keepsSteps || withoutText(record, copies, traces).isPermanent)
    .sort((a, b) => b.time.localeCompare(a.time))
    .map(({ title }) => title);
  const clones = clonesThatKeep(machine, traces).map((folder) => shortPath(machine, folder));
  return { undos, losers: named(copies.losers), keepers: named(copies.keepers), clones };
}

/** Removes records. Each number stays taken, so that an old Undo button can't come to mean another edit. */
function removeJournalRecords(context: WriteContext, { steps, isOwn }: CopiesToPurge): void {
  const { machine } = context;
  // Other topics still need their moves to find their earlier versions.
  const keepMoves = (file: string, moves: readonly TopicMove[]): void => {
    const others = moves.filter(({ from, to, time }) => !isOwn(from, time) && !isOwn(to, time));
    writePrivateFile(context, file, others.length > 0 ? JSON.stringify(others) : '');
  };
  for (const { file, moves } of purgedJournalRecords(machine)) if (moves.length > 0) keepMoves(file, moves);
  for (const { file, record } of steps) {
    keepMoves(join(dirname(file), `${basename(record.id)}.purged`), topicMovesInRecord(machine, record));
    remove(context, file);
  }
}

function cleanHistory(context: WriteContext, { isOwn, cleaned }: CopiesToPurge): void {
  const { machine } = context;
  const clean = <Hash extends string | null | undefined>(hash: Hash, path: string): Hash | string => {
    const bytes = hash ? cleaned(hash, path) : undefined;
    return bytes ? hashOf(bytes) : hash;
  };
  rewriteHistoryRecords(context, ({ files, time, scope }) =>
    files
      .filter(({ path }) => !isOwn(path, time))
      .map((file) => ({
        ...file,
        object: clean(file.object, file.path),
        was: clean(file.was, file.path),
        listedIn: clean(file.listedIn, join(scope, INDEX_FILE_NAME)),
      })),
  );
  // A file's name can tell as much as its text.
  for (const folder of historyScopeFolders(machine)) {
    const { files } = readHistoryFolder(machine, folder);
    for (const { file, seen } of seenVersionsFilesIn(machine, folder)) {
      const known = Object.entries(seen).filter(([path]) => files.has(path));
      if (known.length < Object.keys(seen).length) {
        writePrivateFile(context, file, JSON.stringify(Object.fromEntries(known)));
      }
    }
  }
}

/** An entry's files are named after its title. Gives new names for those whose title holds the text. */
function newArchiveNames(
  machine: Machine,
  { rewritten }: CopiesToPurge,
  { scrub }: PermanentDeletion,
): Map<string, string> {
  const named = readArchiveEntries(machine).filter(
    ({ record, origin }) => rewritten.has(record) && scrub(origin.title) !== origin.title,
  );
  return new Map(
    named.flatMap(({ file, record }) => {
      const stem = join(dirname(file), `${basename(file).slice(0, 10)}-${randomUUID().slice(0, 8)}`);
      return [
        [record, `${stem}.json`],
        [file, `${stem}.md`],
      ];
    }),
  );
}

/**
 * Deletes or rewrites every copy. The archived entry or the redaction's record that tells us the text goes last, so
 * that an interrupted run can be started again from it.
 */
function removeCopies(context: WriteContext, copies: CopiesToPurge, traces: PermanentDeletion): void {
  const { machine, fs } = context;
  const kept = new Set(
    copies.replacements.map((bytes) => contentPathForHash(machine, saveContentByHash(context, bytes))),
  );
  cleanHistory(context, copies);
  removeFromSyncRecords(context, traces);
  const names = newArchiveNames(machine, copies, traces);
  for (const [path, bytes] of copies.rewritten) writePrivateFile(context, path, bytes);
  for (const [from, to] of names) withWriteError(context, from, () => fs.renameSync(from, to));

  if (!traces.keepsSteps) removeJournalRecords(context, copies);
  const steps = (traces.keepsSteps ? copies.steps : []).map(({ file, record }) => {
    const clean = withoutText(record, copies, traces);
    const changes = clean.changes.map((change) => ({ ...change, path: names.get(change.path) ?? change.path }));
    return { file, record, clean: { ...clean, changes } };
  });
  const redactions = steps.filter(({ clean }) => clean.isPermanent);
  for (const { file, clean } of steps) if (!clean.isPermanent) writeJournalRecord(context, file, clean);

  const last = new Set(
    redactions.flatMap(({ record }) => contentHashesOf(record).map((hash) => contentPathForHash(machine, hash))),
  );
  const objects = copies.objects.filter((file) => !kept.has(file));
  objects.sort((a, b) => Number(last.has(a)) - Number(last.has(b)));
  for (const path of [join(machine.stateDir, 'cache'), ...objects, ...copies.entries]) remove(context, path);
  for (const { file, clean } of redactions) writeJournalRecord(context, file, clean);
  machine.cache.clear();
}

/** Removes every copy of these secrets from the state folder. The caller must hold the lock. */
export async function purgeSecrets(context: WriteContext, secrets: readonly string[]): Promise<void> {
  if (secrets.length === 0) return;
  const traces = permanentDeletionOfSecrets(secrets);
  removeCopies(context, await findCopiesToPurge(context.machine, traces), traces);
}

/**
 * Removes every copy of a text from the state folder, apart from sync's clones. Other versions and archived entries that hold the text stay,
 * without it.
 */
export function purgeFromStateFolder(context: WriteContext, traces: PermanentDeletion): Promise<void> {
  const { machine } = context;
  return withLock(context, async () => {
    recoverPendingPlan(context);
    const copies = await findCopiesToPurge(machine, traces);
    // Only a redaction's record tells what its secret was, so the secret goes before the record does.
    const secrets = traces.keepsSteps ? [] : copies.steps.flatMap(({ record }) => secretsRedactedBy(machine, record));
    await purgeSecrets(context, secrets);
    removeCopies(context, secrets.length > 0 ? await findCopiesToPurge(machine, traces) : copies, traces);
  });
}
