// All that the server may show. Every tool goes by this one list.
import { cached } from '../core/base/cache';
import { readTextFile } from '../core/base/files';
import { LAYER_NAMES } from '../core/base/layers';
import { withLf, withoutBom } from '../core/base/text';
import { archiveEntriesOfAccount } from '../core/features/archive/accounts';
import { archiveOriginName } from '../core/features/archive/origin-name';
import { listAllStores } from '../core/features/projects/catalog';
import { proposalAsText } from '../core/features/search/proposal-text';
import { instructionFilesOf, loadContext, type LoadedContext } from '../core/loading/context';
import type { LoadedFile } from '../core/loading/instruction-file';
import { readSetup, type Setup } from '../core/loading/setup';
import { readArchiveEntries, type ArchiveEntry } from '../core/model/archived-entries';
import { secretsInProject } from '../core/model/known-secrets';
import { proposalFile, readProposals, type Proposal } from '../core/model/proposals';
import type { Snapshot } from '../core/model/snapshot';
import { readExternalStore, type StoreOverview } from '../core/model/stores/known-store';
import type { Store, Topic } from '../core/model/stores/store';
import { collectSecrets, isPlainWord, maskWithKnownSecrets, type KnownSecrets } from '../core/secrets/secrets';
import { isArchivedFromHere, isInStores, isMemoryEntry, isMemoryInstruction, isMemoryStore } from './is-memory';

/** Whose a file is. */
interface Owner {
  /** The name of its project, subagent or layer. */
  readonly project: string;
  /** False for the files of other projects, which are only served with `--all`. */
  readonly isHere: boolean;
}

/** A file that an agent may read. Its `source` still has its secrets. */
export type MemoryFile = Owner & {
  readonly path: string;
  readonly source: string;
  /** The same object until the file changes, so it can be the key of a cache. */
  readonly origin: object;
} & (
    | { readonly kind: 'index'; readonly store: Store }
    | { readonly kind: 'topic'; readonly store: Store; readonly topic: Topic }
    | { readonly kind: 'instruction'; readonly file: LoadedFile }
    | { readonly kind: 'archived'; readonly entry: ArchiveEntry }
    | { readonly kind: 'proposal'; readonly proposal: Proposal }
  );

const projectNameOf = ({ machine, project }: Setup): string => machine.paths.basename(project?.root ?? '');

function filesInStore(setup: Setup, store: Store, realDirs: readonly string[], owner: Owner): MemoryFile[] {
  const { index, indexPath, topics } = store;
  const files = [...topics.values()].flatMap((topic): MemoryFile[] => {
    const { path, content } = topic;
    return content ? [{ kind: 'topic', store, topic, path, source: content.text, origin: content, ...owner }] : [];
  });
  if (index) {
    files.unshift({ kind: 'index', store, path: indexPath, source: index.outline.source, origin: index, ...owner });
  }
  return files.filter(({ path }) => isInStores(setup, realDirs, path));
}

function instructionFiles(context: LoadedContext, isHere: boolean): MemoryFile[] {
  const { setup } = context;
  const files = instructionFilesOf(context).filter((file) => isMemoryInstruction(setup, file));
  return files.map((file) => {
    const { path, source, origin, layer } = file;
    const project = layer === 'project' || layer === 'local' ? projectNameOf(setup) : LAYER_NAMES[layer];
    return { kind: 'instruction', file, path, source, origin, project, isHere };
  });
}

/** A proposal quotes the file that it is about, so it is only shown if that file is. */
function proposalFiles(setup: Setup, shown: readonly MemoryFile[], isHere: boolean): MemoryFile[] {
  const paths = new Set(shown.map(({ path }) => path));
  const proposals = readProposals(setup, 'waiting').filter(({ action, path }) => action === 'add' || paths.has(path));
  return proposals.map((proposal) => ({
    kind: 'proposal',
    proposal,
    path: proposalFile(setup, 'waiting', proposal.id),
    source: proposalAsText(proposal),
    origin: proposal,
    project: projectNameOf(setup),
    isHere,
  }));
}

