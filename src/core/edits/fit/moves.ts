// The ways to make room in an index that lose nothing, and what a choice of them does to the store.
import {
  lineEndOf,
  lineOffsets,
  sliceWithSplices,
  withLf,
  type LineRange,
  type Span,
  type Splice,
} from '../../base/text';
import { formatList } from '../../base/words';
import type { Setup } from '../../loading/setup';
import type { Block } from '../../markdown/blocks';
import {
  dedented,
  LIST_MARKER,
  spanOfBlock,
  standaloneText,
  tableCellsOf,
  textWithoutChildren,
  titleOfBlock,
} from '../../markdown/outline';
import { indexPage, topicPage } from '../../model/page';
import { relinkSplices } from '../../model/relink';
import { withoutStatements } from '../../model/removal';
import { isLeadIn, parseStatementTree } from '../../model/statements';
import { flattenIndexItems, type IndexItem } from '../../model/stores/index-items';
import type { Store, StoreIndex, Topic } from '../../model/stores/store';
import type { FilePart } from '../../plan/intent';
import { textFileChange, type FileChange } from '../../plan/plan';
import { textToAppend } from '../append-text';
import { cutAtWord } from '../cut-at-word';
import { ADVISED_INDEX_LINE_LENGTH, formatIndexLine, oneLine, shortenIndexText } from '../index-lines';
import { joinMarkdownBlocks } from '../index-texts';
import { escapeIndexTextForItem } from '../listings';
import { createTopicFile, slugOf, unusedTopicPath } from '../new-topic';
import { renumberFromOne } from '../place-blocks';
import { closeOpenBlock, shiftHeadingsTo, withLinkDefinitions } from '../promoted-text';

/** A topic that is to be made from items of the index. */
export interface PlannedTopic {
  readonly title: string;
  readonly type: string;
}

/** A long index text and the notes under it go into its own topic. */
export interface DetailMove {
  readonly kind: 'detail';
  readonly item: IndexItem;
  readonly topic: Topic;
}

/** One way to make room in an index by moving text into a topic. */
export type FitMove =
  | DetailMove
  /** Items with the same `into` go to that new topic, and one index line takes the place of the first. */
  | { readonly kind: 'extract' | 'gather'; readonly items: readonly IndexItem[]; readonly into: PlannedTopic };

/** What a choice of moves does to the store. */
export interface FitResult {
  /** The new text of the index. */
  readonly index: string;
  /** The text that leaves the index. */
  readonly moved: readonly FilePart[];
  /** The changes to topics, which take longer to work out. */
  readonly topics: () => FileChange[];
}

/** The first 12 to 36 characters of a slug, up to the end of a word. */
const WHOLE_WORDS_OF_SLUG = /^.{12,36}(?=-|$)/;

/** A short file name for a title, since the name takes room in the index line too. */
const shortSlug = (title: string): string => WHOLE_WORDS_OF_SLUG.exec(slugOf(title))?.[0] ?? slugOf(title, 36);

const SHORT_LINE = ADVISED_INDEX_LINE_LENGTH - 20;

/** The splice that shortens an index text. Gives nothing if it would save too little. */
export function indexTextShorteningSplice({ outline }: StoreIndex, item: IndexItem): Splice | undefined {
  const {
    block,
    listings: [listing],
  } = item;
  const text = textWithoutChildren(outline, block);
  if (!listing || (text.length <= ADVISED_INDEX_LINE_LENGTH + 10 && !text.includes('\n'))) return undefined;
  const { from, to } = listing.indexTextAt;
  const hasCell = block.kind === 'row' && outline.source.slice(listing.link.to, from).includes('|');
  const whole = hasCell ? outline.source.slice(from, to) : listing.indexText;
  const indexText = escapeIndexTextForItem(
    item,
    shortenIndexText(whole, Math.max(50, SHORT_LINE - (from - listing.from))),
  );
  const savesRoom = indexText.length + 3 < to - from;
  if (!savesRoom) return undefined;
  return { from, to, text: hasCell ? indexText : indexText && ` — ${indexText}` };
}

/** The dash or colon between an index line's link and its index text. */
const INDEX_TEXT_SEPARATOR = /^(?:[—–:：]|--?\s)\s*/;

