// Tells texts apart that have the same words in other roles, such as "A over B" and "B over A".

/** A word, or one character of a script that has no spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_])+/gu;

/** "A and B" says what "B and A" says, and articles are everywhere. */
const UNORDERED = new Set(['a', 'an', 'the', 'and', 'or']);

/** Words that are further apart than this belong to different statements. */
const NEAR = 8;

const wordsIn = (text: string): string[] => (text.match(WORD) ?? []).filter((word) => !UNORDERED.has(word));

/** Where each word stands that is there only once. */
function positionsOfUniqueWords(words: readonly string[]): Map<string, number> {
  const first = new Map(words.map((word, at) => [word, at] as const).reverse());
  const last = new Map(words.map((word, at) => [word, at] as const));
  return new Map([...first].filter(([word, at]) => last.get(word) === at));
}

/** Whether two words have changed sides around a third. Moving a clause to the front doesn't do that. */
function haveSwappedWords(ours: readonly string[], theirs: readonly string[]): boolean {
  const ourPlaces = positionsOfUniqueWords(ours);
  const theirPlaces = positionsOfUniqueWords(theirs);
  const moved = ours.map((word) => (ourPlaces.has(word) ? theirPlaces.get(word) : undefined));
  const follows = (later: number | undefined, earlier: number | undefined): boolean =>
    later !== undefined && earlier !== undefined && later > earlier && later - earlier <= NEAR;
  return moved.some(
    (middle, at) =>
      moved.slice(Math.max(0, at - NEAR), at).some((before) => follows(before, middle)) &&
      moved.slice(at + 1, at + 1 + NEAR).some((after) => follows(middle, after)),
  );
}

/** Whether each text puts "not" before a shared word that the other text doesn't negate. */
function negateDifferentWords(ours: readonly string[], theirs: readonly string[]): boolean {
  const negated = (words: readonly string[], others: readonly string[]): string[] =>
    words.filter((word, at) => words[at - 1] === 'not' && others.includes(word));
  const one = negated(ours, theirs);
  const other = negated(theirs, ours);
  return one.some((word) => !other.includes(word)) && other.some((word) => !one.includes(word));
}

/**
 * Whether two texts use their shared words in different roles. Both must be in lower case, with every negation written
 * as "not".
 */
export function differInWordOrder(one: string, other: string): boolean {
  const ours = wordsIn(one);
  const theirs = wordsIn(other);
  return haveSwappedWords(ours, theirs) || negateDifferentWords(ours, theirs);
}
