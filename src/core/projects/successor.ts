import { exists } from '../files';
import { projectName } from '../loading/project';
import type { Setup } from '../loading/setup';
import { codeSpans } from '../markdown/links';
import { pagesIn } from '../pages';
import { count, listed } from '../words';
import { isStranded, type KnownStore } from './catalog';
import { readKnownStore } from './open-store';

/** A stranded store that the open project seems to have left behind. */
export interface Predecessor {
  readonly store: KnownStore;
  /** A few words each. */
  readonly evidence: readonly string[];
  /** Some of the paths that its memories name and this project has. */
  readonly examples: string;
}

const MIN_PATHS = 2;
const MIN_SHARE = 0.6;

/** Any project of a kind has these, so they are no evidence. */
const COMMON =
  /^(?:\.claude|\.github|\.vscode|\.git|node_modules)\/|^(?:src|app|lib)\/(?:index|main|app|lib|page|layout)\.\w+$/i;

function pathsNamedIn({ machine }: Setup, known: KnownStore): string[] {
  const old = known.projects.map((root) => `${machine.paths.slashed(root)}/`);
  const names = pagesIn(readKnownStore(machine, known)).flatMap(({ source }) =>
    codeSpans(source).map(({ from, to }) => {
      const name = source
        .slice(from + 1, to - 1)
        .replaceAll('\\', '/')
        .replace(/^\.\/|(?<=\.\w{1,20}):.*/g, '');
      return name.slice(old.find((root) => name.startsWith(root))?.length);
    }),
  );
  return [...new Set(names)].filter(
    (name) => /^[\w.][^\s*?{<:]*\/[^\s*?{<:/]+\.\w+$/.test(name) && !name.includes('..') && !COMMON.test(name),
  );
}

export function predecessorsOf(setup: Setup, catalog: readonly KnownStore[]): Predecessor[] {
  const { machine, project, autoMemory } = setup;
  const { paths, disk } = machine;
  if (!project || !autoMemory) return [];
  const folderName = paths.basename(project.root);
  return catalog
    .filter(
      (store) =>
        (isStranded(store) || store.standing === 'unknown') &&
        disk.realPath(store.dir) !== disk.realPath(autoMemory.dir),
    )
    .flatMap((store): Predecessor[] => {
      const isInside =
        store.projects.some((path) => paths.within(disk.realPath(path), project.root)) &&
        !paths.same(project.root, machine.home);
      // A folder that is still there has its own successor.
      if (store.standing === 'superseded' && !isInside) return [];
      const hasName =
        store.standing === 'unknown'
          ? /[A-Za-z\d]/.test(folderName) && store.name.endsWith(projectName(`/${folderName}`))
          : store.projects.some((path) => paths.same(paths.basename(path), folderName));
      const named = pathsNamedIn(setup, store);
      const here = named.filter((name) => exists(machine, paths.join(project.checkout ?? project.cwd, name)));
      const hasPaths = here.length >= MIN_PATHS && here.length >= named.length * MIN_SHARE;
      const evidence = [
        ...(isInside
          ? [store.standing === 'worktree' ? 'a worktree of this project' : 'a folder of this project']
          : []),
        ...(hasName ? ['same folder name'] : []),
        ...(named.length > 0
          ? [
              `${here.length} of the ${count(named.length, 'path')} that it names ${here.length === 1 ? 'is' : 'are'} here`,
            ]
          : []),
      ];
      return isInside || hasName || hasPaths ? [{ store, evidence, examples: listed(here) }] : [];
    });
}
