// Whether an instruction file already has a topic's rule, perhaps in other words.
import { cached, type FileCache } from '../../base/cache';
import type { Span } from '../../base/text';
import { stemsOf } from '../../edits/promote/repeated-index-text';
import { firstSentenceOf } from '../../edits/promote/topic-passages';
import { promotionTextsOf } from '../../edits/promote/topic-texts';
import { isRule } from '../../edits/promote/wording';
import type { Topic } from '../../model/stores/store';
import { textAt, type FileToCheck } from '../claims/files-to-check';
import type { CheckInput } from '../shared/check';

/** One passage must have this share of the rule's words. It is low, since a needless suggestion costs more than a missed one. */
const MIN_SHARED = 0.6;

/** An order with fewer words than this is too short to be recognised in a longer text. */
const MIN_ORDER_WORDS = 3;

/** For each word of the instruction files, the passages and sentences that have it. Only an order has a finite `size`. */
type PassagesByWord = ReadonlyMap<string, readonly { readonly size: number }[]>;

function indexWords(docs: readonly FileToCheck[]): PassagesByWord {
  const texts = docs.flatMap((doc) =>
    doc.passages
      .flatMap((one): readonly Span[] =>
        one.block.kind === 'table' || one.block.kind === 'code' ? one.sentences : [one, ...one.sentences],
      )
      .map((span) => textAt(doc, span)),
  );
  const passages = new Map<string, { size: number }[]>();
  for (const text of new Set(texts)) {
    const stems = stemsOf(text);
    const passage = { size: stems.size >= MIN_ORDER_WORDS && isRule(text) ? stems.size : Infinity };
    for (const stem of stems) {
      const others = passages.get(stem) ?? [];
      others.push(passage);
      passages.set(stem, others);
    }
  }
  return passages;
}

const wordsOf = cached(
  (_: FileCache, docs: readonly FileToCheck[]) => indexWords(docs),
  (cache, docs) => [cache, ...docs.map(({ passages }) => passages)],
);

/** The words of the instruction files. It is the same object until one of those changes. */
export const instructionWordsOf = ({ snapshot, docs }: CheckInput): PassagesByWord =>
  wordsOf(
    snapshot.setup.machine.cache,
    docs.filter(({ kind }) => kind === 'instruction'),
  );

function isInOnePassage(text: string, words: PassagesByWord): boolean {
  const stems = stemsOf(text);
  const shared = new Map<{ readonly size: number }, number>();
  for (const stem of stems) {
    for (const passage of words.get(stem) ?? []) shared.set(passage, (shared.get(passage) ?? 0) + 1);
  }
  const least = Math.min(2, stems.size);
  return [...shared].some(([{ size }, amount]) => amount >= Math.max(least, MIN_SHARED * Math.min(size, stems.size)));
}

/**
 * Whether one passage has most of the words of a topic's rule, as its first sentence, its description or its title states
 * it. It is also enough that the rule has most of the words of a shorter order.
 */
export const isSaidAlready = cached((topic: Topic, words: PassagesByWord): boolean => {
  const rule = firstSentenceOf(promotionTextsOf(topic)[0]?.text ?? '');
  return [rule, ...[topic.description ?? '', topic.title].filter(isRule)].some((text) => isInOnePassage(text, words));
});
