import { applySplices, type Splice } from '../../base/text';
import { quotedTitle, quotedTitles } from '../../base/words';
import { allBlocks, parseBlocks } from '../../markdown/blocks';
import { findLinkDefinitions, findReferenceStyleLinks } from '../../markdown/links';
import { LIST_MARKER, spanOfBlock } from '../../markdown/outline';
import { relinkSplices, TO_PLAIN_TEXT, type ReferenceRedirector } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems, type IndexItem, type TopicListing } from '../../model/stores/index-items';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { textToAppend } from '../append-text';
import type { EntryRef } from '../entry-ref';
import { rewriteKeepingTopicAge } from '../excerpt';
import { escapeIndexText, escapeLinkLabel, oneLine } from '../index-lines';
import { indexBlocksToMove, indexLinesWithNotes, joinMarkdownBlocks } from '../index-texts';
import { appendIndexTextSplices, removeListingsEdit, topicListsOf, type TopicList } from '../listings';
import { changesFromPageEdits, partsRemovedBy, relinkEverywhere, type PageEdit } from '../page-edits';
import { closeOpenBlock, shiftHeadingsTo, trimAndNormalizeText } from '../promoted-text';
import { addToArchiveChanges, archiveTopicFile, indexLineOriginFinder } from '../prune/archive';
import { requireReadableIndex } from '../prune/move-to-archive';
import { topicToEdit, type TopicPage } from '../topic-file';

/** What would start a heading, a quote or a code fence. */
const BLOCK_MARKER = /^(?:#|>|```|~~~)/;

/** A topic as a section of another, with its description unless its text says that already. */
function asSection({ topic }: TopicPage, body: string): string {
  const [first, ...rest] = parseBlocks(body);
  const description = oneLine(topic.description ?? '');
  const lead = oneLine(body).toLowerCase().includes(description.toLowerCase()) ? '' : escapeIndexText(description);
  const hasTitle = first?.kind === 'section' && rest.length === 0 && !lead;
  const hasHeadings = allBlocks(first ? [first, ...rest] : []).some(({ kind }) => kind === 'section');
  const topLevel = hasTitle ? 2 : 3;
  const text = hasHeadings ? shiftHeadingsTo(closeOpenBlock(body), topLevel) : closeOpenBlock(body);
  const parts = hasTitle ? [text] : [`## ${escapeLinkLabel(topic.title)}`, lead.replace(BLOCK_MARKER, '\\$&'), text];
  return parts.filter(Boolean).join('\n\n');
}

/** Gives the reference links of a text other labels where `taken` has theirs for another destination. */
function withOwnLabels(text: string, taken: Map<string, string>): string {
  const definitions = findLinkDefinitions(text);
  const uses = findReferenceStyleLinks(text, 0, definitions);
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
  return applySplices(text, splices);
}

/** One listing of a topic, with the item and the list that hold it. */
interface ListingLine {
  readonly list: TopicList;
  readonly item: IndexItem;
  readonly listing: TopicListing;
}

/** Two letters in a row, which tell words from a mere emoji or number. */
const TWO_LETTERS = /\p{L}{2}/u;

/** What an index line says beside its link: a bold label or other cells before it, and its index text. */
function indexTextOf({ list: { outline }, item: { block, listings }, listing }: ListingLine): string {
  const before = outline.source.slice(spanOfBlock(outline, block).from, listing.from);
  const lead = listings.length === 1 ? before.replace(LIST_MARKER, '').replace(/^\| */, '').replaceAll('|', '·') : '';
  return escapeIndexText(`${TWO_LETTERS.test(lead) ? lead : ''}${listing.indexText}`);
}

/**
 * Merges the topics' index lines. One stays, the target's if it has one, and takes the index texts of the others. The notes
 * under the others move into the topic.
 */
function mergedLines(lists: readonly TopicList[], target: TopicPage, merged: ReadonlySet<string>) {
  const lines = lists.flatMap((list) =>
    flattenIndexItems(list.items).flatMap((item) =>
      item.listings
        .filter(({ link }) => merged.has(link.path))
        .map((listing): ListingLine => ({ list, item, listing })),
    ),
  );
  const stays = lines.find(({ listing }) => listing.link.path === target.path) ?? lines[0];
  const going = lines.filter((line) => line !== stays && line.listing.link.path !== target.path);
  const listings = new Set(going.map(({ listing }) => listing));
  const edits: PageEdit[] = [...new Set(going.map(({ list }) => list))].map((list) =>
    removeListingsEdit(target.store, list, (listing) => listings.has(listing)),
  );
  if (stays) {
    edits.push({
      page: stays.list.page,
      splices: appendIndexTextSplices(stays.item, stays.listing, going.map(indexTextOf)),
    });
  }
  const notes = indexLinesWithNotes(target.store, merged)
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
export function planMergeTopics(snapshot: Snapshot, refs: readonly EntryRef[]): Plan & { readonly path: string } {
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
  const within: ReferenceRedirector = ({ path: other = '' }) => (pages.has(other) ? TO_PLAIN_TEXT : undefined);
  const isGone = (other = ''): boolean => other !== path && pages.has(other);
  const own = applySplices(
    target.source,
    relinkSplices(setup, target, (reference) => (isGone(reference.path) ? TO_PLAIN_TEXT : undefined)),
  );
  const labels = new Map(findLinkDefinitions(own).map(({ label, target: url }) => [label.toLowerCase(), url]));
  const sections = others.map((page) => {
    const body = page.topic.content?.body ?? '';
    const text = applySplices(body, relinkSplices(setup, { ...page, source: body, bodyLine: 0 }, within, path));
    return asSection(page, withOwnLabels(trimAndNormalizeText(text), labels));
  });

  const merged = new Set(pages.keys());
  const lists = topicListsOf(store, merged);
  const { stays, edits, notes } = mergedLines(lists, target, merged);
  const [index] = lists;
  const noteTexts = index
    ? indexBlocksToMove(index, new Set(), new Set(notes), relinkSplices(setup, index.page, within, path))
    : [];
  const added = [...sections, ...(noteTexts.length > 0 ? [joinMarkdownBlocks(noteTexts)] : [])].join('\n\n');
  const text = own + textToAppend(own, topic.content?.body ?? '', added);
  const relinked = relinkEverywhere(snapshot, (page) => {
    if (pages.has(page.path)) return undefined;
    const isItsLine = (from: number): boolean =>
      page.path === stays?.list.page.path && from === stays.listing.link.from;
    return ({ path: other, from }) => {
      if (!isGone(other)) return undefined;
      return { path, label: isItsLine(from) ? escapeLinkLabel(topic.title) : undefined };
    };
  });

  const placeOf = indexLineOriginFinder(lists);
  const removed = others.map((other) => archiveTopicFile(setup, store, other.topic, placeOf(other.path)));
  const names = quotedTitles(others.map((other) => other.topic));
  const plan = validatePlan(snapshot, {
    title: `Merge ${names} into ${quotedTitle(topic)}`,
    summary: `Merged ${names} into ${quotedTitle(topic)}.`,
    changes: [
      ...addToArchiveChanges(
        snapshot,
        removed.map(({ archived }) => archived),
      ),
      { ...rewriteKeepingTopicAge(snapshot, path, { text: target.source, utf8: true }, text), role: 'destination' },
      ...changesFromPageEdits(setup, [...edits, ...relinked]),
      ...removed.map(({ change }) => change),
    ],
    intent: {
      moves: [...others.map((other) => ({ path: other.path })), ...partsRemovedBy(edits)],
      newPaths: new Map(others.map((other) => [other.path, path])),
    },
  });
  return { ...plan, path };
}
