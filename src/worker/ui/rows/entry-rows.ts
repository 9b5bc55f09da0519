// The row for one topic, note or dead index line.
import { cached } from '../../../core/base/cache';
import {
  age,
  describeAge,
  estimateTokens,
  formatTokenEstimate,
  joinWithDots,
  truncateToLine,
} from '../../../core/base/words';
import { blockEntryRef, type EntryRef } from '../../../core/edits/entry-ref';
import { isExtractable } from '../../../core/edits/topics/extract';
import type { Setup } from '../../../core/loading/setup';
import {
  dedented,
  maskWithFileSecrets,
  textOfLines,
  textWithoutChildren,
  titleOfBlock,
} from '../../../core/markdown/outline';
import { markdownToPlainText } from '../../../core/markdown/render';
import { entryStartupTokens, topicStartupTokens } from '../../../core/model/stores/cost';
import { hasTopicListings, type IndexItem, type TopicListing } from '../../../core/model/stores/index-items';
import { isPastCut, type Store, type StoreIndex, type Topic } from '../../../core/model/stores/store';
import { topicFileProblem } from '../../../core/model/stores/topic';
import {
  BLOCK_ICONS,
  childrenIfAny,
  menuTraitsOf,
  WARNING_STYLE,
  type CoveredText,
  type DropTarget,
  type FilterAndSort,
  type TreeRow,
} from '../row';

const TYPE_ICONS = new Map([
  ['user', 'account'],
  ['feedback', 'comment'],
  ['project', 'project'],
  ['reference', 'bookmark'],
]);

const PAST_THE_CUT = 'It lies past the cut: Claude Code stops reading the index before this line.';

/** A store, and how the user wants it shown. */
export interface View {
  readonly setup: Setup;
  readonly store: Store;
  readonly options: FilterAndSort;
  /** For each topic that only a list leads to, that list. */
  readonly lists: ReadonlyMap<string, Topic>;
}

/** A filter or a sort gives one flat list, where each row has to say for itself where it stands. */
export const isFlat = ({ types, sort }: FilterAndSort): boolean => types.length > 0 || sort !== 'order';

const indexCover = ({ indexPath }: Store, { outline }: StoreIndex, { block }: IndexItem): CoveredText => ({
  path: indexPath,
  line: block.start,
  text: textWithoutChildren(outline, block),
});

const dropOn = ({ dir }: Store, ref: EntryRef): DropTarget => ({
  kind: 'store',
  storeDir: dir,
  place: { kind: 'onto', ref },
});

/** The topics that each list leads to, by the list's path. They stand under it. */
const topicsByList = cached(
  ({ store, lists }: View): Map<string, Topic[]> => {
    const groups = new Map<string, Topic[]>();
    for (const [path, list] of lists) {
      const topic = store.topics.get(path);
      if (topic) groups.set(list.path, [...(groups.get(list.path) ?? []), topic]);
    }
    return groups;
  },
  ({ lists }) => [lists],
);

export function topicRow(view: View, topic: Topic): TreeRow {
  const { setup, store, options } = view;
  const { path, item, content, modified } = topic;
  const ref = { kind: 'topic', path, storeDir: store.dir } as const;
  const old = modified === undefined ? undefined : age(setup.machine.now() - modified);
  const pastCut = isPastCut(store, item);
  const needsIndexLine = store.index !== undefined || store.loading === 'cut';
  const isUnlisted = needsIndexLine && !item && !view.lists.has(path);
  const whyHidden = (pastCut && 'past the cut') || (isUnlisted && 'not in the index');
  const broken = !content?.utf8;
  const whyBroken = content ? 'not UTF-8' : "can't be read";
  const style: Partial<TreeRow> = {
    icon: TYPE_ICONS.get(topic.type ?? '') ?? 'file',
    tone: whyHidden ? 'quiet' : undefined,
  };
  return {
    key: path,
    label: truncateToLine(topic.title, 100),
    description: joinWithDots(
      options.sort === 'cost' && formatTokenEstimate(topicStartupTokens(store, topic)),
      broken ? whyBroken : topic.type && truncateToLine(topic.type, 20),
      old,
      isFlat(options) && whyHidden,
    ),
    ...(broken ? WARNING_STYLE : style),
    hover: () => ({
      title: topic.title,
      facts: [
        topic.description,
        joinWithDots(
          setup.machine.paths.relative(store.dir, path),
          topic.type,
          modified !== undefined && describeAge(setup.machine.now() - modified),
          content &&
            `${formatTokenEstimate(topicStartupTokens(store, topic))} tokens at start, ${formatTokenEstimate(estimateTokens(content.text))} when opened`,
        ),
        pastCut && PAST_THE_CUT,
        topicFileProblem(topic),
      ],
      text: content?.body,
    }),
    place: { path, line: 0 },
    covers: [{ path }, ...(store.index && item?.listings.length === 1 ? [indexCover(store, store.index, item)] : [])],
    indexPlace: item && { path: store.indexPath, line: item.block.start },
    prune: ref,
    promote: broken ? undefined : ref,
    drop: item && dropOn(store, ref),
    traits: menuTraitsOf({ topic: !broken, movable: !broken }),
    children: isFlat(options)
      ? undefined
      : childrenIfAny(topicsByList(view).get(path) ?? [], (own) => own.map((one) => topicRow(view, one))),
  };
}

