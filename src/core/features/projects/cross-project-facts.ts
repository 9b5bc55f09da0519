// The same fact in the stores of several projects.
import type { FileLine } from '../../base/text';
import type { EntryRef } from '../../edits/entry-ref';
import { findSimilarPairs, textsAgree, tokenizeText, wordFingerprintOf } from '../../model/alike';
import type { SearchItem } from '../search/items';

/** The least likeness between two copies. Two projects word one fact more freely than two entries of one store do. */
const MIN_LIKENESS = 0.6;
const MIN_WORDS = 3;

interface Copy extends FileLine {
  readonly ref: EntryRef;
  readonly store: string;
  readonly project: string;
  readonly title: string;
  readonly text: string;
}

/** A fact that several projects have, as its copies. The longest comes first. */
export type CrossProjectFact = readonly Copy[];

/** Finds the facts that the stores of several projects share. Those with the most copies come first. */
export function findCrossProjectFacts(items: readonly SearchItem[]): CrossProjectFact[] {
  const comparedTexts = items.flatMap((item) => {
    const { words, ...rest } = tokenizeText(item.fact ?? '');
    return words.size >= MIN_WORDS ? { ...rest, item, print: wordFingerprintOf({ words }) } : [];
  });
  const pairs = findSimilarPairs(comparedTexts, MIN_LIKENESS, (a, b) => a.item.store !== b.item.store).filter(
    ({ first, second }) => textsAgree(first, second),
  );

  // Each copy must be like the first of its group, so that a chain of small differences can't join two facts.
  const firstOf = new Map<SearchItem, SearchItem>();
  for (const { first, second } of pairs) {
    if (firstOf.has(second.item) || (firstOf.get(first.item) ?? first.item) !== first.item) continue;
    firstOf.set(first.item, first.item).set(second.item, first.item);
  }
  const lessons = new Map<SearchItem, Copy[]>();
  for (const [{ ref, store = '', project, title, path, line, fact = '' }, first] of firstOf) {
    if (ref) {
      lessons.set(first, [...(lessons.get(first) ?? []), { ref, store, project, title, path, line, text: fact }]);
    }
  }
  return [...lessons.values()]
    .map((copies) => copies.sort((a, b) => b.text.length - a.text.length))
    .sort((a, b) => b.length - a.length);
}
