import { NOT_UTF8_MESSAGE } from '../../base/files';
import { count } from '../../base/words';
import { dedented, spanOfBlock, standaloneText, textOfLines, titleOfBlock } from '../../markdown/outline';
import { indexPage, topicPage, type MemoryPage } from '../../model/page';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { partsWithoutListings, type IndexItem } from '../../model/stores/index-items';
import type { Store } from '../../model/stores/store';
import { Refusal } from '../../plan/plan';
import type { Destination } from '../destinations';
import { pageAndBlockOf, type Entry } from '../entry-ref';
import { topicsListedOnlyUnder } from '../listings';
import { trimAndNormalizeText } from '../promoted-text';
import { moveToArchive, type ArchiveResult, type PageSpan } from '../prune/move-to-archive';
import { repeatedIndexText } from './repeated-index-text';
import { promotionTextsOf, type PromotionText } from './topic-texts';

export const TOPIC_STAYS = 'The topic stays in memory, for Claude to look up.';

/** An entry as the source of a promotion: the texts that it offers, and what then leaves its store. */
export interface PromotionSource {
  readonly path: string;
  /** The page that holds its text. */
  readonly page: MemoryPage;
  readonly isSection: boolean;
  /** The texts that it can be promoted as, the default first. */
  readonly wordings: readonly PromotionText[];
  /** Whether it has topics that can either stay as the detail or be archived. */
  readonly hasTopics: boolean;
  /** What leaves the store once `text` is promoted, and a sentence on what stays, if anything does. */
  remove(text: string, archive: boolean | undefined, to: Destination): { taken: ArchiveResult; kept?: string };
}

/**
 * What the index lines of the topics that stay would repeat. A store that other projects read keeps all of it, unless they
 * get the instruction too.
 */
function repeatedIn(
  snapshot: Snapshot,
  store: Store,
  paths: readonly string[],
  text: string,
  to: Destination,
): PageSpan[] {
  const { external, subagent } = findStoreByFolder(snapshot, store.dir) ?? {};
  if ((external || subagent?.scope === 'user') && to.audience !== 'everywhere') return [];
  return paths
    .flatMap((path) => store.topics.get(path) ?? [])
    .flatMap((topic) => repeatedIndexText(store, topic, text));
}

function promotableNote(snapshot: Snapshot, entry: Extract<Entry, { kind: 'note' }>): PromotionSource {
  const { item, store } = entry;
  const { page, outline, block } = pageAndBlockOf(entry);
  if (!page.utf8) throw new Refusal(`Can't promote from ${snapshot.setup.label(page.path)}: ${NOT_UTF8_MESSAGE}.`);
  const isSection = block.kind === 'section';
  const content = isSection
    ? textOfLines(outline, { start: block.ownEnd, end: block.end })
    : standaloneText(outline, block);
  const topics = topicsListedOnlyUnder(store, new Set([item]));
  const take = (paths: readonly string[], notes: readonly IndexItem[], more: readonly PageSpan[] = []): ArchiveResult =>
    moveToArchive(snapshot, {
      topics: new Map([[store, new Set(paths)]]),
      pieces: [
        ...more,
        ...notes.map((note) => ({
          page,
          span: spanOfBlock(outline, note.block),
          title: titleOfBlock(outline, note.block),
        })),
      ],
    });
  const kept = `${count(topics.length, 'topic')} listed there ${topics.length === 1 ? 'stays' : 'stay'} in memory, for Claude to look up.`;
  return {
    page,
    path: page.path,
    isSection,
    wordings: [{ kind: 'body', text: dedented(trimAndNormalizeText(content)) }],
    hasTopics: topics.length > 0,
    remove: (text, archive, to) =>
      archive || topics.length === 0
        ? { taken: take(topics, [item]) }
        : { taken: take([], partsWithoutListings(item), repeatedIn(snapshot, store, topics, text, to)), kept },
  };
}

/** What promoting a topic or a note starts from. Refuses an instruction, and a file that isn't UTF-8. */
export function promotionSourceOf(snapshot: Snapshot, entry: Entry): PromotionSource {
  const { label } = snapshot.setup;
  if (entry.kind === 'instruction') {
    throw new Refusal(
      `That is already an instruction, in ${label(entry.file.path)}. Promote takes a topic, a note or an index section.`,
    );
  }
  if (entry.kind === 'note') return promotableNote(snapshot, entry);

  const { store, topic, path, listing, title } = entry;
  const page = topic ? topicPage(store, topic) : indexPage(store);
  if (!page) throw new Refusal(`Can't promote ${label(path)}. ${topic?.problem ?? ''}`);
  if (!page.utf8) throw new Refusal(`Can't promote ${label(path)}: ${NOT_UTF8_MESSAGE}.`);
  const body = trimAndNormalizeText(topic?.content?.body ?? '');
  // An index text is written to follow its title.
  const line = listing?.indexText ? `${title}: ${listing.indexText}` : title;
  return {
    page,
    path,
    isSection: false,
    wordings: topic ? promotionTextsOf(topic) : [{ kind: 'description', text: line }],
    hasTopics: topic !== undefined,
    remove: (text, archive, to) =>
      (archive ?? text.includes(body))
        ? { taken: moveToArchive(snapshot, { topics: new Map([[store, new Set([path])]]), pieces: [] }) }
        : {
            taken: moveToArchive(snapshot, {
              topics: new Map(),
              pieces: repeatedIn(snapshot, store, [path], text, to),
            }),
            kept: TOPIC_STAYS,
          },
  };
}
