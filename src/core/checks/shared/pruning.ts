// What "prune" means for a place in a file: the least that can go and leave the rest making sense.
import { cached } from '../../base/cache';
import type { Span } from '../../base/text';
import { estimateTokens } from '../../base/words';
import { blockRef } from '../../edits/entry-ref';
import { excerptOf } from '../../edits/excerpt';
import { withoutListings } from '../../edits/listings';
import { codeSpans } from '../../markdown/links';
import { LIST_MARKER } from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import type { Statement } from '../../model/statements';
import { topicStartCost } from '../../model/stores/cost';
import { allItems, HOOK_DASH, type IndexItem, type Listing } from '../../model/stores/index-items';
import type { Store, Topic } from '../../model/stores/store';
import { excerpted } from '../../secrets/secrets';
import { textAt, type Doc, type Passage } from '../claims/documents';
import type { CheckInput } from './check';
import { pruneFix, type Fix } from './report';

export const pruneTopic = (store: Store, topic: Topic, title = 'Prune the topic'): Fix =>
  pruneFix(title, [{ kind: 'topic', path: topic.path, storeDir: store.dir }], {
    text: `the topic "${excerpted(topic.title, 80)}"`,
    tokens: topicStartCost(store, topic) || estimateTokens(topic.content?.text ?? ''),
    atStart: topicStartCost(store, topic) > 0,
  });

const itemsByBlock = cached(
  (items: readonly IndexItem[]) => new Map(allItems(items).map((item) => [item.block, item])),
);

export function itemOf(doc: Doc, { block }: Pick<Passage, 'block'>): IndexItem | undefined {
  const items = doc.kind === 'index' ? doc.store.index?.items : undefined;
  return items && itemsByBlock(items).get(block);
}

export interface Pruning {
  readonly fix: Fix;
  /** What it takes of the file. Missing where it takes a whole topic. */
  readonly span: Span | undefined;
}

/** One statement of a passage, and the words in it that a finding is about. */
export interface Subject {
  readonly statement: Statement;
  readonly span: Span;
}

