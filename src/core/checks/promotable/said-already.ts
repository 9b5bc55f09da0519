// Whether an instruction file already has a topic's rule, perhaps in other words.
import { cached, type FileCache } from '../../base/cache';
import type { Span } from '../../base/text';
import { stemsOf } from '../../edits/promote/repeated-index-text';
import { firstSentenceOf, promotionTextsOf } from '../../edits/promote/topic-texts';
import { isRule } from '../../edits/promote/wording';
import type { Topic } from '../../model/stores/store';
import { textAt, type FileToCheck } from '../claims/files-to-check';
import type { CheckInput } from '../shared/check';

/** One passage must have this share of the rule's words. It is low, since a needless suggestion costs more than a missed one. */
const MIN_SHARED = 0.6;

/** For each word of the instruction files, the numbers of the passages that have it. */
type PassagesByWord = ReadonlyMap<string, readonly number[]>;

function indexWords(docs: readonly FileToCheck[]): PassagesByWord {
  const texts = docs.flatMap((doc) =>
    doc.passages
      .flatMap((one): readonly Span[] =>
        one.block.kind === 'table' || one.block.kind === 'code' ? one.sentences : [one],
      )
      .map((span) => textAt(doc, span)),
  );
  const passages = new Map<string, number[]>();
  for (const [number, text] of texts.entries()) {
    for (const stem of stemsOf(text)) {
      const numbers = passages.get(stem) ?? [];
      numbers.push(number);
      passages.set(stem, numbers);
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
  const shared = new Map<number, number>();
  for (const stem of stems) {
    for (const number of words.get(stem) ?? []) shared.set(number, (shared.get(number) ?? 0) + 1);
  }
  const needed = Math.max(MIN_SHARED * stems.size, Math.min(2, stems.size));
  return [...shared.values()].some((amount) => amount >= needed);
}

/** Whether one passage has most of the words of a topic's rule, as its first sentence or its description states it. */
export const isSaidAlready = cached((topic: Topic, words: PassagesByWord): boolean => {
  const rule = promotionTextsOf(topic)[0]?.text ?? '';
  const { description = '' } = topic;
  return [firstSentenceOf(rule), ...(isRule(description) ? [description] : [])].some((text) =>
    isInOnePassage(text, words),
  );
});
