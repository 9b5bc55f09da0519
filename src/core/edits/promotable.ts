import { NOT_UTF8 } from '../files';
import type { Setup } from '../loading/setup';
import { dedented, textOf } from '../markdown/outline';
import { plainParts, type IndexItem } from '../stores/index-items';
import type { Store } from '../stores/store';
import { count } from '../words';
import type { Entry } from './entry-ref';
import { Refusal } from '../plan/plan';
import { tidy, wordingsOf, type Wording } from './promoted-text';
import { removeFromStore, topicsUnder, type Removal } from './remove-from-store';

/** The side of a promotion that an entry's store sees. */
export interface Promotable {
  readonly store: Store;
  readonly path: string;
  /** All of the file at `path`. */
  readonly fileText: string;
  readonly isSection: boolean;
  /** The default first. */
  readonly wordings: readonly Wording[];
  /** Whether it has topics that can either stay as the detail or be archived. */
  readonly hasTopics: boolean;
  /** What leaves the store once `text` is promoted, and a sentence on what stays, if anything does. */
  remove(text: string, archive: boolean | undefined): { removal: Removal; kept?: string };
}

const NOTHING: Removal = { changes: [], archived: [], questions: [], remarks: [] };

export function promotable(setup: Setup, entry: Entry): Promotable {
  if (entry.kind === 'instruction') {
    throw new Refusal(
      `That is already an instruction, in ${setup.label(entry.file.path)}. Promote takes a topic, a note or an index section.`,
    );
  }
  const { store } = entry;
  const take = (topics: readonly string[], notes: readonly IndexItem[]) => ({
    removal: removeFromStore(setup, store, new Set(topics), new Set(notes)),
  });

  if (entry.kind === 'note') {
    const { item, index } = entry;
    if (!index.utf8) throw new Refusal(`Can't promote from ${setup.label(store.indexPath)}: ${NOT_UTF8}.`);
    const { block } = item;
    const isSection = block.kind === 'section';
    const text = dedented(tidy(textOf(index.outline, isSection ? { start: block.ownEnd, end: block.end } : block)));
    const topics = topicsUnder(store, new Set([item])).map(({ path }) => path);
    const kept = `${count(topics.length, 'topic')} listed there ${topics.length === 1 ? 'stays' : 'stay'} as the detail.`;
    return {
      store,
      path: store.indexPath,
      fileText: index.outline.source,
      isSection,
      wordings: [{ kind: 'body', text }],
      hasTopics: topics.length > 0,
      remove: (_, archive) =>
        archive || topics.length === 0 ? take(topics, [item]) : { ...take([], plainParts(item)), kept },
    };
  }

  const { topic, path, listing } = entry;
  if (topic && !topic.content) throw new Refusal(`Can't promote ${setup.label(path)}. ${topic.problem ?? ''}`);
  if (topic?.content?.utf8 === false) throw new Refusal(`Can't promote ${setup.label(path)}: ${NOT_UTF8}.`);
  const body = tidy(topic?.content?.body ?? '');
  return {
    store,
    path,
    fileText: body,
    isSection: false,
    wordings: topic ? wordingsOf(topic) : [{ kind: 'description', text: listing?.hook || entry.title }],
    hasTopics: topic !== undefined,
    remove: (text, archive) =>
      (archive ?? text.includes(body))
        ? take([path], [])
        : { removal: NOTHING, kept: 'The topic stays as the detail.' },
  };
}
