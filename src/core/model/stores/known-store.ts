import type { Machine } from '../../base/machine';
import type { ExternalStore } from '../../loading/context';
import { type ProjectFolderStatus } from './folder-standing';
import { readStore, type Store } from './store';

/**
 * Reads a store that isn't this project's. If the store is inside a repository, a topic that is a link out of that
 * repository is listed but not read.
 */
export function readExternalStore(machine: Machine, { dir, projects }: Pick<ExternalStore, 'dir' | 'projects'>): Store {
  const { paths } = machine;
  const repository = projects.find(
    (root) => paths.within(dir, paths.join(root, '.claude')) && !paths.same(root, machine.home),
  );
  return readStore(machine, dir, (path) => repository === undefined || paths.within(path, repository));
}

/** A store on this machine, as All Projects lists it. */
export interface StoreOverview extends ExternalStore {
  /** A look-alike holds memory where Claude Code never looks. */
  readonly kind: 'project' | 'subagent' | 'look-alike';
  readonly configDir: string;
  readonly standing: ProjectFolderStatus | 'unknown';
  /** How many topics and notes it has. */
  readonly entries: number;
  /** How much of the nearer limit its index uses, where 1 is full. */
  readonly share: number;
  readonly fullness: string | undefined;
  readonly lastUse: number | undefined;
}

/** A store that has been found, and whose folder and index are still to be read. */
export type UnmeasuredStore = Omit<StoreOverview, 'entries' | 'share' | 'fullness'>;
