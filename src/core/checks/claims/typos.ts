// Finds the file that a misspelt path was meant to name.
import { cached } from '../../base/cache';

/** What is left of two texts without the start and the end that they share. */
function differenceOf(a: string, b: string): [string, string] {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}

const EXTENSION = /\.\w+$/;

/** A name such as `a.ts`, which is one letter away from too many others. */
const ONE_LETTER_NAME = /(?:^|\/)\w\.\w+$/;

/**
 * Whether one letter is missing, added, changed or swapped with the next. Another number or extension, as in `step2.md`
 * and `step3.md`, makes another file.
 */
function isTypoOf(written: string, real: string): boolean {
  if (Math.abs(written.length - real.length) > 1) return false;
  const [one, other] = differenceOf(written, real);
  const isSwap = one.length === 2 && other === `${one[1] ?? ''}${one[0] ?? ''}`;
  if (!isSwap && (one.length > 1 || other.length > 1)) return false;
  return !/\d/.test(one + other) && EXTENSION.exec(written)?.[0] === EXTENSION.exec(real)?.[0];
}

const tailsOf = cached<[readonly string[]], Map<number, string[]>>(() => new Map());

/** The one of `files` whose path ends in nearly the `written` one. */
export function findMeantFile(files: readonly string[], written: string): string | undefined {
  if (ONE_LETTER_NAME.test(written)) return undefined;
  const names = written.split('/').length;
  const tails = tailsOf(files).get(names) ?? files.map((file) => file.split('/').slice(-names).join('/'));
  tailsOf(files).set(names, tails);
  return files[tails.findIndex((tail) => isTypoOf(written, tail))];
}
