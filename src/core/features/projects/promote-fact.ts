// Promoting a fact that several projects have, without losing what only one of them says.
import { count } from '../../base/words';
import { findEntry, type EntryRef } from '../../edits/entry-ref';
import { planPromote, type PromotePlan, type PromoteRequest } from '../../edits/promote/promote';
import { promotionSourceOf } from '../../edits/promote/promotion-source';
import { allBlocks } from '../../markdown/blocks';
import { isEntryBlock, LIST_MARKER, outlineOf, textOfLines, textWithoutChildren } from '../../markdown/outline';
import { textsAgree, tokenizeText, type TokenizedText } from '../../model/alike';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import type { Promotion } from '../../plan/plan';
import { firstParagraphOf } from '../search/items';

/** A heading, a description or an index text with fewer new words than this only names the fact. */
const MIN_NEW_WORDS = 3;

/** What is in backticks, and signs such as `<`, which a comparison of words would miss. */
const LITERAL = /(?<=`)[^`\n]+(?=`)|[\p{Sm}\p{Sc}\p{So}]/gu;

/** A copy of the fact that says more than the promoted text. */
export interface CopyWithExtraText {
  readonly ref: EntryRef;
  readonly title: string;
  /** Missing for the open project's. */
  readonly project: string | undefined;
  readonly extra: string;
}

/** What the user chose when promoting a fact that several projects have. */
export interface PromoteFactRequest extends PromoteRequest {
  readonly text: string;
  /** The fuller copies that the user has seen, and chosen to archive as they were then. */
  readonly givenUp?: readonly CopyWithExtraText[] | undefined;
}

function sentencesAndHeadings(text: string): { sentences: string[]; headings: string[] } {
  const outline = outlineOf(text, 0);
  const blocks = allBlocks(outline.blocks).filter(isEntryBlock);
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  const sentences = blocks
    .filter(({ kind }) => kind !== 'section')
    .flatMap((block) => [
      ...segmenter.segment(textWithoutChildren(outline, block).replace(LIST_MARKER, '').replace(/\s+/g, ' ')),
    ])
    .map(({ segment }) => segment.trim());
  return {
    sentences,
    headings: blocks.filter(({ kind }) => kind === 'section').map((one) => textWithoutChildren(outline, one)),
  };
}

const hasAllOf = (whole: TokenizedText, part: TokenizedText): boolean =>
  [...part.words].every((word) => whole.words.has(word)) &&
  (part.text.match(LITERAL) ?? []).every((literal) => whole.text.includes(literal)) &&
  textsAgree(whole, part);

function labelAdds(label: TokenizedText, known: TokenizedText): boolean {
  const newWords = [...label.words].filter((word) => !known.words.has(word));
  const isNegated = label.negations > 0 && (known.negations === 0 || newWords.length > 0);
  const hasNewValue = [...label.numbers, ...label.tools].some(
    (value) => !known.numbers.includes(value) && !known.tools.includes(value),
  );
  return newWords.length >= MIN_NEW_WORDS || isNegated || hasNewValue;
}

/** What an entry says that `text` doesn't. A topic speaks in its description and its index line too. */
function extraIn(snapshot: Snapshot, ref: EntryRef, text: string): CopyWithExtraText {
  const entry = findEntry(snapshot, ref);
  const body = entry.kind === 'topic' ? (entry.topic?.content?.body ?? '') : '';
  const own = sentencesAndHeadings(entry.kind === 'note' ? textOfLines(entry.index.outline, entry.item.block) : body);
  const labels = entry.kind === 'topic' ? [...own.headings, entry.topic?.description, entry.listing?.indexText] : [];
  const said = sentencesAndHeadings(text).sentences.map(tokenizeText);
  const known = tokenizeText(`${text}\n${entry.title}`);
  const extra = [
    ...own.sentences.filter((sentence) => !said.some((whole) => hasAllOf(whole, tokenizeText(sentence)))),
    ...labels.filter((label) => label && labelAdds(tokenizeText(label), known)),
  ];
  const project = 'store' in entry ? findStoreByFolder(snapshot, entry.store.dir)?.external?.name : undefined;
  return { ref, project, title: entry.title, extra: [...new Set(extra)].join(' ') };
}

/** The copies of a fact that say more than the promoted text. The promoted entry counts as one. */
export const copiesWithExtraText = (
  snapshot: Snapshot,
  { ref, copies = [], text }: PromoteFactRequest,
): CopyWithExtraText[] =>
  [ref, ...copies].map((one) => extraIn(snapshot, one, text)).filter(({ extra }) => extra !== '');

/** Whether the user has agreed to archive this copy, with exactly this extra text. */
export const isApprovedForArchive = (
  { givenUp = [] }: Pick<PromoteFactRequest, 'givenUp'>,
  copy: CopyWithExtraText,
): boolean => givenUp.some(({ ref, extra }) => ref === copy.ref && extra === copy.extra);

/** The first entry's whole text if all the others have it too, and otherwise its first paragraph. */
export function textCommonToCopies(snapshot: Snapshot, ref: EntryRef, copies: readonly EntryRef[]): string {
  const sourceOf = (one: EntryRef) => promotionSourceOf(snapshot, findEntry(snapshot, one));
  const { wordings } = sourceOf(ref);
  const whole = (wordings.find(({ kind }) => kind === 'body') ?? wordings[0])?.text ?? '';
  const lead = firstParagraphOf(whole);
  const rest = whole.replace(lead, '').trim();
  return copies.every((copy) => sourceOf(copy).page.source.replaceAll('\r', '').includes(rest)) ? whole : lead;
}

/** Promotes the fact and archives its copies. One that says more stays in its project, unless the user gave it up. */
export function planPromoteCrossProjectFact(
  snapshot: Snapshot,
  request: PromoteFactRequest,
  earlier: readonly Promotion[],
): PromotePlan {
  const staying = copiesWithExtraText(snapshot, request)
    .filter((copy) => !isApprovedForArchive(request, copy))
    .map(({ ref }) => ref);
  const copies = request.copies?.filter((copy) => !staying.includes(copy)) ?? [];
  const plan = planPromote(snapshot, { ...request, copies, archive: !staying.includes(request.ref) }, earlier);
  const kept = (request.copies?.length ?? 0) - copies.length;
  const remark = `Kept ${count(kept, 'copy that says', 'copies that say')} more.`;
  return kept > 0 ? { ...plan, remarks: [...plan.remarks, remark] } : plan;
}
