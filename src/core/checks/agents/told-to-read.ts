import { withLf } from '../../base/text';

/** Words that send the reader to a file. */
const SENDS_THERE = /\b(?:read|see|consult|follow|refer|load|open|source of truth|canonical|authoritative)\b/i;

/** Of those, the ones that leave no doubt. "See @file" is how people write an import. */
const ORDERS = /\b(?:read|consult|follow|load|open)\b/i;

/** A letter outside ASCII. We can't tell what a line in another language says of a file. */
const OTHER_LANGUAGE = /[^\P{L}a-zA-Z]/u;

/** A line that is an item of a list, or a row of a table. */
const ITEM_OR_ROW = /^\s*(?:[-*+] |\d{1,3}[.)] |\|)/;

/** The spaces and the marks of code or emphasis before a first word. */
const OPENING_MARKS = /^[ `*]+/;

/** A file with no more lines than this is only there to point to the one that it names. */
const MAX_POINTER_LINES = 3;

/** The line that may hold the verb for the one at an index: what introduces its list, or the start of its sentence. */
function lineAbove(lines: readonly string[], index: number): string {
  const isListed = ITEM_OR_ROW.test(lines[index] ?? '');
  let at = index - 1;
  while (isListed && at >= 0 && ITEM_OR_ROW.test(lines[at] ?? '')) at--;
  const line = lines[at] ?? '';
  return line.trimEnd().endsWith('.') ? '' : line;
}

/** Only the first lines that name a file are looked at, so that a hostile file takes linear time. */
const MAX_MENTIONS = 20;

/** Whether a text tells its reader to read the file or folder with this name. An import alone doesn't. */
export function tellsToRead(text: string, name: string): boolean {
  if (!text.includes(name)) return false;
  const lines = withLf(text)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const mentions = [...lines.entries()].filter(([, line]) => line.includes(name) && !line.startsWith('#'));
  return mentions.slice(0, MAX_MENTIONS).some(([index, line]) => {
    const words = `${lineAbove(lines, index)} ${line}`;
    if (line.split(' ').some((word) => word.startsWith('@') && word.includes(name))) return ORDERS.test(words);
    const isLinked = line.includes('](') && line.includes(`${name})`);
    const isListed =
      ITEM_OR_ROW.test(line) && line.replace(ITEM_OR_ROW, '').replace(OPENING_MARKS, '').startsWith(name);
    return (
      isLinked || isListed || SENDS_THERE.test(words) || OTHER_LANGUAGE.test(line) || lines.length <= MAX_POINTER_LINES
    );
  });
}
