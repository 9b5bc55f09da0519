// What a limit or an error kept us from reading. Every command and view names these beside its result.
import { count } from './words';

/** A file or a folder that wasn't read, or not all of it. */
export interface Gap {
  readonly path: string;
  /** Words that follow its name, such as "can't be read: permission is denied". */
  readonly problem: string;
}

export const unreadable = (path: string, cause: string): Gap => ({ path, problem: `can't be read: ${cause}` });

/** The subject and the full stop of a sentence such as "It can't be read: it is a folder." */
const SUBJECT_AND_FULL_STOP = /^It |\.$/g;

/** The gap for a sentence about a file that starts with "It". */
export const gapFromSentence = (path: string, sentence: string): Gap => ({
  path,
  problem: sentence.replace(SUBJECT_AND_FULL_STOP, ''),
});

const MOST_NAMED = 20;

/** Each gap once, as words that can follow "since". Past the first twenty, they are only counted. */
export function describeGaps(gaps: readonly Gap[], label: (path: string) => string): string[] {
  const nameOf = (path: string): string => (label(path) === '.' ? 'the start folder' : label(path));
  const all = [...new Set(gaps.map(({ path, problem }) => `${nameOf(path)} ${problem}`))];
  if (all.length <= MOST_NAMED + 1) return all;
  const rest = count(all.length - MOST_NAMED, 'more file or folder', 'more files or folders');
  return [...all.slice(0, MOST_NAMED), `${rest} can't be read in full`];
}

/** A sentence for each gap. `verb` says what wasn't done, such as "searched". */
export const gapSentences = (verb: string, gaps: readonly Gap[], label: (path: string) => string): string[] =>
  describeGaps(gaps, label).map((reason) => `Not everything was ${verb}, since ${reason}.`);
