// What the checks of whole stores have in common, and the sentences that they share with `context` and `list`.
import { shortPath } from '../../base/paths';
import { count, formatList } from '../../base/words';
import type { Setup } from '../../loading/setup';
import { flattenIndexItems } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import type { CheckReport, Fix } from '../shared/report';
import type { EarlierFolder, LeftStore } from '../shared/store-facts';

/** Whether a store has a topic, or more than headings in its index. */
export function hasMemory(store: Store | undefined): store is Store {
  if (!store) return false;
  return (
    store.topics.size > 0 || flattenIndexItems(store.index?.items ?? []).some(({ block }) => block.kind !== 'section')
  );
}

/** Where a report on a whole store is: in its index, or without one in its first topic. */
export function locationOfStore({ index, indexPath, topics }: Store): Pick<CheckReport, 'path' | 'source'> {
  const [first] = topics.values();
  if (index || !first) return { path: indexPath, source: index?.outline.source ?? '' };
  return { path: first.path, source: first.content?.text ?? '' };
}

export const adoptFix = ({ external }: LeftStore): Fix => ({
  title: 'Adopt the store',
  action: { kind: 'adopt', store: external },
});

/** The folder that a store was made for, or the store's own where that is unknown or is this project's. */
export function originOf(
  { machine, project, label }: Setup,
  { dir, projects: [folder] }: LeftStore['external'],
): string {
  if (folder === undefined || !project || machine.paths.same(folder, project.root)) return label(dir);
  return shortPath(machine, folder, project);
}

export function describeLeftStore({ machine, label }: Setup, { external, store, evidence }: LeftStore): string {
  const what = store.topics.size > 0 ? count(store.topics.size, 'topic') : 'notes';
  const why = external.remark ?? 'No folder on this machine has its name, so it never loads.';
  const isLost = external.projects.every((folder) => machine.disk.stat(folder).kind !== 'folder');
  const whose = isLost ? ` It seems to be this project's: ${formatList(evidence)}.` : '';
  return `A store with ${what} was left behind in ${label(external.dir)}. ${why}${whose}`;
}

export function describeSharing({ machine }: Setup, folders: readonly string[]): string {
  const names = formatList(folders.map((folder) => shortPath(machine, folder)));
  return `Claude also reads and writes this project's auto memory in ${names}, since their paths give the same store name.`;
}

export const describeEarlierFolder = ({ machine }: Setup, { folder }: EarlierFolder): string =>
  `This project's auto memory was first used in ${shortPath(machine, folder)}, which no longer exists and whose path gives the same store name.`;
