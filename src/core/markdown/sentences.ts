// Splitting a paragraph into its sentences and its `Key: value` lines.
import type { Span } from '../base/text';
import { allMatches } from '../secrets/matches';
import { codeSpans } from './links';
import { withSilencingBlanked } from './silencing';
import { mergeOverlappingSpans, spanFinder } from './spans';

/** A sentence or a `Key: value` line, by its place in the file. */
export interface Sentence extends Span {
  /** Where its words start, after a label such as `**Why:**` or a checkbox. Without one, this is `from`. */
  readonly labelEnd: number;
}

/** A full stop or the like, with any marks that close around it. In Chinese and Japanese no space follows. */
const FULL_STOP = /[.!?][*_)"”’~]{0,6}(?=\s)|[。！？][*_）」”~]{0,6}/g;

/** A full stop after one of these ends no sentence. */
const ABBREVIATION =
  /(?:\b(?:e\.g|i\.e|vs|cf|approx|incl|excl|resp|esp|ca|fig|dr|mrs?|ms|bzw|z\.\s?b|d\.h|u\.s)|(?<!\p{L})(?:т\.\s?[едпк]|см|напр))$/iu;

/** After one of these, the sentence goes on unless a capital follows. */
const MAY_GO_ON = /(?:\betc|\.\.|(?:^|[\s.])\p{L}|\b(?:no|min|max|sec|ver|al|inc))$/iu;

/** A label such as `**Why:**` or `**Why**:`, perhaps after a checkbox or an emoji. */
const BOLD_LABEL = /^(?:\[[ xX]\] )?[^\p{L}\p{N}*\n]{0,8}\*\*[^*\n]{1,200}(?:[:：]\*\*|\*\*[:：])/u;
/** The `[ ]` or `[x]` of a task. */
const CHECKBOX = /^\[[ xX]\](?= )/;

/** Up to four words and a colon. */
const KEY = /^`?[\p{L}\p{N}][^\s:：,]{0,40}(?: [^\s:：,]{1,20}){0,3}(?::(?=\s)|：)/u;

/** A link or a symbol that people start the lines of a list with, when they leave out the dashes. */
const LINE_MARK = /^(?:\[|[•→✓✗]|\p{Extended_Pictographic}|\d{1,3}[.)] )/u;

/** Nobody wraps text this narrow, so a shorter line was ended on purpose. */
const MIN_WRAP = 60;

/** A Chinese, Japanese or Korean character, which takes two columns. */
const WIDE_CHARACTER = /[\u2E80-\uD7FF\uFF00-\uFF60]/g;

const widthOf = (text: string): number => text.length + (text.match(WIDE_CHARACTER)?.length ?? 0);

const OPENER_BY_CLOSER: Readonly<Record<string, string>> = { ')': '(', ']': '[', '）': '（', '」': '「', '”': '“' };
/** A mark that opens or closes emphasis, a quotation or brackets. */
const PAIR_MARK = /\*\*|~~|["()[\]（）「」“”]/g;

/** Code, and text between brackets, quotes or emphasis. A mark without its partner encloses nothing. */
export function enclosedSpans(text: string): Span[] {
  const code = codeSpans(text);
  const codeAround = spanFinder(code);
  const open = new Map<string, number[]>();
  const spans = [...code];
  for (const { index, 0: mark } of allMatches(PAIR_MARK, text)) {
    if (codeAround(index)) continue;
    const isOpener = Object.values(OPENER_BY_CLOSER).includes(mark);
    const from = isOpener ? undefined : open.get(OPENER_BY_CLOSER[mark] ?? mark)?.pop();
    if (from !== undefined) spans.push({ from, to: index + mark.length });
    else if (!(mark in OPENER_BY_CLOSER)) {
      const offsets = open.get(mark) ?? [];
      offsets.push(index);
      open.set(mark, offsets);
    }
  }
  return mergeOverlappingSpans(spans.map(({ from, to }) => ({ from: from + 1, to })));
}

/** What stands between two sentences: white space, and in a quote the marks that start its lines. */
const GAP = /[ \t]*(?:[\r\n][\s>]*)?/y;

function afterGap(text: string, offset: number): number {
  GAP.lastIndex = offset;
  return offset + (GAP.exec(text)?.[0].length ?? 0);
}

/** A character that rarely starts a sentence: a small letter, a digit, a bracket, a comma or a semicolon. */
const CONTINUATION = /[\p{Ll}\d(,;]/u;

function endsAtFullStops(text: string): number[] {
  return allMatches(FULL_STOP, text).flatMap(({ index, 0: stop }) => {
    const end = index + stop.length;
    const before = text.slice(Math.max(0, index - 12), index);
    const isBeforeLowerCase = CONTINUATION.test(text.charAt(afterGap(text, end)));
    if (!stop.startsWith('.')) return isBeforeLowerCase && stop.length > 1 ? [] : end;
    const isInQuote = /["”’)]/.test(stop);
    return ABBREVIATION.test(before) || (isBeforeLowerCase && (isInQuote || MAY_GO_ON.test(before))) ? [] : end;
  });
}

/** The end of a lead-in such as "Steps:" or "**Steps:**". */
const ENDS_IN_COLON = /[:：]\**$/;

/** A line that starts with a small letter, a bracket or a dash. */
const STARTS_MID_SENTENCE = /^[\p{Ll}(—–]/u;

/** A line that ends in a comma, a semicolon, an opening bracket or a dash. */
const ENDS_MID_SENTENCE = /[,;(、，—–]$/;

/** A line that ends in a word such as "the" or "of". */
const ENDS_IN_SHORT_WORD = / \p{Ll}{1,3}$/u;

/** Whether the author ended `line` on purpose, so that `next` starts a new statement, and didn't just wrap it. */
function isLineOfItsOwn(line: string, next: string): boolean {
  if (BOLD_LABEL.test(next)) return true;
  if (KEY.test(next) && (KEY.test(line) || BOLD_LABEL.test(line)) && !/[,;(]$/.test(line)) {
    return !/^\p{Ll}/u.test(next) || /^[\p{Ll}`]/u.test(line);
  }
  if (LINE_MARK.test(next) && (LINE_MARK.test(line) || ENDS_IN_COLON.test(line))) return true;
  const firstWord = next.split(' ', 1)[0] ?? '';
  const wouldHaveFitted = widthOf(line) + Math.min(widthOf(firstWord), 80) < MIN_WRAP;
  if (!wouldHaveFitted) return false;
  return !STARTS_MID_SENTENCE.test(next) && !ENDS_MID_SENTENCE.test(line) && !ENDS_IN_SHORT_WORD.test(line);
}

