import { exists, markdownFiles, readParsed, type TextFile } from '../../base/files';
import type { Machine } from '../../base/machine';
import { count, formatList } from '../../base/words';
import { findProject, projectFolderName, type Project } from '../../loading/project';
import type { Setup } from '../../loading/setup';
import { codeSpans } from '../../markdown/links';
import type { StoreOverview } from '../../model/stores/known-store';
import { leftPrivateRecord } from '../../model/stores/left-private';
import { isStranded } from './catalog';
import { isNameWithin } from './project-paths';

/** A store that no longer loads, and that may be the open project's from before a move or a rename. */
export interface AdoptionCandidate {
  readonly store: StoreOverview;
  /** Whether the evidence is strong. Otherwise the store is only offered because this project has no memory. */
  readonly isLikely: boolean;
  /** A `proven` store gets a warning and a `probable` one a hint. One that is only `possible` gets no finding. */
  readonly certainty: 'proven' | 'probable' | 'possible';
  /** The reasons to think so, a few words each. */
  readonly evidence: readonly string[];
  /** Some of the paths that its memories name and this project has. */
  readonly examples: string;
}

const MIN_PATHS = 2;
const MIN_SHARE = 0.6;

/** How many of a store's files are read for the paths that they name. */
const MAX_FILES = 200;

/** Paths that almost any project has, such as `.github/…` or `src/index.ts`. They are no evidence. */
const COMMON_PATH =
  /^(?:\.claude|\.github|\.vscode|\.git|node_modules)\/|^(?:src|app|lib)\/(?:index|main|app|lib|page|layout)\.\w+$/i;

/** What a path may have around it: a leading `./`, or a `:12` after its extension. */
const DOT_SLASH_OR_LINE = /^\.\/|(?<=\.\w{1,20}):.*/g;

