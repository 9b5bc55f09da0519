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

/** A heading such as "Page ID" or "Credential ID". Vault's "Secret ID" is a secret itself. */
const ID_HEADING = /(?<!secret[ _]|session[ _])\bID$/i;

const isIdHeading = (heading: string): boolean => ID_HEADING.test(heading.trim());

/** The credential that a column's heading names. The heading is read as if it were a label with a colon. */
function nameIn(heading: string): CredentialKeyword | undefined {
  if (isIdHeading(heading)) return undefined;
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

/** The cells in the columns of whose heading `read` makes something, each with that. */
function cellsUnder<T>(text: string, read: (heading: string) => T | undefined): (Span & { heading: T })[] {
  if (!DELIMITER_HINT.test(text)) return [];
  const found: (Span & { heading: T })[] = [];
  let columns: (T | undefined)[] = [];
  let offset = 0;
  let previous = '';
  for (const line of text.split('\n')) {
    if (!line.includes('|')) columns = [];
    else if (DELIMITER_ROW.test(line)) columns = cellsOf(previous).map(([heading]) => read(heading));
    else if (columns.some(Boolean)) {
      for (const [column, { index, 0: cell }] of cellsOf(line).entries()) {
        const heading = columns[column];
        if (heading) found.push({ heading, from: offset + index, to: offset + index + cell.length });
      }
    }
    offset += line.length + 1;
    previous = line;
  }
  return found;
}

export const findSecretsInTables = (text: string): Span[] =>
  cellsUnder(text, nameIn).flatMap(({ heading, from, to }) => {
    const value = valueIn(text.slice(from, to), heading);
    return value ? { from: from + value.from, to: from + value.to } : [];
  });

/** The cells that hold ids, whatever words stand beside them. */
export const findIdsInTables = (text: string): Span[] => cellsUnder(text, isIdHeading);
