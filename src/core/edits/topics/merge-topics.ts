import { splice, type Splice } from '../../base/text';
import { quoted, quotedTitles } from '../../base/words';
import { allBlocks, parseBlocks } from '../../markdown/blocks';
import { findDefinitions, findLabelledLinks } from '../../markdown/links';
import { LIST_MARKER, spanOfBlock } from '../../markdown/outline';
import { PLAIN, relinkSplices, type Redirect } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { allItems, type IndexItem, type Listing } from '../../model/stores/index-items';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { appendix } from '../appendix';
import type { EntryRef } from '../entry-ref';
import { correction } from '../excerpt';
import { asHook, asLabel, oneLine } from '../index-lines';
import { indexTexts, joinedBlocks, linesWithNotes } from '../index-texts';
import { listingEdit, listsOf, withHooks, type List } from '../listings';
import { pageChanges, partsOf, relinkEverywhere, type PageEdit } from '../page-edits';
import { atLevel, closed, tidy } from '../promoted-text';
import { archiveChanges, linePlaces, removeTopic } from '../prune/archive';
import { requireReadableIndex } from '../prune/take-out';
import { topicToEdit, type TopicPage } from '../topic-file';

/** What would start a heading, a quote or a code fence. */
const BLOCK_MARKER = /^(?:#|>|```|~~~)/;

/** A topic as a section of another, with its description unless its text says that already. */
function asSection({ topic }: TopicPage, body: string): string {
  const [first, ...rest] = parseBlocks(body);
  const description = oneLine(topic.description ?? '');
  const lead = oneLine(body).toLowerCase().includes(description.toLowerCase()) ? '' : asHook(description);
  const hasTitle = first?.kind === 'section' && rest.length === 0 && !lead;
  const hasHeadings = allBlocks(first ? [first, ...rest] : []).some(({ kind }) => kind === 'section');
  const topLevel = hasTitle ? 2 : 3;
  const text = hasHeadings ? atLevel(closed(body), topLevel) : closed(body);
  const parts = hasTitle ? [text] : [`## ${asLabel(topic.title)}`, lead.replace(BLOCK_MARKER, '\\$&'), text];
  return parts.filter(Boolean).join('\n\n');
}

/** Gives the reference links of a text other labels where `taken` has theirs for another destination. */
function withOwnLabels(text: string, taken: Map<string, string>): string {
  const definitions = findDefinitions(text);
  const uses = findLabelledLinks(text, 0, definitions);
  const splices = definitions.flatMap(({ label, target, from, at }): Splice[] => {
    let fresh = label;
    for (let n = 2; (taken.get(fresh.toLowerCase()) ?? target) !== target; n++) fresh = `${label}-${n}`;
    taken.set(fresh.toLowerCase(), target);
    if (fresh === label) return [];
    const start = text.indexOf('[', from) + 1;
    return [
      { from: start, to: start + label.length, text: fresh },
      ...uses.filter((use) => use.at.from === at.from).map((use) => ({ ...use, text: `[${use.label}][${fresh}]` })),
    ];
  });
  return splice(text, splices);
}

/** One listing of a topic, with the item and the list that hold it. */
interface ListingLine {
  readonly list: List;
  readonly item: IndexItem;
  readonly listing: Listing;
}

/** Two letters in a row, which tell words from a mere emoji or number. */
const TWO_LETTERS = /\p{L}{2}/u;

/** What an index line says beside its link: a bold label or other cells before it, and its hook. */
function hookOf({ list: { outline }, item: { block, listings }, listing }: ListingLine): string {
  const before = outline.source.slice(spanOfBlock(outline, block).from, listing.from);
  const lead = listings.length === 1 ? before.replace(LIST_MARKER, '').replace(/^\| */, '').replaceAll('|', '·') : '';
  return asHook(`${TWO_LETTERS.test(lead) ? lead : ''}${listing.hook}`);
}

/**
 * Merges the topics' index lines. One stays, the target's if it has one, and takes the hooks of the others. The notes
 * under the others move into the topic.
 */
function mergedLines(lists: readonly List[], target: TopicPage, merged: ReadonlySet<string>) {
  const lines = lists.flatMap((list) =>
    allItems(list.items).flatMap((item) =>
      item.listings
        .filter(({ link }) => merged.has(link.path))
        .map((listing): ListingLine => ({ list, item, listing })),
    ),
  );
  const stays = lines.find(({ listing }) => listing.link.path === target.path) ?? lines[0];
  const going = lines.filter((line) => line !== stays && line.listing.link.path !== target.path);
  const listings = new Set(going.map(({ listing }) => listing));
  const edits: PageEdit[] = [...new Set(going.map(({ list }) => list))].map((list) =>
    listingEdit(target.store, list, (listing) => listings.has(listing)),
  );
  if (stays) edits.push({ page: stays.list.page, splices: withHooks(stays.item, stays.listing, going.map(hookOf)) });
  const notes = linesWithNotes(target.store, merged)
    .filter((item) => item.listings.every((listing) => listings.has(listing)))
    .flatMap(({ children }) => children);
  const [index] = lists;
  if (index && notes.length > 0) {
    edits.push({ page: index.page, removed: notes.map(({ block }) => spanOfBlock(index.outline, block)) });
  }
  return { stays, edits, notes };
}

/**
 * Merges topics into the first, as sections. Their files go to the archive, and links to them then lead to the first.
 */
export function planMerge(snapshot: Snapshot, refs: readonly EntryRef[]): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const pages = new Map(refs.map((ref) => [ref.path, topicToEdit(snapshot, ref, 'merge')]));
  const [target, ...others] = pages.values();
  if (!target || others.length === 0) throw new Refusal('Select two or more topics to merge.');
  const { store, path, topic } = target;
  if (others.some((other) => other.store !== store)) {
    throw new Refusal('Only topics of one store can be merged. Move them into one first.');
  }
  requireReadableIndex(snapshot, store);

  // A link to what is now the same file becomes plain text.
  const within: Redirect = ({ path: other = '' }) => (pages.has(other) ? PLAIN : undefined);
  const isGone = (other = ''): boolean => other !== path && pages.has(other);
  const own = splice(
    target.source,
    relinkSplices(setup, target, (reference) => (isGone(reference.path) ? PLAIN : undefined)),
  );
  const labels = new Map(findDefinitions(own).map(({ label, target: url }) => [label.toLowerCase(), url]));
  const sections = others.map((page) => {
    const body = page.topic.content?.body ?? '';
    const text = splice(body, relinkSplices(setup, { ...page, source: body, bodyLine: 0 }, within, path));
    return asSection(page, withOwnLabels(tidy(text), labels));
  });

  const merged = new Set(pages.keys());
  const lists = listsOf(store, merged);
  const { stays, edits, notes } = mergedLines(lists, target, merged);
  const [index] = lists;
  const noteTexts = index
    ? indexTexts(index, new Set(), new Set(notes), relinkSplices(setup, index.page, within, path))
    : [];
  const added = [...sections, ...(noteTexts.length > 0 ? [joinedBlocks(noteTexts)] : [])].join('\n\n');
  const text = own + appendix(own, topic.content?.body ?? '', added);
  const relinked = relinkEverywhere(snapshot, (page) => {
    if (pages.has(page.path)) return undefined;
    const isItsLine = (from: number): boolean =>
      page.path === stays?.list.page.path && from === stays.listing.link.from;
    return ({ path: other, from }) => {
      if (!isGone(other)) return undefined;
      return { path, label: isItsLine(from) ? asLabel(topic.title) : undefined };
    };
  });

  const placeOf = linePlaces(lists);
  const removed = others.map((other) => removeTopic(setup, store, other.topic, placeOf(other.path)));
  const names = quotedTitles(others.map((other) => other.topic));
  const plan = validatePlan(snapshot, {
    title: `Merge ${names} into ${quoted(topic)}`,
    summary: `Merged ${names} into ${quoted(topic)}.`,
    changes: [
      ...archiveChanges(
        snapshot,
        removed.map(({ archived }) => archived),
      ),
      { ...correction(snapshot, path, { text: target.source, utf8: true }, text), role: 'destination' },
      ...pageChanges(setup, [...edits, ...relinked]),
      ...removed.map(({ change }) => change),
    ],
    intent: {
      moves: [...others.map((other) => ({ path: other.path })), ...partsOf(edits)],
      newPaths: new Map(others.map((other) => [other.path, path])),
    },
  });
  return { ...plan, path };
}
