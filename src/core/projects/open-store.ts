import type { Machine } from '../machine';
import { readStore, type Store } from '../stores/store';
import type { KnownStore } from './catalog';

/** A store of another project, or of none, that the user has opened. */
export type Guest = Pick<KnownStore, 'dir' | 'name' | 'remark' | 'projects'>;

/** In a store inside a repository, a topic that links out of that repository is only named. */
export function readKnownStore(machine: Machine, { dir, projects }: Pick<Guest, 'dir' | 'projects'>): Store {
  const { paths } = machine;
  const repository = projects.find(
    (root) => paths.within(dir, paths.join(root, '.claude')) && !paths.same(root, machine.home),
  );
  return readStore(machine, dir, (path) => repository === undefined || paths.within(path, repository));
}
