// What a private store has that a committed one lacks, and copying the part of it that the user picks.
import { count, formatList } from '../../base/words';
import { loadedText } from '../../markdown/loaded-text';
import { spanOfBlock, textWithoutChildren } from '../../markdown/outline';
import { secretsInProject } from '../../model/known-secrets';
import { indexPage } from '../../model/page';
import { TO_PLAIN_TEXT, type ReferenceRedirector } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems, type IndexItem } from '../../model/stores/index-items';
import { readStore, type Store } from '../../model/stores/store';
import { contentAsText } from '../../plan/diff';
import { machineAfterChanges } from '../../plan/overlay';
import { textContent, type FileChange } from '../../plan/plan';
import { findSecrets, maskedExcerpt, maskWithKnownSecrets } from '../../secrets/secrets';
import { topicListsOf, unlistTopicsEdits } from '../listings';
import { changesFromPageEdits, relinkEverywhere, type PageEdit } from '../page-edits';
import { findPersonalData } from '../personal-data';
import { requireNoSecret } from '../sharing';
import { mergeStores, topicsNewTo, type StoreMerge } from './merge-stores';

/** A private topic, or with the index's path all notes of that index. Its texts are masked. */
export interface PrivateEntry {
  readonly path: string;
  readonly title: string;
  /** A few words on why the user may not want to share it. */
  readonly warning: string | undefined;
  /** False if it holds a secret, or can't be searched for one. */
  readonly canBeShared: boolean;
}

const isNote = ({ block, listings }: IndexItem): boolean => listings.length === 0 && block.kind !== 'section';

/** The text of a store's index lines, by the topic that they list. */
function indexTextsOf({ index }: Store): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { link, from, to } of flattenIndexItems(index?.items ?? []).flatMap(({ listings }) => listings)) {
    texts.set(link.path, `${texts.get(link.path) ?? ''}\n${index?.outline.source.slice(from, to) ?? ''}`);
  }
  return texts;
}

/** The entries of `from` that `to` lacks, each with what speaks against sharing it. */
export function privateEntriesOf(snapshot: Snapshot, from: Store, to: Store): PrivateEntry[] {
  const { setup } = snapshot;
  const known = secretsInProject(snapshot);
  const masked = (text: string): string => maskedExcerpt(maskWithKnownSecrets(known, text), 80);
  function entryOf(path: string, title: string, text: string | undefined, type?: string): PrivateEntry {
    const entry = { path, title: masked(title) };
    if (text === undefined) return { ...entry, warning: "can't be read as text", canBeShared: false };
    const [secret] = findSecrets(text, known);
    if (secret) return { ...entry, warning: `holds what looks like ${secret.kind}`, canBeShared: false };
    const personal = findPersonalData(text, setup.machine.home);
    const warnings = [type === 'user' && 'is about you', personal.length > 0 && `names ${formatList(personal)}`];
    return { ...entry, warning: masked(warnings.filter(Boolean).join(' and ')) || undefined, canBeShared: true };
  }

  const indexTexts = indexTextsOf(from);
  const topics = topicsNewTo(setup, from, to).map(({ path, title, type, content }) => {
    const text = content?.utf8 ? `${content.text}\n${indexTexts.get(path) ?? ''}` : undefined;
    return entryOf(path, title, text, type);
  });
  const { index } = from;
  const notes = flattenIndexItems(index?.items ?? [])
    .filter(isNote)
    .flatMap(({ block }) => (index ? textWithoutChildren(index.outline, block).trim() : []));
  const added = notes.filter((text) => !to.index?.outline.source.includes(text));
  if (added.length === 0) return topics;
  const title = `${count(added.length, 'note')} in the index`;
  return [...topics, entryOf(from.indexPath, title, index?.utf8 ? added.join('\n') : undefined)];
}

/** Takes out all notes, or with `withNotes` only those that stand under the line of a topic that isn't shared. */
function notesRemovalEdits(store: Store, unlisted: ReadonlySet<string>, withNotes: boolean): PageEdit[] {
  const page = indexPage(store);
  const { index } = store;
  if (!page || !index) return [];
  const all = flattenIndexItems(index.items);
  const isUnlisted = ({ listings }: IndexItem): boolean => listings.some(({ link }) => unlisted.has(link.path));
  const going = withNotes ? flattenIndexItems(all.filter(isUnlisted).flatMap(({ children }) => children)) : all;
  return [{ page, removed: going.filter(isNote).map(({ block }) => spanOfBlock(index.outline, block, block.ownEnd)) }];
}

/** An index's frontmatter and comments are no entries, so the user can't have picked them. */
const withoutHiddenText = (change: FileChange): FileChange => ({
  ...change,
  after: textContent(`${loadedText(contentAsText(change.after)).text.trim()}\n`),
});

/**
 * The changes that copy the entries at the paths in `shared` into `to`. The index lines of the others aren't copied, and
 * links to them become plain text. `from` stays as it is. Refuses to copy a secret.
 */
export function copyPrivateEntries(
  snapshot: Snapshot,
  from: Store,
  to: Store,
  shared: ReadonlySet<string>,
): StoreMerge {
  const { setup } = snapshot;
  const left = new Set(topicsNewTo(setup, from, to).flatMap(({ path }) => (shared.has(path) ? [] : path)));
  const unlisted = new Set([...from.topics.keys(), ...indexTextsOf(from).keys()].filter((path) => !shared.has(path)));
  const toPlainText: ReferenceRedirector = ({ path = '' }) => (left.has(path) ? TO_PLAIN_TEXT : undefined);
  const edits = [
    ...unlistTopicsEdits(from, topicListsOf(from, unlisted), unlisted),
    ...notesRemovalEdits(from, unlisted, shared.has(from.indexPath)),
    ...relinkEverywhere(snapshot, ({ store, path }) =>
      store === from && !unlisted.has(path) ? toPlainText : undefined,
    ),
  ];
  // These edits are only made in an overlay, from which the merge reads.
  const changes = changesFromPageEdits(setup, edits).map((change) =>
    change.path === setup.machine.disk.realPath(from.indexPath) ? withoutHiddenText(change) : change,
  );
  const source = machineAfterChanges({ ...setup.machine, cache: new Map() }, changes);
  const edited = readStore(source, from.dir);
  const topics = new Map([...edited.topics].filter(([path]) => from.topics.has(path) && !left.has(path)));
  const arriving = [...topics.values()].flatMap(({ path, content }) => (shared.has(path) && content?.text) || []);
  const text = [edited.index?.outline.source ?? '', ...arriving].join('\n');
  requireNoSecret(snapshot, 'share', { title: setup.label(from.dir) }, text);
  return mergeStores(setup, source, { ...edited, topics }, to);
}
