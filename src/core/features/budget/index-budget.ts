import { idOf } from '../../base/ids';
import { DAY, estimateTokens, lineCount } from '../../base/words';
import { blockRef } from '../../edits/entry-ref';
import { INDEX_LIMITS, type IndexSize, type Limit } from '../../loading/limits';
import { storeName, whyUnlimited, type ProjectStore, type Snapshot } from '../../model/snapshot';
import { entryTitle, indexText, reachOf } from '../../model/stores/cost';
import { allItems } from '../../model/stores/index-items';
import type { Index, Store } from '../../model/stores/store';
import { excerpted } from '../../secrets/secrets';
import { entryId, fileId, type Handles } from '../handles';

/** The size assumed for an entry, where an index has none to measure. */
const USUAL_ENTRY: IndexSize = { lines: 1, characters: 150 };

/** The room that one topic's index line, or one note, takes in an index. */
export interface IndexEntry extends IndexSize {
  readonly id: string;
  readonly title: string;
  /** The file of a `missing` topic is gone, or is not in the store. */
  readonly kind: 'topic' | 'missing' | 'note';
  readonly type: string | undefined;
  /** How many days ago its topic was changed. */
  readonly days: number | undefined;
  readonly tokens: number;
  readonly reach: ReturnType<typeof reachOf>;
}

/** How full one store's index is, and what fills it. */
export interface IndexBudget extends IndexSize {
  /** The id of its store. */
  readonly id: string;
  /** The id of its file, if it has one. */
  readonly file: string | undefined;
  readonly name: string;
  readonly isSubagent: boolean;
  /** A sentence on why the meters don't tell what Claude gets. */
  readonly remark: string | undefined;
  /** The limit that cuts it, or that more entries would reach first. */
  readonly binds: Limit;
  readonly isCut: boolean;
  /**
   * How many more entries fit, if each is as long as the median index line. Without index lines, the median note
   * counts.
   */
  readonly room: number;
  readonly entries: readonly IndexEntry[];
}

/** The cost of each entry of an index, in the index's order. Each entry's id is added to `handles`. */
export function indexEntries(store: Store, index: Index, now: number, handles: Handles): IndexEntry[] {
  const entries = allItems(index.items)
    .filter(({ block }) => block.kind !== 'section')
    .flatMap((item) =>
      (item.listings.length > 0 ? item.listings : [undefined]).map((listing): IndexEntry => {
        const topic = listing && store.topics.get(listing.link.path);
        const ref = listing
          ? ({ kind: 'topic', path: listing.link.path, storeDir: store.dir } as const)
          : blockRef(store.indexPath, index.outline, item.block);
        const place = topic ? { path: topic.path, line: 0 } : { path: store.indexPath, line: item.block.start };
        const text = indexText(index, item, listing);
        const kindWithoutTopic = listing ? 'missing' : 'note';
        return {
          id: entryId(handles, ref, place),
          title: entryTitle(store, index, item, listing),
          kind: topic ? 'topic' : kindWithoutTopic,
          type: topic?.type && excerpted(topic.type, 20),
          days: topic?.modified === undefined ? undefined : Math.floor((now - topic.modified) / DAY),
          // A shared line only goes with the last of its topics.
          lines: item.listings.length > 1 ? 0 : lineCount(text),
          characters: text.length + 1,
          tokens: estimateTokens(text),
          reach: reachOf(index, item),
        };
      }),
    );
  // A topic with two index lines is one entry, and Claude knows of it if the first loads.
  const byId = new Map<string, IndexEntry>();
  for (const entry of entries) {
    const first = byId.get(entry.id);
    const sum = (key: Limit | 'tokens'): number => entry[key] + (first?.[key] ?? 0);
    byId.set(entry.id, {
      ...(first ?? entry),
      lines: sum('lines'),
      characters: sum('characters'),
      tokens: sum('tokens'),
    });
  }
  return [...byId.values()];
}

function roomIn(size: IndexSize, entries: readonly IndexEntry[]): Pick<IndexBudget, 'room' | 'binds'> {
  const fits = (limit: Limit): number => {
    const listed = entries.filter(({ kind, lines }) => kind !== 'note' && lines > 0);
    const sizes = (listed.length > 0 ? listed : entries.filter(({ lines }) => lines > 0)).map((entry) => entry[limit]);
    const median = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? USUAL_ENTRY[limit];
    return (INDEX_LIMITS[limit] - size[limit]) / median;
  };
  const binds = fits('characters') < fits('lines') ? 'characters' : 'lines';
  return { binds, room: Math.max(0, Math.floor(fits(binds))) };
}

/** How full a store's index is. A store without an index gets zeros and a remark. */
export function indexBudget(snapshot: Snapshot, one: ProjectStore, handles: Handles): IndexBudget {
  const { store } = one;
  const index = store?.index;
  const entries = index ? indexEntries(store, index, snapshot.setup.machine.now(), handles) : [];
  const size = { lines: index?.cut.lines ?? 0, characters: index?.cut.characters ?? 0 };
  const { room, binds } = roomIn(size, entries);
  return {
    ...size,
    id: idOf(one.dir),
    file: index && fileId(handles, store.indexPath),
    name: storeName(one),
    isSubagent: one.subagent !== undefined,
    remark: whyUnlimited(snapshot, one) ?? (store && !index ? noIndexRemark(store) : undefined),
    binds: index?.cut.by ?? binds,
    isCut: index?.cut.line !== undefined,
    room,
    entries,
  };
}

const noIndexRemark = ({ problems, topics }: Store): string =>
  problems[0]?.message ??
  (topics.size > 0
    ? 'There is no MEMORY.md. Claude Code writes one from the topics when it next starts.'
    : 'Claude has written nothing here yet.');
