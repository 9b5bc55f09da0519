// Values in a table's column whose heading names a credential.
import type { Span } from '../base/text';
import { findCredentialKeywords, type CredentialKeyword } from './names';
import { fullSpanOfCandidate, secretCandidateAt } from './read-value';
import { isCredential } from './values';

/** The line of dashes under a table's headings. */
const DELIMITER_ROW = /^[ \t>|:]*-[- \t:]*\|[- \t|:\r]*$/;

/** A cell's text, where `\|` is part of it. */
const CELL = /(?:\\.|[^|\\])+/g;

const cellsOf = (line: string): RegExpExecArray[] =>
  [...line.matchAll(CELL)].filter(({ index, 0: text }) => index > 0 || /[^\s>]/.test(text));

/** The credential that a column's heading names. The heading is read as if it were a label with a colon. */
function nameIn(heading: string): CredentialKeyword | undefined {
  const names = findCredentialKeywords(`${heading.trim()}:`);
  return names.find(({ isVague }) => !isVague) ?? names[0];
}

/** The user's name in a cell such as `bob / value`. */
const USER_PREFIX = /^\s*`?[\w.@+-]{2,60}`? \/ (?=\S+\s*$)/;

/** Under a heading such as "Login", only what follows a user's name counts. */
function valueIn(cell: string, { sort, isVague }: CredentialKeyword): Span | undefined {
  const user = sort === 'key' ? undefined : USER_PREFIX.exec(cell)?.[0];
  if (isVague && user === undefined) return undefined;
  const value = secretCandidateAt(cell, user?.length ?? cell.length - cell.trimStart().length);
  const isFound = !/\s/.test(value.text) && isCredential(value.text, user ? 'password' : sort, 'stated');
  return isFound ? fullSpanOfCandidate(cell, value) : undefined;
}

/** The end of a cell of dashes, such as `-|` or `-:|`. A text without one has no table. */
const DELIMITER_HINT = /-[ :]?\|/;

export function findSecretsInTables(text: string): Span[] {
  if (!DELIMITER_HINT.test(text)) return [];
  const found: Span[] = [];
  let columns: (CredentialKeyword | undefined)[] = [];
  let offset = 0;
  let previous = '';
  for (const line of text.split('\n')) {
    if (!line.includes('|')) columns = [];
    else if (DELIMITER_ROW.test(line)) columns = cellsOf(previous).map(([heading]) => nameIn(heading));
    else if (columns.some(Boolean)) {
      for (const [column, { index, 0: cell }] of cellsOf(line).entries()) {
        const name = columns[column];
        const value = name && valueIn(cell, name);
        if (value) found.push({ from: offset + index + value.from, to: offset + index + value.to });
      }
    }
    offset += line.length + 1;
    previous = line;
  }
  return found;
}
