import type { Machine } from '../../base/machine';
import type { ExternalStore } from '../../loading/context';
import { type Standing } from './folder-standing';
import { readStore, type Store } from './store';

/** In a store inside a repository, a topic that links out of that repository is only named. */
export function readKnownStore(machine: Machine, { dir, projects }: Pick<ExternalStore, 'dir' | 'projects'>): Store {
  const { paths } = machine;
  const repository = projects.find(
    (root) => paths.within(dir, paths.join(root, '.claude')) && !paths.same(root, machine.home),
  );
  return readStore(machine, dir, (path) => repository === undefined || paths.within(path, repository));
}

/** A store on this machine, as All Projects lists it. */
export interface KnownStore extends ExternalStore {
  /** A look-alike holds memory where Claude Code never looks. */
  readonly kind: 'project' | 'subagent' | 'look-alike';
  readonly configDir: string;
  readonly standing: Standing | 'unknown';
  /** Topics and notes. */
  readonly entries: number;
  /** Of the nearer limit, where 1 is full. */
  readonly share: number;
  readonly fullness: string | undefined;
  readonly lastUse: number | undefined;
}
