// What follows the first value of a name: the rest of a YAML block, and the other members of a list.
import type { Span } from '../base/text';
import { stickyMatchAt } from './matches';
import type { CredentialKeyword } from './names';
import { fullSpanOfCandidate, secretCandidateAt } from './read-value';
import { isCredential } from './values';

/** The end of the line that opens a YAML block, such as `: >-`, and the indent of the block's first line. */
const BLOCK_START = /[|>][+-]?[ \t]{0,9}\r?\n([ \t]{1,40})$/;

/** What stands between two members of a list: a comma or "and", or a new line with its marker. */
const SEPARATOR = /[`"']?(?:,? (?:and|or) |[,;] ?| {1,9}|[ \t]{0,9}\r?\n[ \t>]{0,20}(?:(?:[-*+]|\d{1,3}[.)]) )?)/y;

/** A word that ends its line. */
const WORD_TO_LINE_END = /\S+(?=[\r\n]|$)/y;

function restOfBlock(text: string, first: Span): Span[] {
  const indent = BLOCK_START.exec(text.slice(Math.max(0, first.from - 60), first.from))?.[1];
  if (indent === undefined) return [];
  const nextLine = new RegExp(`\\r?\\n${indent}[ \\t]{0,40}(?=\\S)`, 'y');
  let { to } = first;
  for (;;) {
    const gap = stickyMatchAt(nextLine, text, to);
    const word = gap && stickyMatchAt(WORD_TO_LINE_END, text, to + gap.length);
    if (!word || word.startsWith('```')) return to > first.to ? [{ from: first.from, to }] : [];
    to += gap.length + word.length;
  }
}

function restOfList(text: string, name: CredentialKeyword, first: Span): Span[] {
  const found: Span[] = [];
  for (let last = first; ;) {
    const separator = stickyMatchAt(SEPARATOR, text, last.to);
    const value = secretCandidateAt(text, last.to + separator.length);
    const isLikeFirst = value.text.length === first.to - first.from;
    const link = isLikeFirst ? 'stated' : 'nearby';
    if (!separator || /\s/.test(value.text) || !isCredential(value.text, name.sort, link)) return found;
    last = fullSpanOfCandidate(text, value);
    found.push(last);
  }
}

/** Extends a name's first value to the rest of its YAML block or, if the name is a plural, to the rest of its list. */
export function withFollowingSecrets(text: string, name: CredentialKeyword, first: Span): Span[] {
  const block = restOfBlock(text, first);
  if (block.length > 0) return block;
  const isPlural = /s$/i.test(text.slice(name.from, name.to));
  return isPlural ? [first, ...restOfList(text, name, first)] : [first];
}
