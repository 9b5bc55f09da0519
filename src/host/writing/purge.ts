// Delete for Good: the one thing that no plan does, since a plan would keep what it removes.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { archiveFolder } from '../../core/archive/entries';
import type { Traces } from '../../core/archive/traces';
import { filesIn, readBytes } from '../../core/files';
import { recordsIn, scopeFolders } from '../../core/history/records';
import type { Machine } from '../../core/machine';
import { objectPath, objectsFolder } from '../../core/objects';
import { journalRecords, objectsOf } from './journal';
import { keepBytes } from './objects';
import { inTurns, touching, writePrivate, type Site } from './site';
import { withLock } from './state-folder';
import { rewriteRecords } from './trim-history';

/** A file's bytes without the text, if it holds that. */
function scrubbed(machine: Machine, path: string, { scrub }: Traces): Uint8Array | undefined {
  const read = readBytes(machine, path, Infinity);
  if (read.kind !== 'read') return undefined;
  const encoding = isUtf8(read.value) ? 'utf8' : 'latin1';
  const text = Buffer.from(read.value).toString(encoding);
  const clean = path.endsWith('.json')
    ? text.replace(/"(?:[^"\\]|\\.)*"/g, (json) => scrubbedString(json, scrub))
    : scrub(text);
  return clean === text ? undefined : Buffer.from(clean, encoding);
}

function scrubbedString(json: string, scrub: Traces['scrub']): string {
  try {
    const text = JSON.parse(json) as string;
    return scrub(text) === text ? json : JSON.stringify(scrub(text));
  } catch {
    return json;
  }
}

/** Every place in the state folder that holds a trace. */
async function survey(machine: Machine, traces: Traces) {
  const { stateDir } = machine;
  const own = new Set(traces.files.flatMap((file) => [file, file.replace(/\.md$/, '.json')]));
  const dirty = new Map<string, Uint8Array>();
  const folders = [objectsFolder(machine), archiveFolder(machine), join(stateDir, 'rescued')];
  await inTurns(
    folders.flatMap((folder) => filesIn(machine, folder)),
    (path) => {
      const clean = own.has(path) ? undefined : scrubbed(machine, path, traces);
      if (clean) dirty.set(path, clean);
    },
  );

  // The earlier versions of a topic that is gone say the same in other words, unless another file has them too.
  const journal = journalRecords(machine);
  const uses = [
    ...scopeFolders(machine)
      .flatMap((folder) => recordsIn(machine, folder))
      .flatMap(({ record }) => record?.files.map(({ path, object, was }) => ({ path, hashes: [object, was] })) ?? []),
    ...journal.flatMap(
      ({ record }) =>
        record?.changes.map((change) => ({ path: change.path, hashes: objectsOf({ changes: [change] }) })) ?? [],
    ),
  ];
  const isOwn = ({ path }: { path: string }): boolean => traces.topics.includes(path) || own.has(path);
  const shared = new Set(uses.filter((use) => !isOwn(use)).flatMap(({ hashes }) => hashes));
  const versions = uses
    .filter(isOwn)
    .flatMap(({ hashes }) => hashes.flatMap((hash) => (hash && !shared.has(hash) ? objectPath(machine, hash) : [])));
  const doomed = new Set([
    ...versions,
    ...[...dirty.keys()].filter((path) => machine.paths.within(path, objectsFolder(machine))),
  ]);
  const ended = journal.filter(({ file, record }) =>
    record
      ? record.changes.some(isOwn) || objectsOf(record).some((hash) => doomed.has(objectPath(machine, hash)))
      : scrubbed(machine, file, traces),
  );
  return { own, dirty, doomed, ended };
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
    const { own, dirty, doomed, ended } = await survey(machine, traces);
    for (const { file } of ended) {
      // Its number stays taken, so that an old Undo button can't come to mean another edit.
      if (/\d[.a-z]*\.json$/.test(file)) writePrivate(site, file.replace(/(?:\.undo(?:ne)?)?\.json$/, '.purged'), '');
      remove(file);
    }
    const cleaned = <Hash extends string | null | undefined>(hash: Hash): Hash | string => {
      const bytes = hash ? dirty.get(objectPath(machine, hash)) : undefined;
      return bytes ? keepBytes(site, bytes) : hash;
    };
    rewriteRecords(site, (files) =>
      files
        .filter(({ path }) => !traces.topics.includes(path))
        .map((file) => ({
          ...file,
          object: cleaned(file.object),
          was: cleaned(file.was),
          listedIn: cleaned(file.listedIn),
        })),
    );
    for (const [path, bytes] of dirty) if (!doomed.has(path)) writePrivate(site, path, bytes);
    // The entry itself goes last, so that an interrupted purge can be started again from it.
    for (const path of [...doomed, join(machine.stateDir, 'cache'), ...own]) remove(path);
    machine.cache.clear();
  });
}
