// What arrives from the remote is an ordinary plan, so it is in the journal and can be undone.
import type { Machine } from '../../base/machine';
import { count } from '../../base/words';
import { topicListsOf } from '../../edits/listings';
import {
  addToArchiveChanges,
  archiveTopicFile,
  indexLineOriginFinder,
  type EntryToArchive,
} from '../../edits/prune/archive';
import { INDEX_FILE_NAME } from '../../loading/places';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { readStore } from '../../model/stores/store';
import { NO_FILE, type FileChange, type FileContent, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { pathsDeletedHere } from './deletions';
import type { FolderSync } from './folder-sync';
import { nameOf } from './folders';
import { isSameBytes } from './merge/merge-file';
import { pathOf } from './merge/synced-folder';
import { changedNames } from './stored-files';

/** The remote doesn't know who could read a file where it was written, so only the user can read a new one. */
const NEW_FILE_MODE = 0o600;

const contentOf = (bytes: Uint8Array | undefined): FileContent => (bytes ? { kind: 'file', bytes } : NO_FILE);

const oldNames = (renamed: ReadonlyMap<string, string>): Map<string, string> =>
  new Map([...renamed].map(([from, to]) => [to, from]));

/** A topic keeps its age: it gets the time of its last change, on whichever machine, but none that lies ahead. */
function changesIn(machine: Machine, sync: FolderSync): FileChange[] {
  const { folder, base, local, files, sides } = sync;
  const [namesHere, namesThere] = [oldNames(sync.renamedHere), oldNames(sync.renamedThere)];
  function stampOf(name: string): FileChange['stamp'] {
    const [here, there] = [namesHere.get(name) ?? name, namesThere.get(name) ?? name];
    const stat = machine.disk.stat(pathOf(machine, folder, here));
    const own = stat.kind === 'file' ? stat : undefined;
    const ownTime = isSameBytes(local.get(here), base.get(here)) ? 0 : (own?.modified ?? 0);
    const theirTime = sides.facts.modified[there] ?? Infinity;
    return { mode: own?.mode ?? NEW_FILE_MODE, modified: Math.min(Math.max(ownTime, theirTime), machine.now()) };
  }
  return changedNames(local, files).map((name) => ({
    path: pathOf(machine, folder, name),
    role: name === INDEX_FILE_NAME ? 'links' : 'topic',
    before: contentOf(local.get(name)),
    after: contentOf(files.get(name)),
    stamp: files.has(name) ? stampOf(name) : undefined,
  }));
}

/** A topic that another machine has pruned goes to this machine's archive too. */
function entriesToArchive(snapshot: Snapshot, sync: FolderSync): EntryToArchive[] {
  const { setup } = snapshot;
  const { machine } = setup;
  // The archive knows a store by the path that Claude Code has for it, which may lead through a link.
  const named = { ...sync.folder, dir: findStoreByFolder(snapshot, sync.folder.dir)?.dir ?? sync.folder.dir };
  const gone = pathsDeletedHere(setup, sync).map((path) => pathOf(machine, named, nameOf(machine, sync.folder, path)));
  if (gone.length === 0) return [];
  const store = readStore(machine, named.dir, () => false);
  const placeOf = indexLineOriginFinder(topicListsOf(store, new Set(gone)));
  return gone
    .flatMap((path) => store.topics.get(path) ?? [])
    .map((topic) => archiveTopicFile(setup, store, topic, placeOf(topic.path)).archived);
}

export const hasArrivals = ({ local, files }: FolderSync): boolean => changedNames(local, files).length > 0;

/**
 * The user agreed to each change on the machine where it was made, so the plan's questions are not asked again. It
 * rewrites whole files, which the validation never refuses for their text.
 */
export function planArrival(snapshot: Snapshot, syncs: readonly FolderSync[]): Plan {
  const { machine } = snapshot.setup;
  const changes = syncs.flatMap((sync) => changesIn(machine, sync));
  const archived = syncs.flatMap((sync) => entriesToArchive(snapshot, sync));
  const newPaths = syncs.flatMap(({ folder, renamedHere }) =>
    [...renamedHere].map(([from, to]) => [pathOf(machine, folder, from), pathOf(machine, folder, to)] as const),
  );
  const paths = changes.map(({ path }) => path);
  return validatePlan(snapshot, {
    title: 'Sync',
    summary: `${count(changes.length, 'file')} changed by the sync.`,
    changes: [...addToArchiveChanges(snapshot, archived), ...changes],
    intent: { rewords: paths.map((path) => ({ path })), names: paths, newPaths: new Map(newPaths), putsBack: true },
  });
}
