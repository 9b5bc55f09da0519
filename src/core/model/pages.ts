import { NOT_UTF8_MESSAGE } from '../base/files';
import { instructionFilesOf } from '../loading/context';
import type { Setup } from '../loading/setup';
import { hasEntries } from '../loading/shown-files';
import { skillCommandAndAgentPages, unloadedAgentsPages } from './definitions';
import { indexPage, instructionPage, topicPage, type MemoryPage } from './page';
import { storesThatAreOpen, type Snapshot } from './snapshot';
import type { Store } from './stores/store';

export const pagesInStore = (store: Store): MemoryPage[] =>
  [indexPage(store), ...[...store.topics.values()].map((topic) => topicPage(store, topic))].filter((page) => !!page);

/**
 * The instruction files and the definitions, each once. A store's file that one of them imports counts as the store's.
 */
function pagesOutsideStores(snapshot: Snapshot): Map<string, MemoryPage> {
  const { disk } = snapshot.setup.machine;
  const isStored = (path: string): boolean =>
    storesThatAreOpen(snapshot).some(({ topics, indexPath }) => path === indexPath || topics.has(path));
  const files = instructionFilesOf(snapshot).filter((file) => hasEntries(file) && !isStored(file.path));
  const definitions = [...skillCommandAndAgentPages(snapshot), ...unloadedAgentsPages(snapshot)];
  return new Map([
    ...definitions.map((page) => [disk.realPath(page.path), page] as const),
    ...files.map((file) => [file.realPath, instructionPage(file)] as const),
  ]);
}

export const pagesInSnapshot = (snapshot: Snapshot): MemoryPage[] => [
  ...storesThatAreOpen(snapshot).flatMap(pagesInStore),
  ...pagesOutsideStores(snapshot).values(),
];

/** Gives a function that finds a page by its real path. A topic that is a link has the path of the link. */
export function pageFinder(snapshot: Snapshot): (realPath: string) => MemoryPage | undefined {
  const { paths, disk } = snapshot.setup.machine;
  const stores = storesThatAreOpen(snapshot).map((store) => ({
    store,
    dir: disk.realPath(store.dir),
    index: disk.realPath(store.indexPath),
  }));
  let others: Map<string, MemoryPage> | undefined;
  return (path) => {
    for (const { store, dir, index } of stores) {
      if (path === index) return indexPage(store);
      const topic = paths.within(path, dir) && store.topics.get(paths.join(store.dir, paths.relative(dir, path)));
      if (topic) return topicPage(store, topic);
    }
    others ??= pagesOutsideStores(snapshot);
    return others.get(path);
  };
}

/** Why an edit can't update the references in a page, as words that can follow "since". Gives nothing if it can. */
export function whyNotEditable({ machine }: Pick<Setup, 'machine'>, page: MemoryPage): string | undefined {
  if (!page.utf8) return NOT_UTF8_MESSAGE;
  if (page.kind === 'instruction') return page.file?.layer === 'managed' ? 'your organisation manages it' : undefined;
  return page.kind === 'topic' && machine.disk.linkTarget(page.path) ? 'it is a symbolic link' : undefined;
}
