// How a store's rows are arranged: as its index has them, or in one flat list.
import type { Setup } from '../../../core/loading/setup';
import { unwrapTitleSection } from '../../../core/markdown/outline';
import { listTopicByLinkedTopic } from '../../../core/model/reach';
import { entryStartupTokens, topicStartupTokens } from '../../../core/model/stores/cost';
import { topicsOfIndexItem, unlistedTopics } from '../../../core/model/stores/entries';
import { flattenIndexItems, type IndexItem } from '../../../core/model/stores/index-items';
import { isPastCut, type Store, type StoreIndex } from '../../../core/model/stores/store';
import { childrenIfAny, type FilterAndSort, type TreeRow } from '../row';
import { isFlat, ownRows, topicRow, type View } from './entry-rows';

/** The index as it is written, on one side of the cut. What the cut takes from a group stands alone past it. */
function itemRows(view: View, index: StoreIndex, items: readonly IndexItem[], pastCut: boolean): TreeRow[] {
  return items.flatMap((item) => {
    const nested = itemRows(view, index, item.children, pastCut);
    if (isPastCut(view.store, item) !== pastCut) return nested;
    const mentioned = topicsOfIndexItem(view.store, item).filter(({ listing }) => !listing);
    const children = childrenIfAny([...mentioned.map((topic) => topicRow(view, topic)), ...nested], (rows) => [
      ...rows,
    ]);
    return ownRows(view, index, item).map((row, at, all) =>
      at === all.length - 1 && children
        ? { ...row, children: () => [...(row.children?.() ?? []), ...children()] }
        : row,
    );
  });
}

function flatRows(view: View): TreeRow[] {
  const { store, options } = view;
  const { index } = store;
  const items = flattenIndexItems(index?.items ?? []);
  const topics = [...items.flatMap((item) => topicsOfIndexItem(store, item)), ...unlistedTopics(store)]
    .filter(({ type }) => options.types.length === 0 || options.types.includes(type ?? ''))
    .map((topic) => ({ row: topicRow(view, topic), cost: topicStartupTokens(store, topic), modified: topic.modified }));
  const notes = (options.types.length > 0 ? [] : items)
    .filter(({ block }) => block.kind !== 'section')
    .flatMap((item) =>
      (index ? ownRows(view, index, item) : [])
        .filter(({ key }) => !store.topics.has(key))
        .map((row) => ({ row, cost: entryStartupTokens(store, item), modified: undefined })),
    );
  const all = [...topics, ...notes];
  if (options.sort === 'cost') all.sort((a, b) => b.cost - a.cost);
  if (options.sort === 'age') all.sort((a, b) => (a.modified ?? Number.MAX_VALUE) - (b.modified ?? Number.MAX_VALUE));
  return all.map(({ row }) => row);
}

function group(
  key: string,
  label: string,
  size: number,
  fact: string,
  rows: () => TreeRow[],
  more: Partial<TreeRow>,
): TreeRow[] {
  return size > 0
    ? [{ key, label: `${label} (${size})`, hover: () => ({ facts: [fact] }), children: rows, ...more }]
    : [];
}

export function storeRows(setup: Setup, store: Store, options: FilterAndSort): TreeRow[] {
  const view = { setup, store, options, lists: listTopicByLinkedTopic(store) };
  const { index } = store;
  const problems = store.problems.map(({ path, message }): TreeRow => ({
    key: `problem:${path}`,
    label: setup.machine.paths.basename(path),
    description: message,
    icon: 'warning',
    tone: 'warning',
    hover: () => ({ title: setup.label(path), facts: [message] }),
  }));
  if (isFlat(options)) return [...problems, ...flatRows(view)];

  const side = (pastCut: boolean): TreeRow[] =>
    index
      ? itemRows(
          view,
          index,
          unwrapTitleSection(index.items, ({ block }) => block),
          pastCut,
        )
      : [];
  const cutOff = flattenIndexItems(index?.items ?? []).filter(
    (item) => isPastCut(store, item) && !['section', 'table'].includes(item.block.kind),
  );
  const unlisted = unlistedTopics(store).filter(({ path }) => !view.lists.has(path));
  const unlistedRows = (): TreeRow[] => unlisted.map((topic) => topicRow(view, topic));
  // Claude Code writes no index for a committed store.
  if (!index && store.loading !== 'cut') return [...problems, ...unlistedRows()];
  return [
    ...problems,
    ...side(false),
    ...group(
      'cut',
      'Past the cut',
      cutOff.reduce((sum, { listings }) => sum + Math.max(1, listings.length), 0),
      'Claude Code reads 200 lines or 25,000 characters of an index, and these entries come after that. Fit to Budget brings them back.',
      () => side(true),
      { icon: 'warning', tone: 'warning' },
    ),
    ...(index || problems.length > 0
      ? group(
          'unlisted',
          'Not in the index',
          unlisted.length,
          "The index doesn't link to these topics, so Claude isn't told of them.",
          unlistedRows,
          { icon: 'eye-closed' },
        )
      : group(
          'unlisted',
          'Not yet indexed',
          unlisted.length,
          'There is no MEMORY.md. Claude Code writes one from these topics when it next starts.',
          unlistedRows,
          { icon: 'eye-closed', expanded: true },
        )),
  ];
}
