import { NOT_UTF8 } from '../base/files';
import { instructionFilesOf } from '../loading/context';
import type { Setup } from '../loading/setup';
import { hasEntries } from '../loading/shown-files';
import { definitionPages } from './definitions';
import { indexPage, instructionPage, topicPage, type Page } from './page';
import { openStores, type Snapshot } from './snapshot';
import type { Store } from './stores/store';

export const pagesIn = (store: Store): Page[] =>
  [indexPage(store), ...[...store.topics.values()].map((topic) => topicPage(store, topic))].filter((page) => !!page);

/**
 * The instruction files and the definitions, each once. A store's file that one of them imports counts as the store's.
 */
function pagesOutsideStores(snapshot: Snapshot): Map<string, Page> {
  const { disk } = snapshot.setup.machine;
  const isStored = (path: string): boolean =>
    openStores(snapshot).some(({ topics, indexPath }) => path === indexPath || topics.has(path));
  const files = instructionFilesOf(snapshot).filter((file) => hasEntries(file) && !isStored(file.path));
  return new Map([
    ...definitionPages(snapshot).map((page) => [disk.realPath(page.path), page] as const),
    ...files.map((file) => [file.realPath, instructionPage(file)] as const),
  ]);
}

export const pagesOf = (snapshot: Snapshot): Page[] => [
  ...openStores(snapshot).flatMap(pagesIn),
  ...pagesOutsideStores(snapshot).values(),
];

/** Gives a function that finds a page by its real path. A topic that is a link has the path of the link. */
export function pageFinder(snapshot: Snapshot): (realPath: string) => Page | undefined {
  const { paths, disk } = snapshot.setup.machine;
  const stores = openStores(snapshot).map((store) => ({
    store,
    dir: disk.realPath(store.dir),
    index: disk.realPath(store.indexPath),
  }));
  let others: Map<string, Page> | undefined;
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
export function obstacleTo({ machine }: Pick<Setup, 'machine'>, page: Page): string | undefined {
  if (!page.utf8) return NOT_UTF8;
  if (page.kind === 'instruction') return page.file?.layer === 'managed' ? 'your organisation manages it' : undefined;
  return page.kind === 'topic' && machine.disk.linkTarget(page.path) ? 'it is a symbolic link' : undefined;
}