/** A line without its indent and the marks of quotes. */
const LINE_CONTENT = /[^\s>][^\r\n]*/g;

function endsAtLineBreaks(text: string): number[] {
  if (!/[\r\n]/.test(text)) return [];
  const lines = [...text.matchAll(LINE_CONTENT)].map(({ index, 0: line }) => ({ index, line: line.trimEnd() }));
  return lines.flatMap(({ index, line }, at) => {
    const next = lines[at + 1]?.line;
    return next !== undefined && isLineOfItsOwn(line, next) ? index + line.length : [];
  });
}

function labelLength(sentence: string): number {
  const marked = BOLD_LABEL.exec(sentence) ?? CHECKBOX.exec(sentence);
  const key = KEY.exec(sentence)?.[0] ?? '';
  // A key belongs to its value, but a label such as "Why:" speaks for several sentences.
  const isLabel = key !== '' && !key.includes('`') && sentence.slice(key.length, 400).trim().split(' ').length > 3;
  const length = afterGap(sentence, marked?.[0].length ?? (isLabel ? key.length : 0));
  return length < sentence.length ? length : 0;
}

/** Where a sentence ends with the silencing comment that follows it. `text` is `written` with spaces for those. */
function withComment(written: string, text: string, end: number): number {
  const close = written.slice(end, afterGap(text, end)).lastIndexOf('-->');
  return close < 0 ? end : end + close + 3;
}

/** The sentences of the paragraph at a span of the source. None ends inside code, brackets, quotes or emphasis. */
export function sentencesIn(source: string, { from, to }: Span): Sentence[] {
  const written = source.slice(from, to);
  const text = withSilencingBlanked(written);
  const breaks = [...endsAtFullStops(text), ...endsAtLineBreaks(text)];
  const enclosing = spanFinder(breaks.length > 0 ? enclosedSpans(text) : []);
  const ends = [...breaks.filter((end) => !enclosing(end)).sort((a, b) => a - b), text.length];
  const sentences: Sentence[] = [];
  let start = 0;
  for (const end of ends) {
    if (end <= start) continue;
    sentences.push({
      from: from + start,
      to: from + withComment(written, text, end),
      labelEnd: from + start + labelLength(text.slice(start, end)),
    });
    start = afterGap(text, end);
  }
  return sentences;
}
