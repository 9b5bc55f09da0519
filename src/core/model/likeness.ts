/** The share of their words that two texts must have in common, for one to count as the other renamed and edited. */
export const MIN_LIKENESS = 0.6;

const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** The share of words that two texts have in common. */
export function likeness(first: string, second: string): number {
  const a = wordsIn(first);
  const b = wordsIn(second);
  return [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size, 1);
}
