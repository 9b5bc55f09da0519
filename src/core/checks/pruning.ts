// What "prune" means for a place in a file: the least that can go and leave the rest making sense.
import { textAt, type Doc, type Statement } from '../claims/documents';
import { blockRef } from '../edits/entry-ref';
import { excerptOf } from '../edits/excerpt';
import type { Block } from '../markdown/blocks';
import type { Span } from '../markdown/links';
import { LIST_MARKER, textOf } from '../markdown/outline';
import { plainText } from '../markdown/render';
import { memo } from '../memo';
import { excerpted } from '../secrets/secrets';
import { topicStartCost } from '../stores/cost';
import { allItems, type IndexItem } from '../stores/index-items';
import type { Store, Topic } from '../stores/store';
import { estimateTokens } from '../words';
import { pruneFix, type Fix, type Material } from './finding';

export const pruneTopic = (store: Store, topic: Topic, title = 'Prune the topic'): Fix =>
  pruneFix(title, [{ kind: 'topic', path: topic.path, storeDir: store.dir }], {
    text: `the topic "${excerpted(topic.title, 80)}"`,
    tokens: topicStartCost(store, topic) || estimateTokens(topic.content?.text ?? ''),
    atStart: topicStartCost(store, topic) > 0,
  });

const itemsByBlock = memo<Map<Block, IndexItem>>();

export function itemOf(doc: Doc, { block }: Statement): IndexItem | undefined {
  const items = doc.kind === 'index' ? doc.store.index?.items : undefined;
  return items && itemsByBlock(items, [], () => new Map(allItems(items).map((item) => [item.block, item]))).get(block);
}

export interface Pruning {
  readonly fix: Fix;
  /** What it takes of the file. Missing where it takes a whole topic. */
  readonly span: Span | undefined;
}

const isBalanced = (text: string): boolean =>
  ['**', '`', '~~'].every((mark) => text.split(mark).length % 2 === 1) &&
  ['()', '[]', '「」', '（）', '“”'].every(
    ([open = '', close = '']) => text.split(open).length === text.split(close).length,
  );

/** A label or a checkbox belongs to the whole item, and "It…" needs the sentence before it. */
const isNeeded = (sentence: string, next: string): boolean =>
  /^(?:\[[ xX]\]|\*\*[^*]+(?::\*\*|\*\*:))/.test(sentence) || /^(?:Its?|They|This|That|These|Both)\b/.test(next);

/** Prunes one sentence, row or line of a statement, or else all of it. Gives nothing where no such part can go. */
export function pruning({ snapshot }: Material, doc: Doc, statement: Statement, sentence?: Span): Pruning | undefined {
  const { block, sentences } = statement;
  const listings = itemOf(doc, statement)?.listings ?? [];
  if (!doc.editable || block.kind === 'section') return undefined;
  if (listings.length > 0) {
    const topic =
      doc.kind === 'index' && listings.length === 1 ? doc.store.topics.get(listings[0]?.link.path ?? '') : undefined;
    return topic && 'store' in doc ? { fix: pruneTopic(doc.store, topic), span: undefined } : undefined;
  }
  const atStart =
    doc.kind === 'instruction'
      ? snapshot.startup.includes(doc.file)
      : doc.kind === 'index' && block.start < (doc.store.index?.cut.line ?? Infinity);
  const removes = (text: string): Fix['removes'] => ({
    text: `"${plainText(text.replace(LIST_MARKER, ''), 200)}"`,
    tokens: estimateTokens(text),
    atStart,
  });
  const part = (title: string, span: Span): Pruning => ({
    span,
    fix: {
      title,
      removes: removes(textAt(doc, span)),
      action: { kind: 'prune', refs: [], excerpts: [excerptOf(doc.path, doc.source, span)] },
    },
  });

  const at = sentence ? sentences.indexOf(sentence) : -1;
  if (sentence && block.kind === 'table' && sentences.length > 3) {
    return at < 2 ? undefined : part('Prune the row', sentence);
  }
  const isFenced = /^\s*(?:```|~~~)/.test(textAt(doc, statement));
  // Nothing tells which of its lines belong together.
  if (sentence && ['quote', 'html'].includes(block.kind) && (sentences.length > 1 || block.end - block.start > 1)) {
    return undefined;
  }
  if (sentence && block.kind === 'code' && sentences.length > (isFenced ? 3 : 1)) {
    const isContinued = [sentence, sentences[at - 1] ?? sentence].some((line) =>
      /(?:[\\{([,:|&]|\bdo|\bthen)$/.test(textAt(doc, line)),
    );
    return isContinued || /^\s*(?:```|~~~)/.test(textAt(doc, sentence)) ? undefined : part('Prune the line', sentence);
  }
  const isProse = block.kind === 'item' || block.kind === 'paragraph';
  const next = sentences[at + 1];
  const isFree =
    sentence && isBalanced(textAt(doc, sentence)) && !(next && isNeeded(textAt(doc, sentence), textAt(doc, next)));
  if (isFree && isProse && sentences.length > 1) {
    return part(
      'Prune the sentence',
      next ? { from: sentence.from, to: next.from } : { from: sentences[at - 1]?.to ?? 0, to: sentence.to },
    );
  }

  const span = {
    from: statement.from,
    to: statement.from + doc.source.slice(statement.from, doc.offsets[block.end]).trimEnd().length,
  };
  const title =
    block.end - block.start === 1 ? 'Prune the line' : `Prune the ${block.kind === 'code' ? 'code block' : block.kind}`;
  if (doc.kind !== 'topic') {
    return {
      span,
      fix: pruneFix(title, [blockRef(doc.path, doc.outline, block)], removes(textOf(doc.outline, block))),
    };
  }
  const isAll = doc.statements.every(
    (other) => other.block.kind === 'section' || (other.from >= span.from && other.to <= span.to),
  );
  return isAll ? { fix: pruneTopic(doc.store, doc.topic), span: undefined } : part(title, span);
}