/** The stores of other projects and the instruction files of those that are still there, each with its proposals. */
function filesOfOtherProjects({ setup }: Snapshot, catalog: readonly StoreOverview[]): MemoryFile[] {
  const { machine } = setup;
  return catalog.flatMap((overview) => {
    const { dir, name, kind, standing, projects } = overview;
    const store = readExternalStore(machine, overview);
    const isMemory = [setup, ...projects.map((folder) => readSetup(machine, folder))].every((one) =>
      isMemoryStore(one, store),
    );
    const owner = { project: name, isHere: false };
    const stored = isMemory ? filesInStore(setup, store, [machine.disk.realPath(dir)], owner) : [];
    const folders = kind === 'project' && standing === 'present' ? projects : [];
    const others = folders.flatMap((folder) => {
      const context = loadContext(machine, { folder, folders: [] });
      const instructions = instructionFiles(context, false);
      return [...instructions, ...proposalFiles(context.setup, [...stored, ...instructions], false)];
    });
    return [...stored, ...others];
  });
}

/** `places` are the real paths of this project's stores and instruction files. There is a `catalog` only with `--all`. */
function archivedFiles(snapshot: Snapshot, places: ReadonlySet<string>, catalog?: StoreOverview[]): MemoryFile[] {
  const { setup } = snapshot;
  const { machine } = setup;
  return archiveEntriesOfAccount(snapshot, [], readArchiveEntries(machine)).flatMap((entry): MemoryFile[] => {
    const isHere = isArchivedFromHere(setup, places, entry);
    if ((!isHere && !catalog) || !isMemoryEntry(setup, entry)) return [];
    const read = readTextFile(machine, entry.file);
    if (read.kind !== 'read') return [];
    const project = archiveOriginName(machine, entry, catalog ?? []);
    return [
      { kind: 'archived', entry, path: entry.file, source: read.value.text, origin: read.value, project, isHere },
    ];
  });
}

/** This project's memory, the global layer, and their archived entries and waiting proposals. With `all`, every project's. */
export function listMemoryFiles(snapshot: Snapshot, all: boolean): MemoryFile[] {
  const { setup, start } = snapshot;
  const { disk } = setup.machine;
  const stores = snapshot.stores.flatMap(({ store, kind, name }) =>
    store && isMemoryStore(setup, store) ? { store, project: kind === 'auto' ? projectNameOf(setup) : name } : [],
  );
  const realDirs = stores.map(({ store }) => disk.realPath(store.dir));
  const own = [
    ...stores.flatMap(({ store, project }) => filesInStore(setup, store, realDirs, { project, isHere: true })),
    ...instructionFiles(snapshot, true),
  ];
  const places = new Set([...realDirs, ...instructionFilesOf(snapshot).map(({ realPath }) => realPath)]);
  const catalog = all ? listAllStores(setup, [], start.folders) : undefined;
  const otherStores = catalog?.filter(({ dir }) => !places.has(disk.realPath(dir))) ?? [];
  const files = [
    ...own,
    ...proposalFiles(setup, own, true),
    ...archivedFiles(snapshot, places, catalog),
    ...filesOfOtherProjects(snapshot, otherStores),
  ];
  const seen = new Set<string>();
  return files.filter(({ path }) => !seen.has(path) && seen.add(path));
}

export const secretsInFile = cached(
  ({ source }: MemoryFile) => collectSecrets([source]),
  ({ origin }) => [origin],
);

/** The secrets that any of these files gives away, or any other file of the snapshot. */
export function secretsAmong(snapshot: Snapshot, files: readonly MemoryFile[]): KnownSecrets {
  const outsideSnapshot = files.filter(({ kind, isHere }) => kind === 'archived' || !isHere);
  const more = outsideSnapshot.flatMap((file) => [...secretsInFile(file)]).filter(([value]) => !isPlainWord(value));
  return new Map([...secretsInProject(snapshot), ...more]);
}

/** A file's whole text as an agent gets it. */
export const shownTextOf = ({ source }: MemoryFile, known: KnownSecrets): string =>
  withLf(maskWithKnownSecrets(known, withoutBom(source)));
