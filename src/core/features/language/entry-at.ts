import { countLineBreaks } from '../../base/text';
import { blockEntryRef, type EntryRef } from '../../edits/entry-ref';
import { isExtractable } from '../../edits/topics/extract';
import { entryOnLine, outlineOf, titleOfBlock } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import type { MemoryPage } from '../../model/page';
import { flattenIndexItems, parseIndexItems } from '../../model/stores/index-items';

/** An edit that the editor can offer for an entry. */
export type EntryOperation = 'promote' | 'prune' | 'move' | 'extract' | 'rename' | 'changeType' | 'editIndexText';

const ON_TOPIC: readonly EntryOperation[] = ['promote', 'prune', 'rename', 'move', 'changeType', 'editIndexText'];

/** The entry at an offset of a page as the editor has it, and what can be done with it. */
export function entryAtOffset(
  page: MemoryPage,
  offset: number,
): { ref: EntryRef; title: string; operations: readonly EntryOperation[] } | undefined {
  const { path, source } = page;
  if (page.kind === 'topic') {
    const ref = { kind: 'topic', path, storeDir: page.store.dir } as const;
    return { ref, title: page.topic.title, operations: page.utf8 ? ON_TOPIC : ['prune'] };
  }
  const outline = outlineOf(source);
  const block = entryOnLine(outline, countLineBreaks(source.slice(0, offset)));
  if (!page.utf8 || !block) return undefined;
  const entry = { ref: blockEntryRef(path, outline, block), title: titleOfBlock(outline, block) };
  if (page.kind === 'definition') return undefined;
  if (page.kind === 'instruction') {
    return page.file && page.file.layer !== 'managed' ? { ...entry, operations: ['move', 'prune'] } : undefined;
  }

  const { store } = page;
  const items = parseIndexItems(outline, (link) => store.resolve(link, path));
  const item = flattenIndexItems(items).find((one) => one.block === block);
  const link = (item?.listings.findLast(({ from }) => from <= offset) ?? item?.listings[0])?.link;
  if (!link) {
    const canExtract = item && isExtractable({ outline }, item);
    return { ...entry, operations: ['promote', 'prune', 'move', ...(canExtract ? ['extract' as const] : [])] };
  }
  const topic = store.topics.get(link.path);
  return {
    ref: { kind: 'topic', path: link.path, storeDir: store.dir },
    title: topic?.title ?? markdownToPlainText(link.label),
    operations: topic?.content?.utf8 ? ON_TOPIC : ['prune'],
  };
}
