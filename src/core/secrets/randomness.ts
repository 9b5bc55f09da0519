// Tells what a machine generated from what a person would write.

/** For each letter, those that commonly follow it. These 250 pairs make up 95% of the pairs in technical English. */
const FOLLOWERS =
  `a:bcdgiklmnprstuvy b:aeilorsu c:acehiklortu d:adeilorsu e:abcdefgilmnpqrstvwxy f:aefiloruy g:aehilnorsu h:aeiortu
  i:abcdefglmnoprstvz j:es k:eis l:adeilostuy m:abeimopsu n:acdefgiklnostuv o:abcdfgiklmnoprstuvw p:aeiloprstu q:u
  r:acdegiklmnorstuvy s:acehiklopstuy t:acehilorstuy u:abcdegilmnprst v:aei w:aehinor x:eipt y:nps z:e`.split(/\s+/);

const COMMON_PAIRS = new Set(
  FOLLOWERS.flatMap((entry) => Array.from(entry.slice(2), (second) => entry.charAt(0) + second)).flatMap((pair) => [
    pair,
    pair.toUpperCase(),
    pair.charAt(0).toUpperCase() + pair.charAt(1),
  ]),
);

/** A long value is judged by its start. */
const JUDGED_LENGTH = 200;

/** A symbol with no space on either side, as in `k7#Qm`. */
const SYMBOL_INSIDE_WORD = /[^\s*][!@#$%^&+~;|](?=\S)/g;

/**
 * Counts the pairs of neighbouring letters and digits that words have, and those that they don't. Numbers count as
 * neither, and a symbol inside a word is odd.
 */
function countPairs(text: string): { common: number; odd: number } {
  const counts = { common: 0, odd: text.match(SYMBOL_INSIDE_WORD)?.length ?? 0 };
  for (const run of text.match(/[a-z\d]+/gi) ?? []) {
    for (let at = 1; at < run.length; at++) {
      const pair = run.slice(at - 1, at + 1);
      if (COMMON_PAIRS.has(pair)) counts.common++;
      else if (!/\d\d/.test(pair)) counts.odd++;
    }
  }
  return counts;
}

function isMostlyOdd(text: string, fewest: number): boolean {
  const { common, odd } = countPairs(text);
  // The longer a text, the less a share of odd pairs can be chance.
  return odd >= fewest && odd >= common * (odd >= 10 ? 0.7 : 1);
}

/** Whether a value, or a long part of it, looks generated: `k7Qm2xVb` does, and `accessTokenV2` and `k8s-e2e` don't. */
export function looksRandom(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH);
  const parts = start.split(/[-_./:=]/);
  const hasLongPart = parts.some((part) => part.length >= 7);
  return isMostlyOdd(start, hasLongPart ? 4 : 8) || parts.some((part) => part.length >= 12 && isMostlyOdd(part, 7));
}

/** A more lenient test, for what follows a known prefix: even a generated value reads like words now and then. */
export function mayBeRandom(value: string): boolean {
  const { common, odd } = countPairs(value.slice(0, JUDGED_LENGTH));
  return odd >= 4 && odd * 2.5 >= common;
}
