// Delete for Good. It is the one edit that isn't a plan, since the journal keeps a copy of whatever a plan removes.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hashOf } from '../../core/base/ids';
import type { Machine } from '../../core/base/machine';
import { objectPath } from '../../core/base/objects';
import { shortPath } from '../../core/base/paths';
import { quoted } from '../../core/base/words';
import { tracesOfSecrets, type Traces } from '../../core/features/archive/traces';
import {
  objectIn,
  objectsOf,
  type JournalRecord,
  type StoredContent,
} from '../../core/features/history/journal-records';
import { movesIn, purgedRecords, type Move } from '../../core/features/history/moves';
import { historyIn, scopeFolders, seenFilesIn } from '../../core/features/history/records';
import { redactedBy } from '../../core/features/history/redactions';
import { INDEX_NAME } from '../../core/loading/places';
import { archiveEntries, archiveEntry, archiveFiles, archiveFolder } from '../../core/model/archived-entries';
import { keepBytes } from '../state/objects';
import { withLock } from '../state/state-folder';
import { withWriteError, writePrivate, type WriteContext } from '../state/write-context';
import { findCopies, type Copies } from './find-copies';
import { writeRecord } from './journal';
import { recover } from './recover';
import { rewriteRecords } from './trim-history';

const remove = (context: WriteContext, path: string): void =>
  withWriteError(context, path, () => context.fs.rmSync(path, { force: true, recursive: true }));

