import { exists, markdownFiles } from '../../base/files';
import { count, formatList } from '../../base/words';
import { projectFolderName, type Project } from '../../loading/project';
import type { Setup } from '../../loading/setup';
import { codeSpans } from '../../markdown/links';
import { pagesInStore } from '../../model/pages';
import { readExternalStore, type StoreOverview } from '../../model/stores/known-store';
import { isStranded } from './catalog';

/** A store that no longer loads, and that may be the open project's from before a move or a rename. */
export interface AdoptionCandidate {
  readonly store: StoreOverview;
  /** Whether the evidence is strong. Otherwise the store is only offered because this project has no memory. */
  readonly isLikely: boolean;
  /** The reasons to think so, a few words each. */
  readonly evidence: readonly string[];
  /** Some of the paths that its memories name and this project has. */
  readonly examples: string;
}

const MIN_PATHS = 2;
const MIN_SHARE = 0.6;

/** Paths that almost any project has, such as `.github/…` or `src/index.ts`. They are no evidence. */
const COMMON_PATH =
  /^(?:\.claude|\.github|\.vscode|\.git|node_modules)\/|^(?:src|app|lib)\/(?:index|main|app|lib|page|layout)\.\w+$/i;

/** What a path may have around it: a leading `./`, or a `:12` after its extension. */
const DOT_SLASH_OR_LINE = /^\.\/|(?<=\.\w{1,20}):.*/g;

/** A relative path with a folder and an extension, and without spaces or wildcards: `src/db/pool.ts`. */
const RELATIVE_FILE_PATH = /^[\w.][^\s*?{<:]*\/[^\s*?{<:/]+\.\w+$/;

function pathsNamedIn({ machine }: Setup, known: StoreOverview): string[] {
  const old = known.projects.map((root) => `${machine.paths.slashed(root)}/`);
  const names = pagesInStore(readExternalStore(machine, known)).flatMap(({ source }) =>
    codeSpans(source).map(({ from, to }) => {
      const name = source
        .slice(from + 1, to - 1)
        .replaceAll('\\', '/')
        .replace(DOT_SLASH_OR_LINE, '');
      return name.slice(old.find((root) => name.startsWith(root))?.length);
    }),
  );
  return [...new Set(names)].filter(
    (name) => RELATIVE_FILE_PATH.test(name) && !name.includes('..') && !COMMON_PATH.test(name),
  );
}

function asCandidate(setup: Setup, project: Project, store: StoreOverview): AdoptionCandidate[] {
  const { machine } = setup;
  const { paths, disk } = machine;
  const folderName = paths.basename(project.root);
  const isInside =
    store.projects.some((path) => paths.within(disk.realPath(path), project.root)) &&
    !paths.same(project.root, machine.home);
  // A folder that still exists uses another project's store now.
  if (store.standing === 'superseded' && !isInside) return [];
  const hasName =
    store.standing === 'unknown'
      ? /[A-Za-z\d]/.test(folderName) && store.name.endsWith(projectFolderName(`/${folderName}`))
      : store.projects.some((path) => paths.same(paths.basename(path), folderName));
  const wasBeside = store.projects.some((path) => paths.same(paths.dirname(path), paths.dirname(project.root)));

  const named = pathsNamedIn(setup, store);
  const here = named.filter((name) => exists(machine, paths.join(project.checkout ?? project.cwd, name)));
  const hasShare = here.length >= named.length * MIN_SHARE;
  const isLikely = isInside || hasName || (hasShare && here.length >= (wasBeside ? 1 : MIN_PATHS));
  const isRuledOut = store.standing === 'worktree' || (here.length === 0 && named.length >= MIN_PATHS);
  const evidence = [
    isInside && `${store.standing === 'worktree' ? 'a worktree' : 'a folder'} of this project`,
    hasName && 'same folder name',
    named.length > 0 &&
      `${here.length} of the ${count(named.length, 'path')} that it names ${here.length === 1 ? 'is' : 'are'} here`,
    wasBeside && here.length < MIN_PATHS && 'same parent folder',
  ].filter((words) => words !== false);
  return isLikely || !isRuledOut ? [{ store, isLikely, evidence, examples: formatList(here) }] : [];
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
    .flatMap((store) => asCandidate(setup, project, store));
  const likely = possible.filter(({ isLikely }) => isLikely);
  return likely.length > 0 || markdownFiles(machine, autoMemory.dir).length > 0 ? likely : possible;
}
