import { NOT_UTF8 } from '../../base/files';
import { count } from '../../base/words';
import { dedented, spanOfBlock, standaloneText, textOf, titleOf } from '../../markdown/outline';
import { indexPage, topicPage, type Page } from '../../model/page';
import type { Snapshot } from '../../model/snapshot';
import { plainParts, type IndexItem } from '../../model/stores/index-items';
import { Refusal } from '../../plan/plan';
import { blockOf, type Entry } from '../entry-ref';
import { topicsUnder } from '../listings';
import { tidy, wordingsOf, type Wording } from '../promoted-text';
import { NOTHING_TAKEN, takeOut, type TakenOut } from '../prune/take-out';

/** An entry as the source of a promotion: the texts that it offers, and what then leaves its store. */
export interface Promotable {
  readonly path: string;
  /** The page that holds its text. */
  readonly page: Page;
  readonly isSection: boolean;
  /** The texts that it can be promoted as, the default first. */
  readonly wordings: readonly Wording[];
  /** Whether it has topics that can either stay as the detail or be archived. */
  readonly hasTopics: boolean;
  /** What leaves the store once `text` is promoted, and a sentence on what stays, if anything does. */
  remove(text: string, archive: boolean | undefined): { taken: TakenOut; kept?: string };
}

function promotableNote(snapshot: Snapshot, entry: Extract<Entry, { kind: 'note' }>): Promotable {
  const { item, store } = entry;
  const { page, outline, block } = blockOf(entry);
  if (!page.utf8) throw new Refusal(`Can't promote from ${snapshot.setup.label(page.path)}: ${NOT_UTF8}.`);
  const isSection = block.kind === 'section';
  const content = isSection ? textOf(outline, { start: block.ownEnd, end: block.end }) : standaloneText(outline, block);
  const topics = topicsUnder(store, new Set([item]));
  const take = (paths: readonly string[], notes: readonly IndexItem[]): TakenOut =>
    takeOut(snapshot, {
      topics: new Map([[store, new Set(paths)]]),
      pieces: notes.map((note) => ({
        page,
        span: spanOfBlock(outline, note.block),
        title: titleOf(outline, note.block),
      })),
    });
  const kept = `${count(topics.length, 'topic')} listed there ${topics.length === 1 ? 'stays' : 'stay'} as the detail.`;
  return {
    page,
    path: page.path,
    isSection,
    wordings: [{ kind: 'body', text: dedented(tidy(content)) }],
    hasTopics: topics.length > 0,
    remove: (_, archive) =>
      archive || topics.length === 0 ? { taken: take(topics, [item]) } : { taken: take([], plainParts(item)), kept },
  };
}

/** What promoting a topic or a note starts from. Refuses an instruction, and a file that isn't UTF-8. */
export function promotable(snapshot: Snapshot, entry: Entry): Promotable {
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
  if (!page.utf8) throw new Refusal(`Can't promote ${label(path)}: ${NOT_UTF8}.`);
  const body = tidy(topic?.content?.body ?? '');
  // A hook is written to follow its title.
  const line = listing?.hook ? `${title}: ${listing.hook}` : title;
  return {
    page,
    path,
    isSection: false,
    wordings: topic ? wordingsOf(topic) : [{ kind: 'description', text: line }],
    hasTopics: topic !== undefined,
    remove: (text, archive) =>
      (archive ?? text.includes(body))
        ? { taken: takeOut(snapshot, { topics: new Map([[store, new Set([path])]]), pieces: [] }) }
        : { taken: NOTHING_TAKEN, kept: 'The topic stays as the detail.' },
  };
}
