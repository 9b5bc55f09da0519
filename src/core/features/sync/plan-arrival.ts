// What arrives from the remote is an ordinary plan, so it is in the journal and can be undone.
import { count } from '../../base/words';
import { topicListsOf } from '../../edits/listings';
import {
  addToArchiveChanges,
  archiveTopicFile,
  indexLineOriginFinder,
  type EntryToArchive,
} from '../../edits/prune/archive';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import type { Snapshot } from '../../model/snapshot';
import { readStore } from '../../model/stores/store';
import { NO_FILE, type FileChange, type FileContent, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { deletedTopics } from './deletions';
import { isSameFile, type FolderSync } from './folder-sync';
import { pathOf } from './folders';

const contentOf = (bytes: Uint8Array | undefined): FileContent => (bytes ? { kind: 'file', bytes } : NO_FILE);

/** A topic keeps its age: it gets the time of its last change, on whichever machine that was made. */
function changesIn({ machine }: Setup, { folder, local, files, facts }: FolderSync): FileChange[] {
  return [...new Set([...local.keys(), ...files.keys()])].flatMap((name): FileChange[] => {
    const [before, after] = [local.get(name), files.get(name)];
    if (isSameFile(before, after)) return [];
    const modified = Math.min(facts.modified[name] ?? Infinity, machine.now());
    const path = pathOf(machine, folder, name);
    const role = name === INDEX_FILE_NAME ? 'links' : 'topic';
    return [
      { path, role, before: contentOf(before), after: contentOf(after), stamp: after && { mode: 0o644, modified } },
    ];
  });
}

/** A topic that another machine has pruned goes to this machine's archive too. */
function entriesToArchive(setup: Setup, sync: FolderSync): EntryToArchive[] {
  const gone = deletedTopics(sync, sync.local, sync.renamedHere).map((name) =>
    pathOf(setup.machine, sync.folder, name),
  );
  if (gone.length === 0) return [];
  const store = readStore(setup.machine, sync.folder.dir);
  const placeOf = indexLineOriginFinder(topicListsOf(store, new Set(gone)));
  return gone
    .flatMap((path) => store.topics.get(path) ?? [])
    .map((topic) => archiveTopicFile(setup, store, topic, placeOf(topic.path)).archived);
}

/** Gives nothing if nothing arrives. The user agreed to each change on the machine where it was made. */
export function planArrival(snapshot: Snapshot, syncs: readonly FolderSync[]): Plan | undefined {
  const { setup } = snapshot;
  const changes = syncs.flatMap((sync) => changesIn(setup, sync));
  if (changes.length === 0) return undefined;
  const newPaths = syncs.flatMap(({ folder, renamedHere }) =>
    [...renamedHere].map(
      ([from, to]) => [pathOf(setup.machine, folder, from), pathOf(setup.machine, folder, to)] as const,
    ),
  );
  const paths = changes.map(({ path }) => path);
  return validatePlan(snapshot, {
    title: 'Sync',
    summary: `${count(changes.length, 'file')} changed by the sync.`,
    changes: [
      ...addToArchiveChanges(
        snapshot,
        syncs.flatMap((sync) => entriesToArchive(setup, sync)),
      ),
      ...changes,
    ],
    intent: { rewords: paths.map((path) => ({ path })), names: paths, newPaths: new Map(newPaths), putsBack: true },
  });
}