/** An index line whose file is gone, or is no topic of this store. */
function deadRow({ setup, store }: View, index: StoreIndex, item: IndexItem, { link }: TopicListing): TreeRow {
  const ref = { kind: 'topic', path: link.path, storeDir: store.dir } as const;
  const outside = setup.machine.disk.stat(link.path).kind === 'file';
  return {
    key: link.path,
    label: markdownToPlainText(link.label) || link.target,
    description: outside ? 'outside the store' : 'file missing',
    icon: outside ? 'link-external' : 'warning',
    tone: outside ? undefined : 'warning',
    hover: () => ({
      facts: [
        `${setup.label(link.path)} ${outside ? 'is not in this store. Pruning removes only the line' : "doesn't exist"}.`,
      ],
      text: dedented(textWithoutChildren(index.outline, item.block)),
    }),
    place: { path: store.indexPath, line: item.block.start },
    covers: [indexCover(store, index, item)],
    prune: ref,
    promote: ref,
    drop: dropOn(store, ref),
    traits: ['movable'],
  };
}

function noteRow(view: View, index: StoreIndex, item: IndexItem): TreeRow {
  const { store, options } = view;
  const { block } = item;
  const ref = blockEntryRef(store.indexPath, index.outline, block);
  const title = titleOfBlock(index.outline, block);
  const pastCut = isPastCut(store, item);
  return {
    key: `${block.kind}:${title}`,
    label: title,
    description: joinWithDots(
      options.sort === 'cost' && formatTokenEstimate(entryStartupTokens(store, item)),
      isFlat(options) && pastCut && 'past the cut',
    ),
    icon: BLOCK_ICONS[block.kind],
    tone: pastCut ? 'quiet' : undefined,
    hover: () => {
      const text = dedented(textOfLines(index.outline, block));
      return {
        facts: [
          joinWithDots(`MEMORY.md, line ${block.start + 1}`, `${formatTokenEstimate(estimateTokens(text))} tokens`),
          pastCut && PAST_THE_CUT,
        ],
        text: maskWithFileSecrets(index.outline, text),
      };
    },
    place: { path: store.indexPath, line: block.start },
    covers: [{ path: store.indexPath, line: block.start, text: textOfLines(index.outline, block) }],
    expanded: block.kind === 'section' || (block.kind === 'table' && hasTopicListings(item)),
    drop: dropOn(store, ref),
    traits: menuTraitsOf({
      movable: true,
      extractable: isExtractable(index, item),
      indexSection: block.kind === 'section',
    }),
    prune: ref,
    promote: ref,
  };
}

/** The rows for an item's own line: its note, or one for each of its listings. */
export function ownRows(view: View, index: StoreIndex, item: IndexItem): TreeRow[] {
  if (item.listings.length === 0) return [noteRow(view, index, item)];
  return item.listings.map((listing) => {
    const topic = view.store.topics.get(listing.link.path);
    return topic ? topicRow(view, { ...topic, item, listing }) : deadRow(view, index, item, listing);
  });
}
