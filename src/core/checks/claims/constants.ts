// Named numbers, as a memory states them and as code assigns them. `MAX_ITEMS=9` stands for that name with that number,
// and `MAX_ITEMS=` for that name with any number.
import type { Span } from '../../base/text';
import { allMatches } from '../../secrets/matches';
import { findSecrets } from '../../secrets/secrets';

/** `9`, `-0.5`, `10_000` or `0x1F`. */
const NUMBER = String.raw`0x[\da-fA-F]{1,12}|-?\d[\d_]{0,20}(?:\.\d{1,12})?`;

/** A name of several words, such as `MAX_ITEMS` or `maxItems`, or a long one in capitals. */
const NAME = String.raw`[A-Za-z][A-Za-z\d]{0,40}(?:_[A-Za-z\d]{1,40}){1,8}|[a-z]{1,40}[A-Z][A-Za-z\d]{1,60}|[A-Z]{5,40}`;

/** What stands between a name and its number in a memory: `=`, a colon, a bracket, a dash or words such as "is set to". */
const LINK = String.raw`[*\x60]{0,3} ?(?:[=:(|]|[—–](?= \x60)|is(?: set to)?|defaults to|of) ?(?:(?:default|currently) )?[*\x60]{0,3}`;

/** What makes a number a part of something larger, as in `1.2.3`, `1,000`, `5 * 60` or `3-5`. */
const GOES_ON = String.raw`[\d_]|[.,:-]\d| ?[*/+<×] ?\d`;

/** "`MAX_ITEMS` is 9". The groups are the name and the number. */
const STATED = new RegExp(String.raw`(?<!\w)(${NAME})${LINK}(${NUMBER})(?!${GOES_ON})`, 'g');

/** What follows a name that is given a plain number, such as `: u32 = 9;`. The group is the number. */
const ASSIGNED = new RegExp(
  String.raw`^["']?(?:(?::| ) ?[A-Za-z]\w{0,20})? {0,40}(?::=|[=:]) {0,40}(${NUMBER})(?:[fuiFLdm]\d{0,2})?(?= *(?:[;,)}#\r\n]|\/\/|as const|$))`,
);

const numberOf = (written: string): number => Number(written.replaceAll('_', ''));

/**
 * The named numbers that a text states. Each one's `name` is like `MAX_ITEMS=9`. A PIN or the like is left out, since
 * its finding would give away the number that the code has now.
 */
export const constantsIn = (text: string): (Span & { readonly name: string })[] =>
  (/\d/.test(text) ? allMatches(STATED, text) : [])
    .map(({ index, 0: whole, 1: name = '', 2: number = '' }) => ({
      name: `${name}=${numberOf(number)}`,
      from: index,
      to: index + whole.length,
    }))
    .filter(({ name }) => findSecrets(name).length === 0);

/** The number that code gives to a name, from the text that follows the name. */
export function assignedNumber(after: string): number | undefined {
  const written = ASSIGNED.exec(after)?.[1];
  return written === undefined ? undefined : numberOf(written);
}

export const isConstant = (name: string): boolean => name.includes('=');

/** `MAX_ITEMS` for `MAX_ITEMS=9`. Any other name stays as it is. */
export const withoutNumber = (name: string): string => name.replace(/=.*/, '');

/** `MAX_ITEMS=` for `MAX_ITEMS=9`. */
export const withAnyNumber = (name: string): string => `${withoutNumber(name)}=`;

/** Whether a constant's name is in capitals. Any other may as well be an option that each caller sets. */
export const isInCapitals = (name: string): boolean => !/[a-z]/.test(withoutNumber(name));
