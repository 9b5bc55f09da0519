// What "prune" means for a place in a file: the least that can go and leave the rest making sense.
import { cached } from '../../base/cache';
import type { Span } from '../../base/text';
import { estimateTokens } from '../../base/words';
import { blockEntryRef } from '../../edits/entry-ref';
import { excerptOf } from '../../edits/excerpt';
import { listingRemovalSplices } from '../../edits/listings';
import type { Block } from '../../markdown/blocks';
import { codeSpans } from '../../markdown/links';
import { LIST_MARKER } from '../../markdown/outline';
import { markdownToPlainText } from '../../markdown/render';
import type { Statement } from '../../model/statements';
import { topicStartupTokens } from '../../model/stores/cost';
import {
  flattenIndexItems,
  INDEX_TEXT_SEPARATOR,
  type IndexItem,
  type TopicListing,
} from '../../model/stores/index-items';
import type { Store, Topic } from '../../model/stores/store';
import { maskedExcerpt } from '../../secrets/secrets';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';
import type { CheckInput } from './check';
import { pruneFix, type Fix } from './report';

/** Moves a topic and its index line to the archive. */
export const pruneTopic = (store: Store, topic: Topic, title = 'Prune the topic'): Fix =>
  pruneFix(title, [{ kind: 'topic', path: topic.path, storeDir: store.dir }], {
    text: `the topic "${maskedExcerpt(topic.title, 80)}"`,
    tokens: topicStartupTokens(store, topic) || estimateTokens(topic.content?.text ?? ''),
    atStart: topicStartupTokens(store, topic) > 0,
  });

const itemsByBlock = cached(
  (items: readonly IndexItem[]) => new Map(flattenIndexItems(items).map((item) => [item.block, item])),
);

/** The item of an index that a passage is. Gives nothing in any other file. */
export function indexItemOf(doc: FileToCheck, { block }: Pick<Passage, 'block'>): IndexItem | undefined {
  const items = doc.kind === 'index' ? doc.store.index?.items : undefined;
  return items && itemsByBlock(items).get(block);
}

/** A fix that prunes, and how much it takes. */
export interface Pruning {
  readonly fix: Fix;
  /** What it takes of the file. Missing where it takes a whole topic. */
  readonly span: Span | undefined;
}

/** One statement of a passage, and the words in it that a finding is about. */
export interface PruneTarget {
  readonly statement: Statement;
  readonly span: Span;
}

