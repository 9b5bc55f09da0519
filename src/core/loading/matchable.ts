import { MAX_PATTERN_LENGTH } from './limits';

/** Matching tries every way to share a path's folders among them. */
const MAX_GLOBSTARS = 5;

/** Whether a `.gitignore` line is safe to match paths against. Any other matches nothing. */
export const isMatchable = (line: string): boolean =>
  line.length <= MAX_PATTERN_LENGTH && line.split('**').length - 1 <= MAX_GLOBSTARS;

export const matchableLines = (ignoreFile = ''): string[] => ignoreFile.split(/\r?\n/).filter(isMatchable);