/** A relative path with a folder and an extension, and without spaces or wildcards: `src/db/pool.ts`. */
const RELATIVE_FILE_PATH = /^[\w.][^\s*?{<:]*\/[^\s*?{<:/]+\.\w+$/;

/** The texts in backticks that could be paths, with forward slashes. */
const parseNames = ({ text }: TextFile): string[] =>
  codeSpans(text)
    .map(({ from, to }) => text.slice(from + 1, to - 1).replaceAll('\\', '/'))
    .filter((name) => name.includes('/'))
    .map((name) => name.replace(DOT_SLASH_OR_LINE, ''));

/** The paths that a store's memories name, and how well they fit the open project. */
interface NamedPaths {
  readonly named: readonly string[];
  /** Those that the project has. */
  readonly here: readonly string[];
  /** Whether the project has most of them, and at least one. */
  readonly fit: boolean;
  /** Whether there are several, and the project has none. */
  readonly namesOtherFiles: boolean;
}

/** Compares the paths in a store's backticks with the project's files. */
export function pathsNamedIn(
  machine: Machine,
  project: Project,
  { dir, projects }: Pick<StoreOverview, 'dir' | 'projects'>,
): NamedPaths {
  const { paths } = machine;
  const old = projects.map((root) => `${paths.slashed(root)}/`);
  const names = markdownFiles(machine, dir)
    .slice(0, MAX_FILES)
    .map((path) => readParsed(machine, path, parseNames))
    .flatMap((read) => (read.kind === 'read' ? read.value : []))
    .map((name) => name.slice(old.find((root) => name.startsWith(root))?.length));
  const named = [...new Set(names)].filter(
    (name) => RELATIVE_FILE_PATH.test(name) && !name.includes('..') && !COMMON_PATH.test(name),
  );
  const here = named.filter((name) => exists(machine, paths.join(project.checkout ?? project.cwd, name)));
  const fit = here.length > 0 && here.length >= named.length * MIN_SHARE;
  return { named, here, fit, namesOtherFiles: here.length === 0 && named.length >= MIN_PATHS };
}

/** A store whose folder is still there is this project's if Claude Code now counts that folder to this project. */
function asSupersededCandidate({ machine }: Setup, project: Project, store: StoreOverview): AdoptionCandidate[] {
  const { paths, home } = machine;
  const isSameFolder = store.projects.some((path) => paths.same(path, project.root));
  // A home folder under git takes in every folder that has no repository of its own.
  const isPart =
    !paths.same(project.root, home) &&
    store.projects.some((path) => paths.same(findProject(machine, path).root, project.root));
  if (!isSameFolder && !isPart && store.kind !== 'subagent') return [];
  const evidence = [isSameFolder ? "this project's earlier store" : 'a folder of this project'];
  return [{ store, isLikely: true, certainty: 'proven', evidence, examples: '' }];
}

/** Weighs what speaks for a store whose folder is gone or unknown. */
function asLostCandidate({ machine }: Setup, project: Project, store: StoreOverview): AdoptionCandidate[] {
  const { paths, disk } = machine;
  const folderName = paths.basename(project.root);
  const isInside =
    store.projects.some((path) => paths.within(disk.realPath(path), project.root)) &&
    !paths.same(project.root, machine.home);
  const isUnknown = store.standing === 'unknown';
  const hasName = isUnknown
    ? /[A-Za-z\d]/.test(folderName) && store.name.endsWith(projectFolderName(`/${folderName}`))
    : store.projects.some((path) => paths.same(paths.basename(path), folderName));
  const wasBeside = store.projects.some((path) => paths.same(paths.dirname(path), paths.dirname(project.root)));
  const { named, here, fit, namesOtherFiles } = pathsNamedIn(machine, project, store);
  const isLikely = isInside || hasName || (fit && here.length >= (wasBeside ? 1 : MIN_PATHS));
  if (!isLikely && (namesOtherFiles || store.standing === 'worktree')) return [];

  function certainty(): AdoptionCandidate['certainty'] {
    if (isInside && store.standing === 'worktree') return 'proven';
    // Without a path, only the name can tell that the folder wasn't on a drive that is missing now.
    const isNear = [machine.home, paths.dirname(project.root)].some((folder) =>
      isUnknown
        ? isNameWithin(machine, store.name, projectFolderName(folder))
        : store.projects.some((path) => paths.within(path, folder)),
    );
    if (!isLikely || namesOtherFiles || (isUnknown && !isNear)) return 'possible';
    // Each path that fits is one sign, and so is the folder's old place. The same name is two.
    const signs = here.length + (hasName ? 2 : 0) + Number(wasBeside || isInside);
    if (fit) return signs > MIN_PATHS ? 'proven' : 'probable';
    const isInRepository = isInside && project.checkout !== undefined;
    return isInRepository || (hasName && isNear) ? 'probable' : 'possible';
  }
  const evidence = [
    isInside && `${store.standing === 'worktree' ? 'a worktree' : 'a folder'} of this project`,
    hasName && 'same folder name',
    named.length > 0 &&
      `${here.length} of the ${count(named.length, 'path')} that it names ${here.length === 1 ? 'is' : 'are'} here`,
    wasBeside && here.length < MIN_PATHS && 'same parent folder',
  ].filter((words) => words !== false);
  return [{ store, isLikely, certainty: certainty(), evidence, examples: formatList(here) }];
}

/**
 * The stores that the open project is likely to have left behind. If there is none and the project has no memory, gives
 * every store that could be its own.
 */
export function findAdoptionCandidates(setup: Setup, catalog: readonly StoreOverview[]): AdoptionCandidate[] {
  const { machine, project, autoMemory } = setup;
  if (!project || !autoMemory) return [];
  const possible = catalog
    .filter((store) => isStranded(store) || store.standing === 'unknown')
    .filter((store) => machine.disk.realPath(store.dir) !== machine.disk.realPath(autoMemory.dir))
    .filter((store) => !exists(machine, leftPrivateRecord(machine, store.dir, autoMemory.dir)))
    .flatMap((store) =>
      (store.standing === 'superseded' ? asSupersededCandidate : asLostCandidate)(setup, project, store),
    );
  const likely = possible.filter(({ isLikely }) => isLikely);
  return likely.length > 0 || markdownFiles(machine, autoMemory.dir).length > 0 ? likely : possible;
}