/** The end of a line of code that the next line continues, such as a backslash, an open bracket or `then`. */
const CONTINUES = /(?:[\\{([,:|&]|\bdo|\bthen)$/;

/** A line of code that another continues, or that continues another, can't go alone. */
function isContinued(doc: FileToCheck, { sentences }: Passage, line: Statement): boolean {
  const above = sentences[sentences.indexOf(line) - 1];
  return [line, above?.kind === 'code' ? above : line].some((one) => CONTINUES.test(textAt(doc, one)));
}

/**
 * What goes with a statement in an index line's summary: the space after it, or if it is the last, the space before it.
 */
function partOfSummary({ source }: FileToCheck, { indexTextAt }: TopicListing, { from, to }: Span): Span {
  const start =
    indexTextAt.from + (INDEX_TEXT_SEPARATOR.exec(source.slice(indexTextAt.from, indexTextAt.to))?.[0].length ?? 0);
  if (to < indexTextAt.to) {
    return { from: Math.max(start, from), to: indexTextAt.to - source.slice(to, indexTextAt.to).trimStart().length };
  }
  return {
    from: from <= start ? indexTextAt.from : indexTextAt.from + source.slice(indexTextAt.from, from).trimEnd().length,
    to: indexTextAt.to,
  };
}

/** Names in backticks with commas between them, up to the end of their clause. */
const LIST_OF_NAMES = /`[^`\n]{1,200}`(?:(?:,|,? and|,? or)\s{1,9}`[^`\n]{1,200}`){1,50}(?=[.;)]|$)/g;

/** The names of each list in a sentence, with their backticks. */
const listsIn = (doc: FileToCheck, sentence: Span): Span[][] =>
  [...textAt(doc, sentence).matchAll(LIST_OF_NAMES)].map(({ index, 0: list }) => {
    const start = sentence.from + index;
    return codeSpans(list).map(({ from, to }) => ({ from: start + from, to: start + to }));
  });

const holds = (member: Span, name: Span): boolean => member.from < name.from && name.to < member.to;

/** The words before a list that need all of its names, as in "both `a` and `b`". */
const NEEDS_ALL = /\b(?:both|either|between) $/i;

/** The "and" or "or" before the last name of a list, with the comma before it. */
const CONJUNCTION = /^,? (?:and|or)\s/;

/**
 * The spans that take some names out of a list. Where two or more stay, so does the "and" or "or" before the last. Gives
 * none if that can't be done by only taking text away.
 */
function cutsInList(doc: FileToCheck, members: readonly Span[], goes: (member: Span) => boolean): Span[] {
  const [first] = members;
  const [beforeLast, last] = members.slice(-2);
  if (!first || !beforeLast || !last) return [];
  if (NEEDS_ALL.test(doc.source.slice(Math.max(0, first.from - 10), first.from))) return [];
  const staying = members.filter((member) => !goes(member));
  const joint = doc.source.slice(beforeLast.to, last.from);
  if (staying.length < 2 || !CONJUNCTION.test(joint)) return listingRemovalSplices(members, goes);
  if (goes(last)) return [];
  const cuts = listingRemovalSplices(members.slice(0, -1), goes);
  // Two names need no comma before their "and".
  const losesComma = staying.length === 2 && joint.startsWith(',');
  return cuts.map((cut) => (losesComma && cut.to === beforeLast.to ? { ...cut, to: cut.to + 1 } : cut));
}

/** Takes some names out of a sentence that lists them among others, as in "Key files: `a`, `b`, `c`". */
export function pruneFromList(doc: FileToCheck, sentence: Span, names: readonly Span[], whole: Fix): Fix | undefined {
  const goes = (member: Span): boolean => names.some((name) => holds(member, name));
  const cuts = listsIn(doc, sentence).flatMap((members) => cutsInList(doc, members, goes));
  if (cuts.length !== names.length) return undefined;
  const text = names.map((name) => textAt(doc, name)).join(', ');
  const excerpts = cuts.map((cut) => ({ ...excerptOf(doc.path, doc.source, cut), isPartOfLine: true }));
  return {
    title: `Prune ${names.length > 1 ? 'them' : 'it'} from the list`,
    removes: {
      text: `"${markdownToPlainText(text, 200)}"`,
      tokens: estimateTokens(text),
      atStart: whole.removes?.atStart ?? false,
    },
    action: { kind: 'prune', refs: [], excerpts },
  };
}

/** Whether a name is one of several that a sentence lists. */
export const isInList = (doc: FileToCheck, sentence: Span, name: Span): boolean =>
  listsIn(doc, sentence).some((members) => members.some((member) => holds(member, name)));

/** The block that a statement would be pruned from. In a table, that is its row. */
function blockAround({ block, sentences }: Passage, statement: Statement | undefined): Block {
  if (block.kind !== 'table' || statement?.kind !== 'row') return block;
  // The first statement of a table is its head, which is not one of its children.
  return block.children[sentences.indexOf(statement) - 1] ?? block;
}

function loadsAtStart({ snapshot }: Pick<CheckInput, 'snapshot'>, doc: FileToCheck, block: Block): boolean {
  if (doc.kind === 'instruction') return snapshot.startup.includes(doc.file);
  return doc.kind === 'index' && doc.store.loading !== 'none' && block.start < (doc.store.index?.cut.line ?? Infinity);
}

/** Whether only headings and the heads of tables would be left of a file without this span. */
function isAllContent({ passages }: FileToCheck, span: Span): boolean {
  const goes = ({ kind, from, to }: Statement): boolean => kind === 'head' || (span.from <= from && to <= span.to);
  return passages.every(({ block, sentences }) => block.kind === 'section' || sentences.every(goes));
}

function titleForBlock({ kind, start, ownEnd }: Block): string {
  if (ownEnd - start === 1) return 'Prune the line';
  return `Prune the ${kind === 'code' ? 'code block' : kind}`;
}

/**
 * Gives nothing for a statement that can't go alone. Nothing tells which lines of HTML belong together, for example.
 */
function titleForStatement(doc: FileToCheck, passage: Passage, statement: Statement): string | undefined {
  if (statement.kind === 'sentence') return 'Prune the sentence';
  if (statement.kind === 'row') return 'Prune the row';
  return statement.kind === 'code' && !isContinued(doc, passage, statement) ? 'Prune the line' : undefined;
}

/** An index line goes with its topic. One that lists several topics can't go as a whole. */
function pruningOfIndexLine(doc: FileToCheck, listings: readonly TopicListing[]): Pruning | undefined {
  if (doc.kind !== 'index' || listings.length !== 1) return undefined;
  const topic = doc.store.topics.get(listings[0]?.link.path ?? '');
  return topic && { fix: pruneTopic(doc.store, topic), span: undefined };
}

/** Prunes one statement of a passage, or without a `target` all of its own text. Gives nothing where that can't go. */
export function pruningFor(
  input: Pick<CheckInput, 'snapshot'>,
  doc: FileToCheck,
  passage: Passage,
  target?: PruneTarget,
): Pruning | undefined {
  const block = blockAround(passage, target?.statement);
  if (!doc.editable || block.kind === 'section') return undefined;
  const removes = (span: Span): Fix['removes'] => ({
    text: `"${markdownToPlainText(textAt(doc, span).replace(LIST_MARKER, '').replace(INDEX_TEXT_SEPARATOR, ''), 200)}"`,
    tokens: estimateTokens(textAt(doc, span)),
    atStart: loadsAtStart(input, doc, block),
  });
  const pruneSpan = (title: string, span: Span, isPartOfLine = false): Pruning => {
    const excerpts = [{ ...excerptOf(doc.path, doc.source, span), isPartOfLine }];
    return { span, fix: { title, removes: removes(span), action: { kind: 'prune', refs: [], excerpts } } };
  };

  const listings = indexItemOf(doc, { block })?.listings ?? [];
  if (target) {
    const { span, statement } = target;
    const listing = listings.find(({ indexTextAt }) => indexTextAt.from <= span.from && span.to <= indexTextAt.to);
    if (listing) return pruneSpan('Prune it from the index line', partOfSummary(doc, listing, statement), true);
  }
  if (listings.length > 0) return pruningOfIndexLine(doc, listings);

  const takesBlock = !target || (passage.sentences.length === 1 && block.kind !== 'table');
  if (doc.kind === 'topic' && isAllContent(doc, takesBlock ? passage : target.statement)) {
    return { fix: pruneTopic(doc.store, doc.topic), span: undefined };
  }
  if (takesBlock) {
    const title = titleForBlock(block);
    const span = { from: passage.from, to: passage.to };
    if (doc.kind === 'topic' || doc.kind === 'definition') return pruneSpan(title, span);
    return { span, fix: pruneFix(title, [blockEntryRef(doc.path, doc.outline, block)], removes(span)) };
  }

  const title = titleForStatement(doc, passage, target.statement);
  if (title === undefined) return undefined;
  // A label speaks for the sentences after this one too, so it stays unless the finding is about the label.
  const { from, labelEnd, to } = target.statement;
  return pruneSpan(title, { from: target.span.from < labelEnd ? from : labelEnd, to });
}