/** The `](` of an inline link, or the `[[` of a wiki link. */
const LINK_SYNTAX = /\]\(|\[\[/;

/** A line that starts with text: it is not blank, indented, a heading or a list item. */
const PROSE_LINE = /^(?!\d+[.)] )[^\s#*+-]/;

/** Gives a function that carries out any choice of moves. It is called many times while a choice is searched for. */
export function createFitMoveApplier(
  setup: Setup,
  store: Store,
  index: StoreIndex,
): (moves: readonly FitMove[]) => FitResult {
  const { machine } = setup;
  const { outline } = index;
  const { source } = outline;
  const offsets = lineOffsets(source);
  const page = indexPage(store);
  const structure = parseStatementTree(source, outline.bodyLine);
  const indexTexts = new Map<IndexItem, Splice | undefined>();
  const sections = new Map(
    flattenIndexItems(index.items).flatMap(({ block, children }) => children.map((child) => [child, block])),
  );

  const namesOf = (items: readonly IndexItem[]): string[] =>
    items.flatMap((item) =>
      ['section', 'table'].includes(item.block.kind) && item.children.length > 0
        ? namesOf(item.children.slice(0, 8))
        : (store.topics.get(item.listings[0]?.link.path ?? '')?.title ??
          firstCell(titleOfBlock(outline, item.block), item.block)),
    );

  /** The first few titles, and how many entries follow them. */
  function contentsOf(items: readonly IndexItem[]): string {
    const names = namesOf(items.slice(0, 5)).map((name) => cutAtWord(oneLine(name).replace(/[.:。：]$/, ''), 40));
    const shown = names.filter((_, at) => at === 0 || names.slice(0, at + 1).join(', ').length < 75);
    const rest = Math.max(items.length, names.length) - shown.length;
    return formatList([...shown, ...(rest > 0 ? [`${rest} more`] : [])], 9);
  }

  /** Some lines as they should stand in a file that may lie in another folder. */
  function textFor(path: string, { start, end }: LineRange, from = offsets[start] ?? 0): string {
    const isElsewhere = machine.paths.dirname(path) !== store.dir;
    const splices = page && isElsewhere ? relinkSplices(setup, page, () => undefined, path) : [];
    return withLf(sliceWithSplices(source, { from, to: offsets[end] ?? source.length }, splices)).trimEnd();
  }

  function detailChange({ item, topic }: DetailMove): FileChange[] {
    const own = topicPage(store, topic);
    const cut = indexTexts.get(item);
    const whole = cut && textFor(topic.path, { start: 0, end: item.block.ownEnd }, cut.from);
    const indexText = oneLine(whole ?? '').replace(INDEX_TEXT_SEPARATOR, '');
    const isKnown = oneLine(own?.source ?? '').includes(indexText) || oneLine(cut?.text ?? '').includes(indexText);
    const notes = dedented(
      textFor(topic.path, { start: item.block.ownEnd, end: item.block.end }).replace(/^\s*\n/, ''),
    );
    const parts = [...(isKnown ? [] : [`**From the index:** ${indexText}`]), ...(notes ? [notes] : [])];
    if (!own || parts.length === 0) return [];
    const added = textToAppend(own.source, topic.content?.body ?? '', withLinkDefinitions(parts.join('\n\n'), source));
    const change = textFileChange(setup, topic.path, 'destination', topic.content, own.source + added);
    return [{ ...change, keepsAge: true }];
  }

  /**
   * The lead-ins and parent items that give a block its meaning, except those that move with it or that link to a file.
   */
  function leadsOf({ start }: Block, going: ReadonlySet<number>): string[] {
    const { parents = [] } = structure.statements.find(({ from }) => from >= (offsets[start] ?? 0)) ?? {};
    return parents
      .filter((one) => ['lead-in', 'item'].includes(one.kind) && one.start < start && !going.has(one.start))
      .map(({ spans }) => oneLine(source.slice(spans[0]?.from ?? 0, spans.at(-1)?.to ?? 0)))
      .filter((text) => text && !LINK_SYNTAX.test(text));
  }

  /** The body of a new topic. Items keep their lead-ins, and also their headings if they come from several sections. */
  function bodyOf(items: readonly IndexItem[]): string {
    const around = items.map((item) => sections.get(item));
    const going = new Set(items.map(({ block }) => block.start));
    const runs: { leads: string[]; texts: string[] }[] = [];
    for (const [at, { block }] of items.entries()) {
      const section = around[at];
      if (section?.kind === 'section' && new Set(around).size > 1 && section !== around[at - 1]) {
        runs.push({ leads: [], texts: [shiftHeadingsTo(textWithoutChildren(outline, section), 2)] });
      }
      const leads = leadsOf(block, going);
      if (runs.at(-1)?.leads.join() !== leads.join()) runs.push({ leads, texts: [] });
      const text = standaloneText(outline, block);
      runs.at(-1)?.texts.push(block.kind === 'section' ? shiftHeadingsTo(closeOpenBlock(text), 2) : text);
    }
    const texts = runs.map((run) => underLeads(run.leads, renumberFromOne(joinMarkdownBlocks(run.texts))));
    return withLinkDefinitions(joinMarkdownBlocks(texts), source);
  }

  /** The description of the topic that is made from some items. */
  function descriptionOf(items: readonly IndexItem[]): string {
    const [first] = items;
    if (!first) return contentsOf(items);
    const { block, children, listings } = first;
    const isAlone = items.length === 1;
    // An item that only introduces others is described by those.
    const isIntroduction = isAlone && block.kind === 'item' && isLeadIn(textWithoutChildren(outline, block));
    if (isIntroduction && children.length > 0) return contentsOf(children);
    const startsWithProse = isAlone
      ? !['section', 'table', 'row'].includes(block.kind)
      : block.kind === 'paragraph' && listings.length === 0;
    return startsWithProse ? textAfterBoldLead(textWithoutChildren(outline, block), block) : contentsOf(items);
  }

  /** Puts an index line in the place of `first`. `rest` are the blocks that leave with it. */
  function lineInPlaceOf(first: IndexItem, rest: readonly Block[], line: string): Splice {
    const { kind, start, end } = first.block;
    const from = offsets[start] ?? 0;
    const to = from + source.slice(from, offsets[end]).trimEnd().length;
    const firstLine = outline.lines[start] ?? '';
    if (kind === 'row') return { from, to, text: asRow(first, tableCellsOf(firstLine).length, line.slice(2)) };
    const marker = (kind === 'item' && LIST_MARKER.exec(firstLine)?.[0]) || '- ';
    // Text that follows directly would become part of the new list item.
    const needsBlankLine = PROSE_LINE.test(outline.lines[end] ?? '') && !rest.some((block) => block.start === end);
    return { from, to, text: marker.replace(/\n$/, ' ') + line.slice(2) + (needsBlankLine ? lineEndOf(source) : '') };
  }
  return (moves) => {
    const groups = new Map<PlannedTopic, IndexItem[]>();
    for (const move of moves) {
      if (move.kind !== 'detail') groups.set(move.into, [...(groups.get(move.into) ?? []), ...move.items]);
    }
    const gone = new Set(flattenIndexItems([...groups.values()].flat()));
    const details = moves.filter((move) => move.kind === 'detail').filter(({ item }) => !gone.has(item));
    const removed: Span[] = [];
    const splices: Splice[] = [];
    for (const { item } of details) {
      if (!indexTexts.has(item)) indexTexts.set(item, indexTextShorteningSplice(index, item));
      const indexTextSplice = indexTexts.get(item);
      if (indexTextSplice) splices.push(indexTextSplice);
      if (item.children.length > 0) {
        removed.push(spanOfBlock(outline, { start: item.block.ownEnd, end: item.block.end }));
      }
    }

    const taken = new Set<string>();
    const made = [...groups].map(([{ title, type }, unsorted]) => {
      const items = unsorted.toSorted((a, b) => a.block.start - b.block.start);
      const path = unusedTopicPath(setup, store, shortSlug(title), taken);
      const [first] = items;
      const rest = items.slice(1).map(({ block }) => block);
      const description = descriptionOf(items);
      const line = formatIndexLine(title, machine.paths.basename(path), description, 100);
      if (first) splices.push(lineInPlaceOf(first, rest, line));
      for (const block of rest) removed.push(spanOfBlock(outline, block));
      return () => createTopicFile(setup, store, path, { title, type, description, body: bodyOf(items) }).change;
    });

    return {
      index: withoutStatements(structure, removed, splices),
      moved: [...removed, ...splices].map(({ from, to }) => ({ path: store.indexPath, span: { from, to } })),
      topics: () => [...details.flatMap(detailChange), ...made.map((make) => make())],
    };
  };
}

/** Puts text under its lead-ins. A list is nested in them, so that later items don't come to stand under them too. */
function underLeads(leads: readonly string[], text: string): string {
  if (!LIST_MARKER.test(text)) return [...leads, text].join('\n\n');
  return leads.reduceRight((inner, lead) => `- ${lead}\n${inner.replace(/^(?=.)/gm, '  ')}`, text);
}

const firstCell = (title: string, { kind }: Block): string =>
  kind === 'row' ? (title.split(' · ', 1)[0] ?? '') : title;

/** An index line as a row with this many cells: its link in the first, and its index text in the last. */
function asRow(item: IndexItem, cells: number, line: string): string {
  const end = line.indexOf('.md)') + '.md)'.length;
  const [link, indexText] = [line.slice(0, end), line.slice(end)].map((text) => escapeIndexTextForItem(item, text));
  if (cells < 2) return `| ${link ?? ''} ${indexText ?? ''} |`;
  return `| ${[link, ...Array<string>(cells - 2).fill(''), indexText?.replace(/^— /, '')].join(' | ')} |`;
}

/** The `- `, `1. ` or `> ` that a block starts with. */
const ITEM_OR_QUOTE_MARKER = /^\s*(?:[-*+>]|\d+[.)])\s+/;

/** Bold words at the start of a note, with any emoji before them and the punctuation after them: `**Deploys:** `. */
const BOLD_LEAD = /^[^\p{L}\p{N}*_]{0,8}(\*\*|__)[^]+?\1[\s—–:：.,-]*/u;

/** What a note says after its bold lead, which is its title. */
function textAfterBoldLead(text: string, block: Block): string {
  if (block.kind === 'code') return 'A block of code';
  const words = text.replace(ITEM_OR_QUOTE_MARKER, '');
  return shortenIndexText(words.replace(BOLD_LEAD, '') || words, 100);
}
