// Values in a table's column whose heading names a credential.
import type { Span } from '../markdown/links';
import { namesIn } from './names';
import { valueAt, wholeOf } from './read-value';
import { isCredential, type Sort } from './values';

/** The line of dashes under a table's headings. */
const RULE = /^[ \t>|:]*-[- \t:]*\|[- \t|:\r]*$/;

/** A cell's text, where `\|` is part of it. */
const CELL = /(?:\\.|[^|\\])+/g;

const cellsOf = (line: string): RegExpExecArray[] =>
  [...line.matchAll(CELL)].filter(({ index, 0: text }) => index > 0 || /[^\s>]/.test(text));

/** A heading is read as a label. */
const sortOf = (heading: string): Sort | undefined =>
  namesIn(`${heading.trim()}:`).find(({ isVague }) => !isVague)?.sort;

export function findInColumns(text: string): Span[] {
  if (!/-[ :]?\|/.test(text)) return [];
  const found: Span[] = [];
  let columns: (Sort | undefined)[] = [];
  let [offset, previous] = [0, ''];
  for (const line of text.split('\n')) {
    if (!line.includes('|')) columns = [];
    else if (RULE.test(line)) columns = cellsOf(previous).map(([heading]) => sortOf(heading));
    else if (columns.some(Boolean)) {
      for (const [column, { index, 0: cell }] of cellsOf(line).entries()) {
        const sort = columns[column];
        if (!sort) continue;
        const value = valueAt(cell, cell.length - cell.trimStart().length);
        if (/\s/.test(value.text) || !isCredential(value.text, sort, 'stated')) continue;
        const { from, to } = wholeOf(cell, value);
        found.push({ from: offset + index + from, to: offset + index + to });
      }
    }
    offset += line.length + 1;
    previous = line;
  }
  return found;
}
