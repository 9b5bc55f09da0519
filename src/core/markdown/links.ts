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
  /** Where its target is written. */
  readonly at: Span;
  /** The heading that it names after a `#`. */
  readonly anchor?: string | undefined;
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?![ \t]*(?:\r?\n|[-*+] |#))){1,2000}?(?<!`)\1(?!`)/g;
const LABEL = String.raw`(?:\\.|[^[\]\\]|\[[^[\]]{0,200}\]){0,1000}`;
const DESTINATION = String.raw`(?:[^()\n]|\([^()\n]{0,200}\)){0,2000}`;
// More lenient than CommonMark: Claude follows `[Title](my notes.md)` as readily as a well-formed link.
const LINK = new RegExp(String.raw`(?<![!\\])\[(?:(${LABEL})\]\((${DESTINATION})\)|\[([^[\]\n]{1,300})\]\])`, 'g');

/** Tells a link from `[[ -f x ]]` in a shell, `[[...slug]]` in a route, and with what precedes it from `list[[1]]`. */
const WIKI_NAME = /^(?:[^\s.:#$"'-]| +[\p{L}\p{N}_-]+ *$)/u;

export const codeSpans = (text: string): Span[] =>
  [...text.matchAll(CODE_SPAN)].map(({ index, 0: span }) => ({ from: index, to: index + span.length }));

const blanked = (text: string, spans: readonly Span[]): string =>
  splice(
    text,
    spans.map((span) => ({ ...span, text: text.slice(span.from, span.to).replace(/[^\r\n]/g, '\0') })),
  );

/** The text with its code blocks and block comments overwritten, so that offsets stay the same. */
function withoutBlocks(source: string, bodyLine: number): string {
  const offsets = lineOffsets(source);
  const ranges = /```|~~~|<!--|^(?: {4}|\t)/m.test(source) ? verbatimRanges(source, bodyLine) : [];
  const blocks = [{ start: 0, end: bodyLine }, ...ranges].map(({ start, end }) => ({
    from: offsets[start] ?? 0,
    to: offsets[end] ?? source.length,
  }));
  return blanked(source, blocks);
}

/** The same, without its code spans too. */
function prose(source: string, bodyLine: number): string {
  const text = withoutBlocks(source, bodyLine);
  return blanked(text, codeSpans(text));
}

/** A path as a Markdown link's destination. */
export const asDestination = (path: string): string =>
  path.replace(/[\s()<>%#]/g, (one) => encodeURIComponent(one).replace('(', '%28').replace(')', '%29'));

function destinationOf(written: string, offset: number): Pick<Link, 'target' | 'at' | 'anchor'> {
  const whole = written
    .trim()
    .replace(/(?<!\s)\s+(?:"[^"]*"|'[^']*')$/, '')
    .replace(/^<(.*)>$/, '$1');
  const [path = '', anchor] = whole.split('#', 2);
  const from = offset + written.indexOf(whole);
  return { target: unescape(path.replace(/\\([^\w\s])/g, '$1')), at: { from, to: from + path.length }, anchor };
}

/** `match` may be of a blanked copy of the source. */
function linkOf(match: RegExpExecArray, source: string): Link | undefined {
  const [from, to] = [match.index, match.index + match[0].length];
  if (match[1] !== undefined) {
    const label = source.slice(from + 1, from + 1 + match[1].length);
    const start = from + label.length + 3;
    return { from, to, kind: 'markdown', label, ...destinationOf(source.slice(start, to - 1), start) };
  }
  const [written = '', alias] = source.slice(from + 2, to - 2).split(/\\?\|/);
  if (!WIKI_NAME.test(written) || /\w/.test(source[from - 1] ?? '')) return undefined;
  const [name = '', anchor] = written.split('#', 2);
  const target = name.trim();
  const start = from + 2 + name.indexOf(target);
  const at = { from: start, to: start + target.length };
  return { from, to, kind: 'wiki', target, at, anchor, label: alias?.trim() || target };
}

function* linksIn(text: string, source: string, wanted: (link: Link) => boolean): Generator<Link> {
  for (const match of text.matchAll(LINK)) {
    const link = linkOf(match, source);
    if (link && wanted(link)) yield link;
  }
}

/** The `wanted` links outside code, in order. Blocks are only parsed if the text may hold one. */
export const findLinks = (source: string, bodyLine = 0, wanted: (link: Link) => boolean = () => true): Link[] =>
  linksIn(source, source, wanted).next().done ? [] : [...linksIn(prose(source, bodyLine), source, wanted)];

const DEFINITION = /^( {0,3}\[([^\]^\n][^\]\n]{0,300})\]:[ \t]+)(<[^>\n]+>|\S+)/gm;

/** The lines that give reference links their destinations. */
export const findDefinitions = (source: string, bodyLine = 0): Link[] =>
  [...(source.includes(']:') ? prose(source, bodyLine) : '').matchAll(DEFINITION)].map(
    ({ index: from, 0: whole, 1: lead = '', 2: label = '', 3: written = '' }) => ({
      kind: 'markdown',
      from,
      to: from + whole.length,
      label,
      ...destinationOf(written, from + lead.length),
    }),
  );

/** The names of Markdown files that stand alone in backticks. */
export function findFileNames(source: string, bodyLine = 0): Link[] {
  const names = [...source.matchAll(/(?<![`[])`([^`\s]{1,300}\.md)`(?![`\]])/g)];
  const text = names.length > 0 ? withoutBlocks(source, bodyLine) : '';
  return names
    .filter(({ index }) => text[index] === '`')
    .map(({ index: from, 0: label, 1: target = '' }) => {
      const to = from + label.length;
      return { kind: 'markdown', from, to, label, target, at: { from: from + 1, to: to - 1 } };
    });
}
