// The part of memory that a proposal is about.
import { stableId } from '../../base/ids';
import type { Span } from '../../base/text';
import type { Proposal } from '../../model/proposals';
import type { Store, Topic } from '../../model/stores/store';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';
import { indexItemOf } from '../shared/pruning';
import { findQuote, withSingleSpaces } from './quotes';

/** Where a proposal's quote is. */
export interface Target {
  readonly doc: FileToCheck;
  /** Missing for a `confirm` without a quote. */
  readonly span: Span | undefined;
  /** The topic that it prunes or confirms as a whole. */
  readonly whole: { readonly store: Store; readonly topic: Topic } | undefined;
  /** Changes when the statements that it quotes do, or else that topic. */
  readonly version: string;
}

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;

export const passagesAt = ({ passages }: FileToCheck, span: Span): Passage[] =>
  passages.filter((passage) => overlaps(passage, span));

/** A prune takes a whole topic if it quotes the frontmatter, all of the text, or the link in the index. */
function prunedTopic(doc: FileToCheck, span: Span): Target['whole'] {
  if (doc.kind === 'topic') {
    const statements = doc.passages
      .flatMap(({ block, sentences }) => (block.kind === 'section' ? [] : sentences))
      .filter(({ kind }) => kind !== 'head');
    // A topic that is too long to be parsed has no statements.
    const isAllText = statements.length > 0 && statements.every((statement) => overlaps(statement, span));
    const isInFrontmatter = span.from < (doc.offsets[doc.outline.bodyLine] ?? 0);
    return isInFrontmatter || isAllText ? doc : undefined;
  }
  const passages = passagesAt(doc, span);
  const [listing, ...others] = passages.flatMap((passage) => indexItemOf(doc, passage)?.listings ?? []);
  if (doc.kind !== 'index' || !listing || others.length > 0 || passages.length > 1) return undefined;
  const topic = overlaps(listing.link, span) ? doc.store.topics.get(listing.link.path) : undefined;
  return topic && { store: doc.store, topic };
}

function wholeTopicOf(doc: FileToCheck, action: Proposal['action'], span: Span | undefined): Target['whole'] {
  if (action === 'confirm') return doc.kind === 'topic' ? doc : undefined;
  return action === 'prune' && span ? prunedTopic(doc, span) : undefined;
}

export function targetAt(doc: FileToCheck, action: Proposal['action'], span: Span | undefined): Target {
  const whole = wholeTopicOf(doc, action, span);
  if (whole || !span) {
    const version = stableId(whole?.topic.path ?? '', withSingleSpaces(whole?.topic.content?.body ?? ''));
    return { doc, span, whole, version };
  }
  const statements = passagesAt(doc, span).flatMap(({ sentences }) => sentences.filter((one) => overlaps(one, span)));
  const text = (statements.length > 0 ? statements : [span]).map((one) => textAt(doc, one));
  return { doc, span, whole, version: stableId(doc.path, withSingleSpaces(text.join(' '))) };
}

/** Where a proposal applies now. Gives nothing if its text has changed since it arrived. */
export function findTarget(doc: FileToCheck, { action, quote, version }: Proposal): Target | undefined {
  const spans = quote === '' ? [undefined] : findQuote(doc.source, quote);
  const [target, ...others] = spans.map((span) => targetAt(doc, action, span)).filter((one) => one.version === version);
  return others.length === 0 ? target : undefined;
}
