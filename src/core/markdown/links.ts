import { unescape } from 'node:querystring';
import { lineOffsets, splice } from '../text';
import { verbatimRanges } from './blocks';

export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Link extends Span {
  readonly kind: 'wiki' | 'markdown';
  /** Without its anchor, and for a Markdown link with escapes undone. */
  readonly target: string;
  /** What the link shows, as written: its text, its alias, or else its target. */
  readonly label: string;
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?![ \t]*(?:\r?\n|[-*+] |#))){1,2000}?(?<!`)\1(?!`)/g;
const LABEL = String.raw`(?:\\.|[^[\]\\]|\[[^[\]]{0,200}\]){0,1000}`;
const DESTINATION = String.raw`(?:[^()\n]|\([^()\n]{0,200}\)){0,2000}`;
// More lenient than CommonMark: Claude follows `[Title](my notes.md)` as readily as a well-formed link.
const LINK = new RegExp(String.raw`(?<![!\\])\[(?:(${LABEL})\]\((${DESTINATION})\)|\[([^[\]\n]{1,300})\]\])`, 'gd');

/** Tells a link from `[[ -f x ]]` in a shell, `[[...slug]]` in a route, and with what precedes it from `list[[1]]`. */
const WIKI_NAME = /^(?:[^\s.:#$"'-]| +[\p{L}\p{N}_-]+ *$)/u;

export const codeSpans = (text: string): Span[] =>
  [...text.matchAll(CODE_SPAN)].map(({ index, 0: span }) => ({ from: index, to: index + span.length }));

const blanked = (text: string, spans: readonly Span[]): string =>
  splice(
    text,
    spans.map((span) => ({ ...span, text: text.slice(span.from, span.to).replace(/[^\r\n]/g, '\0') })),
  );

/** The text with its code and block comments overwritten, so that offsets stay the same. */
function prose(source: string, bodyLine: number): string {
  const offsets = lineOffsets(source);
  const ranges = /```|~~~|<!--|^(?: {4}|\t)/m.test(source) ? verbatimRanges(source, bodyLine) : [];
  const blocks = [{ start: 0, end: bodyLine }, ...ranges].map(({ start, end }) => ({
    from: offsets[start] ?? 0,
    to: offsets[end] ?? source.length,
  }));
  const text = blanked(source, blocks);
  return blanked(text, codeSpans(text));
}

function destinationOf(written: string): string {
  const path = written
    .trim()
    .replace(/\s+(?:"[^"]*"|'[^']*')$/, '')
    .replace(/^<(.*)>$/, '$1');
  return unescape(path.replace(/#.*/, '').replace(/\\([^\w\s])/g, '$1'));
}

function linksIn(text: string, source: string): Link[] {
  return [...text.matchAll(LINK)].flatMap((match): Link[] => {
    const [label, destination, wiki] = [1, 2, 3].map((group) => {
      const span = match.indices?.[group];
      return span && source.slice(...span);
    });
    const span = { from: match.index, to: match.index + match[0].length };
    if (wiki === undefined) {
      return [{ ...span, kind: 'markdown', target: destinationOf(destination ?? ''), label: label ?? '' }];
    }
    const [written = '', alias] = wiki.split(/\\?\|/);
    const target = written.replace(/#.*/, '').trim();
    const isName = WIKI_NAME.test(written) && !/\w/.test(source[match.index - 1] ?? '');
    return isName ? [{ ...span, kind: 'wiki', target, label: alias?.trim() || target }] : [];
  });
}

/** The `wanted` links outside code, in order. Blocks are only parsed if the text may hold one. */
export const findLinks = (source: string, bodyLine = 0, wanted: (link: Link) => boolean = () => true): Link[] =>
  linksIn(source, source).some(wanted) ? linksIn(prose(source, bodyLine), source).filter(wanted) : [];
