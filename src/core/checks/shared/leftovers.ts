// Whether the text around a statement still makes sense once that statement is pruned.
import type { Span } from '../../base/text';
import { isLeadIn, type Statement } from '../../model/statements';
import { textAt, type FileToCheck, type Passage } from '../claims/files-to-check';

/** The pronouns and conjunctions with which a sentence takes up the one before it, by language. */
const LINKING_WORDS = [
  'its?|they|their|this|that|these|those|both|but|and|or|so|then|also|however|instead|otherwise|therefore|hence',
  'dies(?:e[rs]?)?|aber|oder|und|dann|deshalb|sonst',
  'cela|ceci|mais|donc|sinon|esto|eso|pero|isso|isto|mas',
  'это|он[аои]?|но|или|поэтому|це|він|вон[аои]|але|або|тому',
];

/** The start of a sentence that needs the one before it. Chinese, Japanese and Korean words need no space after them. */
const REFERS_BACK = new RegExp(
  String.raw`^[*_]{0,2}(?:(?:${LINKING_WORDS.join('|')})(?![\p{L}\p{N}_/-]|\.\p{L})|[它这這该該但或]|所以|因此|否[则則]|[こそ][れの]|しかし|また|이것|그것|하지만|또는)`,
  'iu',
);

/** The end of a text that goes on: a comma, a semicolon or a dash. */
const GOES_ON = /[,;、，；—–]$/;

/** A short label at the start of a sentence, such as "Related:". */
const STARTS_WITH_LABEL = /^\p{L}{1,20}(?:: |：)/u;

/** A lead-in that says how many items follow, as in "There are three stages:". */
const COUNTS_ITEMS = /\b(?:both|two|three|four|five|six|seven|eight|nine|ten)\b|(?:^|\s)[2-9] \p{L}/iu;

/** What stands before the text of a line of code: its indent, and the lines of a drawn tree. */
const INDENT = /^[\s>│├└─|]*/;

/** A line of code that is only a comment. */
const COMMENT = /^(?:#|\/\/|--) /;

/** Whether a line of code has lines under it, as a folder in a tree does, or a comment that is only about it. */
function holdsCodeTogether(doc: FileToCheck, { sentences }: Passage, line: Statement): boolean {
  const at = sentences.indexOf(line);
  const [above, below] = [sentences[at - 1], sentences[at + 1]];
  const depthOf = ({ from, to }: Statement): number =>
    INDENT.exec(doc.source.slice(doc.source.lastIndexOf('\n', from) + 1, to))?.[0].length ?? 0;
  if (below && depthOf(below) > depthOf(line)) return true;
  const isComment = (one: Statement | undefined): boolean => one !== undefined && COMMENT.test(textAt(doc, one));
  return isComment(above) && (!below || isComment(below));
}

/** Whether the sentences after this one in its paragraph or item can't do without it. `name` is what is stale in it. */
function isNeededByNext(doc: FileToCheck, { sentences }: Passage, statement: Statement, name: Span): boolean {
  const next = sentences[sentences.indexOf(statement) + 1];
  if (!next) return false;
  const text = textAt(doc, next);
  if (next.kind !== 'sentence' || REFERS_BACK.test(text)) return true;
  if (next.labelEnd > next.from) return false;
  const hasLabel = statement.labelEnd > statement.from;
  if (hasLabel && STARTS_WITH_LABEL.test(text)) return true;
  // In "`cart.ts` — the cart. Rounds last.", the name is the subject of all that follows.
  const startsWithName = !/[\p{L}\p{N}]/u.test(doc.source.slice(statement.labelEnd, name.from));
  return startsWithName && (hasLabel || statement === sentences[0]);
}

/** Whether the text around a paragraph or an item counts on it: the next one takes it up, or a lead-in counts it. */
function isNeededAround(doc: FileToCheck, passage: Passage, statement: Statement): boolean {
  if (passage.block.kind !== 'item') return false;
  const next = doc.passages[doc.passages.indexOf(passage) + 1];
  const [first] = next?.block.kind === 'item' ? next.sentences : [];
  if (first && REFERS_BACK.test(textAt(doc, first))) return true;
  const parent = statement.parents.at(-1);
  return parent?.kind === 'lead-in' && parent.spans.some((span) => COUNTS_ITEMS.test(textAt(doc, span)));
}

/** Whether pruning a statement leaves text that has lost its start, its end, or what it speaks of. */
export function leavesLooseEnds(doc: FileToCheck, passage: Passage, statement: Statement, name: Span): boolean {
  if (statement.kind === 'code') return holdsCodeTogether(doc, passage, statement);
  if (statement.kind !== 'sentence') return false;
  const { sentences } = passage;
  const previous = sentences[sentences.indexOf(statement) - 1];
  if (isLeadIn(textAt(doc, statement)) || (previous && GOES_ON.test(textAt(doc, previous)))) return true;
  return sentences.length > 1 ? isNeededByNext(doc, passage, statement, name) : isNeededAround(doc, passage, statement);
}
