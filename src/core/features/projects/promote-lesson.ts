// Promoting a fact that several projects have, without losing what only one of them says.
import { count } from '../../base/words';
import { findEntry, type EntryRef } from '../../edits/entry-ref';
import { promotable } from '../../edits/promote/promotable';
import { planPromote, type PromotePlan, type PromoteRequest } from '../../edits/promote/promote';
import { allBlocks } from '../../markdown/blocks';
import { isEntry, LIST_MARKER, outlineOf, ownText, textOf } from '../../markdown/outline';
import { agree, wordsOf, type Words } from '../../model/alike';
import { storeIn, type Snapshot } from '../../model/snapshot';
import type { Promotion } from '../../plan/plan';
import { leadOf } from '../search/items';

/** A heading, a description or a hook with fewer new words than this only names the fact. */
const MIN_NEW_WORDS = 3;

/** What is in backticks, and signs such as `<`, which a comparison of words would miss. */
const LITERAL = /(?<=`)[^`\n]+(?=`)|[\p{Sm}\p{Sc}\p{So}]/gu;

/** A copy of the fact that says more than the promoted text. */
export interface FullerCopy {
  readonly ref: EntryRef;
  readonly title: string;
  /** Missing for the open project's. */
  readonly project: string | undefined;
  readonly extra: string;
}

/** What the user chose when promoting a fact that several projects have. */
export interface LessonRequest extends PromoteRequest {
  readonly text: string;
  /** The fuller copies that the user has seen, and chosen to archive as they were then. */
  readonly givenUp?: readonly FullerCopy[] | undefined;
}

function sentencesAndHeadings(text: string): { sentences: string[]; headings: string[] } {
  const outline = outlineOf(text, 0);
  const blocks = allBlocks(outline.blocks).filter(isEntry);
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  const sentences = blocks
    .filter(({ kind }) => kind !== 'section')
    .flatMap((block) => [...segmenter.segment(ownText(outline, block).replace(LIST_MARKER, '').replace(/\s+/g, ' '))])
    .map(({ segment }) => segment.trim());
  return { sentences, headings: blocks.filter(({ kind }) => kind === 'section').map((one) => ownText(outline, one)) };
}

const hasAllOf = (whole: Words, part: Words): boolean =>
  [...part.words].every((word) => whole.words.has(word)) &&
  (part.text.match(LITERAL) ?? []).every((literal) => whole.text.includes(literal)) &&
  agree(whole, part);

function labelAdds(label: Words, known: Words): boolean {
  const newWords = [...label.words].filter((word) => !known.words.has(word));
  const isNegated = label.negations > 0 && (known.negations === 0 || newWords.length > 0);
  const hasNewValue = [...label.numbers, ...label.tools].some(
    (value) => !known.numbers.includes(value) && !known.tools.includes(value),
  );
  return newWords.length >= MIN_NEW_WORDS || isNegated || hasNewValue;
}

/** What an entry says that `text` doesn't. A topic speaks in its description and its index line too. */
function extraIn(snapshot: Snapshot, ref: EntryRef, text: string): FullerCopy {
  const entry = findEntry(snapshot, ref);
  const body = entry.kind === 'topic' ? (entry.topic?.content?.body ?? '') : '';
  const own = sentencesAndHeadings(entry.kind === 'note' ? textOf(entry.index.outline, entry.item.block) : body);
  const labels = entry.kind === 'topic' ? [...own.headings, entry.topic?.description, entry.listing?.hook] : [];
  const said = sentencesAndHeadings(text).sentences.map(wordsOf);
  const known = wordsOf(`${text}\n${entry.title}`);
  const extra = [
    ...own.sentences.filter((sentence) => !said.some((whole) => hasAllOf(whole, wordsOf(sentence)))),
    ...labels.filter((label) => label && labelAdds(wordsOf(label), known)),
  ];
  const project = 'store' in entry ? storeIn(snapshot, entry.store.dir)?.external?.name : undefined;
  return { ref, project, title: entry.title, extra: [...new Set(extra)].join(' ') };
}

/** The copies of a fact that say more than the promoted text. The promoted entry counts as one. */
export const fullerCopies = (snapshot: Snapshot, { ref, copies = [], text }: LessonRequest): FullerCopy[] =>
  [ref, ...copies].map((one) => extraIn(snapshot, one, text)).filter(({ extra }) => extra !== '');

/** Whether the user has agreed to archive this copy, with exactly this extra text. */
export const isGivenUp = ({ givenUp = [] }: LessonRequest, copy: FullerCopy): boolean =>
  givenUp.some(({ ref, extra }) => ref === copy.ref && extra === copy.extra);

/** The first entry's whole text if all the others have it too, and otherwise its first paragraph. */
export function sharedText(snapshot: Snapshot, ref: EntryRef, copies: readonly EntryRef[]): string {
  const sourceOf = (one: EntryRef) => promotable(snapshot, findEntry(snapshot, one));
  const { wordings } = sourceOf(ref);
  const whole = (wordings.find(({ kind }) => kind === 'body') ?? wordings[0])?.text ?? '';
  const lead = leadOf(whole);
  const rest = whole.replace(lead, '').trim();
  return copies.every((copy) => sourceOf(copy).page.source.replaceAll('\r', '').includes(rest)) ? whole : lead;
}

/** Promotes the fact and archives its copies. One that says more stays in its project, unless the user gave it up. */
export function planPromoteLesson(
  snapshot: Snapshot,
  request: LessonRequest,
  earlier: readonly Promotion[],
): PromotePlan {
  const staying = fullerCopies(snapshot, request)
    .filter((copy) => !isGivenUp(request, copy))
    .map(({ ref }) => ref);
  const copies = request.copies?.filter((copy) => !staying.includes(copy)) ?? [];
  const plan = planPromote(snapshot, { ...request, copies, archive: !staying.includes(request.ref) }, earlier);
  const kept = (request.copies?.length ?? 0) - copies.length;
  const remark = `Kept ${count(kept, 'copy that says', 'copies that say')} more.`;
  return kept > 0 ? { ...plan, remarks: [...plan.remarks, remark] } : plan;
}