/** A line of code that another continues, or that continues another, can't go alone. */
function isContinued(doc: Doc, { sentences }: Passage, line: Statement): boolean {
  const above = sentences[sentences.indexOf(line) - 1];
  return [line, above?.kind === 'code' ? above : line].some((one) =>
    /(?:[\\{([,:|&]|\bdo|\bthen)$/.test(textAt(doc, one)),
  );
}

/** What a statement takes of a hook: itself and the space after it, or at the hook's end what stands before it. */
function partOfHook({ source }: Doc, { hookAt }: Listing, { from, to }: Span): Span {
  const start = hookAt.from + (HOOK_DASH.exec(source.slice(hookAt.from, hookAt.to))?.[0].length ?? 0);
  if (to < hookAt.to) {
    return { from: Math.max(start, from), to: hookAt.to - source.slice(to, hookAt.to).trimStart().length };
  }
  return {
    from: from <= start ? hookAt.from : hookAt.from + source.slice(hookAt.from, from).trimEnd().length,
    to: hookAt.to,
  };
}

/** Names in backticks with commas between them, up to the end of their clause. */
const LIST_OF_NAMES = /`[^`\n]{1,200}`(?:(?:,|,? and|,? or)\s{1,9}`[^`\n]{1,200}`){1,50}(?=[.;)]|$)/g;

/** Takes some names out of a sentence that lists them among others, as in "Key files: `a`, `b`, `c`". */
export function pruneFromList(doc: Doc, sentence: Span, names: readonly Span[], whole: Fix): Fix | undefined {
  const lists = [...textAt(doc, sentence).matchAll(LIST_OF_NAMES)].map(({ index, 0: list }) => {
    const start = sentence.from + index;
    return codeSpans(list).map(({ from, to }) => ({ from: start + from, to: start + to }));
  });
  const goes = (member: Span): boolean => names.some(({ from, to }) => member.from < from && to < member.to);
  const cuts = lists.flatMap((members) => withoutListings(members, goes));
  if (cuts.length !== names.length) return undefined;
  const text = names.map((name) => textAt(doc, name)).join(', ');
  const excerpts = cuts.map((cut) => ({ ...excerptOf(doc.path, doc.source, cut), isPartOfLine: true }));
  return {
    title: `Prune ${names.length > 1 ? 'them' : 'it'} from the list`,
    removes: {
      text: `"${plainText(text, 200)}"`,
      tokens: estimateTokens(text),
      atStart: whole.removes?.atStart ?? false,
    },
    action: { kind: 'prune', refs: [], excerpts },
  };
}

const TITLES: Partial<Record<Statement['kind'], string>> = { row: 'Prune the row', code: 'Prune the line' };

/** Prunes one statement of a passage, or without a `subject` all of its own text. Gives nothing where that can't go. */
export function pruning({ snapshot }: CheckInput, doc: Doc, passage: Passage, subject?: Subject): Pruning | undefined {
  const { sentences } = passage;
  const statement = subject?.statement;
  const block = passage.block.children[sentences.findIndex((one) => one === statement && one.kind === 'row') - 1];
  const own = passage.block.kind === 'table' && block ? block : passage.block;
  if (!doc.editable || own.kind === 'section') return undefined;
  const atStart =
    doc.kind === 'instruction'
      ? snapshot.startup.includes(doc.file)
      : doc.kind === 'index' && own.start < (doc.store.index?.cut.line ?? Infinity);
  const removes = (span: Span): Fix['removes'] => ({
    text: `"${plainText(textAt(doc, span).replace(LIST_MARKER, '').replace(HOOK_DASH, ''), 200)}"`,
    tokens: estimateTokens(textAt(doc, span)),
    atStart,
  });
  const part = (title: string, span: Span, isPartOfLine = false): Pruning => {
    const excerpts = [{ ...excerptOf(doc.path, doc.source, span), isPartOfLine }];
    return { span, fix: { title, removes: removes(span), action: { kind: 'prune', refs: [], excerpts } } };
  };

  const listings = itemOf(doc, { block: own })?.listings ?? [];
  const hooked = listings.find(
    ({ hookAt }) => subject && hookAt.from <= subject.span.from && subject.span.to <= hookAt.to,
  );
  if (hooked && statement) return part('Prune it from the index line', partOfHook(doc, hooked, statement), true);
  if (listings.length > 0) {
    const topic = doc.kind === 'index' && listings.length === 1 && doc.store.topics.get(listings[0]?.link.path ?? '');
    return topic ? { fix: pruneTopic(doc.store, topic), span: undefined } : undefined;
  }

  const isAllOfIt = !subject || (sentences.length === 1 && own.kind !== 'table');
  const span = isAllOfIt ? passage : subject.statement;
  const isAllOfTopic = doc.passages.every(({ block: { kind }, sentences: all }) => {
    return (
      kind === 'section' || all.every((one) => one.kind === 'head' || (span.from <= one.from && one.to <= span.to))
    );
  });
  if (doc.kind === 'topic' && isAllOfTopic) return { fix: pruneTopic(doc.store, doc.topic), span: undefined };
  if (isAllOfIt) {
    const title =
      own.ownEnd - own.start === 1 ? 'Prune the line' : `Prune the ${own.kind === 'code' ? 'code block' : own.kind}`;
    const whole = { from: passage.from, to: passage.to };
    if (doc.kind === 'topic') return part(title, whole);
    return { span: whole, fix: pruneFix(title, [blockRef(doc.path, doc.outline, own)], removes(whole)) };
  }

  const { kind, from, labelEnd, to } = subject.statement;
  // Nothing tells which lines of HTML belong together.
  if (kind !== 'sentence' && kind !== 'row' && (kind !== 'code' || isContinued(doc, passage, subject.statement))) {
    return undefined;
  }
  // A label speaks for the sentences after this one too, unless the finding is about the label.
  return part(TITLES[kind] ?? 'Prune the sentence', { from: subject.span.from < labelEnd ? from : labelEnd, to });
}
