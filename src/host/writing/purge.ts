// Delete for Good: the one thing that no plan does, since a plan would keep what it removes.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { archiveEntries, archiveFolder } from '../../core/archive/entries';
import type { Owner, Traces } from '../../core/archive/traces';
import { filesIn, readBytes, readText, withText } from '../../core/files';
import { recordsIn, scopeFolders } from '../../core/history/records';
import { journalRecords, objectsOf } from '../../core/history/journal-records';
import type { Machine } from '../../core/machine';
import { objectPath, objectsFolder } from '../../core/objects';
import { keepBytes } from './objects';
import { inTurns, touching, writePrivate, type Site } from './site';
import { withLock } from './state-folder';
import { rewriteRecords } from './trim-history';

/** A file's bytes without the text, if it holds that. */
function scrubbed(
  machine: Machine,
  path: string,
  { scrub }: Traces,
  of: readonly Owner[] = [],
): Uint8Array | undefined {
  const read = readBytes(machine, path, Infinity);
  if (read.kind !== 'read') return undefined;
  const clean = withText(read.value, (text) =>
    path.endsWith('.json')
      ? text.replace(/"(?:[^"\\]|\\.)*"/g, (json) => scrubbedString(json, scrub))
      : scrub(text, of),
  );
  return clean === read.value ? undefined : clean;
}

function scrubbedString(json: string, scrub: Traces['scrub']): string {
  try {
    const text = JSON.parse(json) as string;
    return scrub(text) === text ? json : JSON.stringify(scrub(text));
  } catch {
    return json;
  }
}

/** Each time that history or the journal names a file's content. */
function usesIn(machine: Machine, journal: ReturnType<typeof journalRecords>) {
  return [
    ...scopeFolders(machine)
      .flatMap((folder) => recordsIn(machine, folder))
      .flatMap(
        ({ record }) =>
          record?.files.map(({ path, object, was }) => ({
            path,
            time: record.time,
            hashes: [object, was],
            isRemoval: object === null,
          })) ?? [],
      ),
    ...journal.flatMap(
      ({ record }) =>
        record?.changes.map((change) => ({
          path: change.path,
          time: record.time,
          hashes: objectsOf({ changes: [change] }),
          isRemoval: change.after === null,
        })) ?? [],
    ),
  ];
}

/** Every place in the state folder that holds a trace. */
async function survey(machine: Machine, traces: Traces) {
  const own = new Set(traces.files.flatMap((file) => [file, file.replace(/\.md$/, '.json')]));
  const journal = journalRecords(machine);
  const uses = usesIn(machine, journal).sort((a, b) => a.time.localeCompare(b.time));
  const owners = new Map<string, Set<string>>();
  for (const { path, hashes } of uses.filter((use) => !machine.paths.within(use.path, archiveFolder(machine)))) {
    for (const object of hashes.flatMap((hash) => (hash ? objectPath(machine, hash) : []))) {
      owners.set(object, (owners.get(object) ?? new Set<string>()).add(path));
    }
  }
  const dirty = new Map<string, Uint8Array>();
  const folders = [objectsFolder(machine), archiveFolder(machine), join(machine.stateDir, 'rescued')];
  await inTurns(
    folders.flatMap((folder) => filesIn(machine, folder)),
    (file) => {
      const of = [...(owners.get(file) ?? [])].map((path) => ({
        path,
        get now() {
          return readText(machine, path) ?? '';
        },
      }));
      const clean = own.has(file) ? undefined : scrubbed(machine, file, traces, of);
      if (clean) dirty.set(file, clean);
    },
  );

  // The earlier versions of a topic say the same in other words, unless another file has them too.
  const ends = traces.removed.map(({ path, time }) => {
    const later = uses.filter((use) => use.path === path && use.time >= time);
    const removal = later.findIndex(({ isRemoval }) => isRemoval);
    return { path, time: later.slice(Math.max(0, removal)).find(({ isRemoval }) => !isRemoval)?.time };
  });
  const isOwn = (path: string, time: string): boolean =>
    own.has(path) || ends.some((end) => end.path === path && (end.time === undefined || time < end.time));
  const shared = new Set(uses.filter((use) => !isOwn(use.path, use.time)).flatMap(({ hashes }) => hashes));
  const versions = uses
    .filter(({ path, time }) => isOwn(path, time))
    .flatMap(({ hashes }) => hashes.flatMap((hash) => (hash && !shared.has(hash) ? objectPath(machine, hash) : [])));
  const doomed = new Set([
    ...versions,
    ...[...dirty.keys()].filter((path) => machine.paths.within(path, objectsFolder(machine))),
  ]);
  const ended = journal.filter(({ file, record }) =>
    record
      ? record.changes.some(({ path }) => isOwn(path, record.time)) ||
        objectsOf(record).some((hash) => doomed.has(objectPath(machine, hash)))
      : scrubbed(machine, file, traces),
  );
  return { own, dirty, doomed, ended, isOwn };
}

/** The titles of the edits that could no longer be undone, the latest first. */
export async function undosEndedBy(machine: Machine, traces: Traces): Promise<string[]> {
  const { ended } = await survey(machine, traces);
  return ended
    .flatMap(({ file, record }) => (record && /\d\.json$/.test(file) ? record : []))
    .sort((a, b) => b.time.localeCompare(a.time))
    .map(({ title }) => title);
}

/** Removes every trace. Other entries and versions that hold the text stay, without it. */
export function purge(site: Site, traces: Traces): Promise<void> {
  const { machine, fs } = site;
  const remove = (path: string): void => touching(site, path, () => fs.rmSync(path, { force: true, recursive: true }));
  return withLock(site, async () => {
    const { own, dirty, doomed, ended, isOwn } = await survey(machine, traces);
    for (const { file } of ended) {
      // Its number stays taken, so that an old Undo button can't come to mean another edit.
      if (/\d[.a-z]*\.json$/.test(file))
        writePrivate(site, file.replace(/(?:\.undo|\.undone|\.redone)?\.json$/, '.purged'), '');
      remove(file);
    }
    const cleaned = <Hash extends string | null | undefined>(hash: Hash): Hash | string => {
      const bytes = hash ? dirty.get(objectPath(machine, hash)) : undefined;
      return bytes ? keepBytes(site, bytes) : hash;
    };
    rewriteRecords(site, (files, _, time) =>
      files
        .filter(({ path }) => !isOwn(path, time))
        .map((file) => ({
          ...file,
          object: cleaned(file.object),
          was: cleaned(file.was),
          listedIn: cleaned(file.listedIn),
        })),
    );
    // An entry's file is named after its title.
    const named = archiveEntries(machine).filter(
      ({ file, origin }) => !own.has(file) && traces.scrub(origin.title) !== origin.title,
    );
    for (const [path, bytes] of dirty) if (!doomed.has(path)) writePrivate(site, path, bytes);
    for (const { file, record } of named) {
      const stem = join(dirname(file), `${basename(file).slice(0, 10)}-${randomUUID().slice(0, 8)}`);
      touching(site, file, () => {
        fs.copyFileSync(record, `${stem}.json`);
        fs.renameSync(file, `${stem}.md`);
      });
      remove(record);
    }
    // The entry itself goes last, so that an interrupted purge can be started again from it.
    for (const path of [...doomed, join(machine.stateDir, 'cache'), ...own]) remove(path);
    machine.cache.clear();
  });
}
