// Memory is untrusted, and a terminal obeys control characters.

/** Control characters other than the tab, line and paragraph separators, and marks that reorder a line. */
const UNPRINTABLE = /[^\P{Cc}\t]|[\u2028-\u202E\u2066-\u2069]/gu;

/** Text that stays within its line. */
export const escapeForTerminal = (line: string): string => line.replace(/\r$/, '').replace(UNPRINTABLE, '\uFFFD');

/** JSON escapes only the first 32 control characters by itself. */
export const jsonForTerminal = (json: string): string =>
  json.replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