/** A record with the text taken out of its copies. If that leaves nothing to take back, it is a permanent step. */
function withoutText(record: JournalRecord, { cleaned }: Copies, { scrub }: Traces): JournalRecord {
  const clean = (stored: StoredContent, path: string): StoredContent => {
    const hash = objectIn(stored);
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
export interface Consequences {
  /** The titles of the edits that could no longer be undone, the latest first. */
  readonly undos: readonly string[];
  /** The other histories and archived entries that lose the text, and those that keep it. */
  readonly losers: readonly string[];
  readonly keepers: readonly string[];
}

/** The journal's file for an edit that can still be undone: `N.json`, as opposed to `N.undone.json` and the like. */
const EDIT_RECORD_NAME = /\d\.json$/;

export async function consequencesOf(machine: Machine, traces: Traces): Promise<Consequences> {
  const copies = await findCopies(machine, traces);
  const archived = new Set(archiveFiles(machine));
  const nameOf = (path: string): string[] => {
    if (!machine.paths.within(path, archiveFolder(machine))) return [`the history of ${shortPath(machine, path)}`];
    const file = path.replace(/\.json$/, '.md');
    if (!archived.has(file)) return [];
    const { origin } = archiveEntry(machine, file);
    return [`the archived ${quoted(origin)} of ${shortPath(machine, origin.project ?? origin.path)}`];
  };
  const named = (paths: readonly string[]): string[] => [...new Set(paths.flatMap(nameOf))];
  const undos = copies.steps
    .filter(({ file }) => EDIT_RECORD_NAME.test(file))
    .map(({ record }) => record)
    .filter((record) => !traces.keepsSteps || withoutText(record, copies, traces).isPermanent)
    .sort((a, b) => b.time.localeCompare(a.time))
    .map(({ title }) => title);
  return { undos, losers: named(copies.losers), keepers: named(copies.keepers) };
}

/** Removes records. Each number stays taken, so that an old Undo button can't come to mean another edit. */
function removeJournalRecords(context: WriteContext, { steps, isOwn }: Copies): void {
  const { machine } = context;
  // Other topics still need their moves to find their earlier versions.
  const keepMoves = (file: string, moves: readonly Move[]): void => {
    const others = moves.filter(({ from, to, time }) => !isOwn(from, time) && !isOwn(to, time));
    writePrivate(context, file, others.length > 0 ? JSON.stringify(others) : '');
  };
  for (const { file, moves } of purgedRecords(machine)) if (moves.length > 0) keepMoves(file, moves);
  for (const { file, record } of steps) {
    keepMoves(join(dirname(file), `${basename(record.id)}.purged`), movesIn(machine, record));
    remove(context, file);
  }
}

function cleanHistory(context: WriteContext, { isOwn, cleaned }: Copies): void {
  const { machine } = context;
  const clean = <Hash extends string | null | undefined>(hash: Hash, path: string): Hash | string => {
    const bytes = hash ? cleaned(hash, path) : undefined;
    return bytes ? hashOf(bytes) : hash;
  };
  rewriteRecords(context, ({ files, time, scope }) =>
    files
      .filter(({ path }) => !isOwn(path, time))
      .map((file) => ({
        ...file,
        object: clean(file.object, file.path),
        was: clean(file.was, file.path),
        listedIn: clean(file.listedIn, join(scope, INDEX_NAME)),
      })),
  );
  // A file's name can tell as much as its text.
  for (const folder of scopeFolders(machine)) {
    const { files } = historyIn(machine, folder);
    for (const { file, seen } of seenFilesIn(machine, folder)) {
      const known = Object.entries(seen).filter(([path]) => files.has(path));
      if (known.length < Object.keys(seen).length) {
        writePrivate(context, file, JSON.stringify(Object.fromEntries(known)));
      }
    }
  }
}

/** An entry's files are named after its title. Gives new names for those whose title holds the text. */
function newArchiveNames(machine: Machine, { rewritten }: Copies, { scrub }: Traces): Map<string, string> {
  const named = archiveEntries(machine).filter(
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
function removeCopies(context: WriteContext, copies: Copies, traces: Traces): void {
  const { machine, fs } = context;
  const kept = new Set(copies.replacements.map((bytes) => objectPath(machine, keepBytes(context, bytes))));
  cleanHistory(context, copies);
  const names = newArchiveNames(machine, copies, traces);
  for (const [path, bytes] of copies.rewritten) writePrivate(context, path, bytes);
  for (const [from, to] of names) withWriteError(context, from, () => fs.renameSync(from, to));

  if (!traces.keepsSteps) removeJournalRecords(context, copies);
  const steps = (traces.keepsSteps ? copies.steps : []).map(({ file, record }) => {
    const clean = withoutText(record, copies, traces);
    const changes = clean.changes.map((change) => ({ ...change, path: names.get(change.path) ?? change.path }));
    return { file, record, clean: { ...clean, changes } };
  });
  const redactions = steps.filter(({ clean }) => clean.isPermanent);
  for (const { file, clean } of steps) if (!clean.isPermanent) writeRecord(context, file, clean);

  const last = new Set(redactions.flatMap(({ record }) => objectsOf(record).map((hash) => objectPath(machine, hash))));
  const objects = copies.objects.filter((file) => !kept.has(file));
  objects.sort((a, b) => Number(last.has(a)) - Number(last.has(b)));
  for (const path of [join(machine.stateDir, 'cache'), ...objects, ...copies.entries]) remove(context, path);
  for (const { file, clean } of redactions) writeRecord(context, file, clean);
  machine.cache.clear();
}

/** Removes every copy of these secrets from the state folder. The caller must hold the lock. */
export async function removeSecrets(context: WriteContext, secrets: readonly string[]): Promise<void> {
  if (secrets.length === 0) return;
  const traces = tracesOfSecrets(secrets);
  removeCopies(context, await findCopies(context.machine, traces), traces);
}

/**
 * Removes every copy of a text from the state folder. Other versions and archived entries that hold the text stay,
 * without it.
 */
export function purge(context: WriteContext, traces: Traces): Promise<void> {
  const { machine } = context;
  return withLock(context, async () => {
    recover(context);
    const copies = await findCopies(machine, traces);
    // Only a redaction's record tells what its secret was, so the secret goes before the record does.
    const secrets = traces.keepsSteps ? [] : copies.steps.flatMap(({ record }) => redactedBy(machine, record));
    await removeSecrets(context, secrets);
    removeCopies(context, secrets.length > 0 ? await findCopies(machine, traces) : copies, traces);
  });
}
