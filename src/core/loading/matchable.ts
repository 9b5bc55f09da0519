import { MAX_PATTERN_LENGTH } from './limits';

/** A matcher tries every way to divide a path's folders among the `**` of a pattern, so many of them take too long. */
const MAX_GLOBSTARS = 5;

/** Whether a `.gitignore` line is safe to match paths against. Any other matches nothing. */
export const isSafeIgnorePattern = (line: string): boolean =>
  line.length <= MAX_PATTERN_LENGTH && line.split('**').length - 1 <= MAX_GLOBSTARS;

export const safeIgnorePatterns = (ignoreFile = ''): string[] => ignoreFile.split(/\r?\n/).filter(isSafeIgnorePattern);
