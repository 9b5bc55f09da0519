import { unescape } from 'node:querystring';
import { applySplices, lineOffsets, type Span } from '../base/text';
import { allMatches } from '../secrets/matches';
import { codeAndCommentRanges } from './blocks';
import { spanFinder } from './spans';

/** One way in which Markdown points to a file. */
export interface Link extends Span {
  /**
   * `markdown` is `[text](file.md)`, `wiki` is `[[file]]` and `name` is a file's name or path, bare or in backticks.
   * `labelled` is `[text][label]`, whose target stands in a `definition`: `[label]: file.md`.
   */
  readonly kind: 'markdown' | 'wiki' | 'name' | 'labelled' | 'definition';
  /** Without its anchor, and for a Markdown link with escapes undone. */
  readonly target: string;
  /** What the link shows, as written: its text, its alias, or else its target. */
  readonly label: string;
  /** Where its target is written. */
  readonly at: Span;
  /** The heading that it names after a `#`. */
  readonly anchor?: string | undefined;
  /** For a name that is only part of a piece of code, such as a command or an HTML tag. */
  readonly isInCommand?: boolean;
}

/** Inline code between equal runs of backticks. It doesn't go on past a blank line, or into an item or a heading. */
const CODE_SPAN = /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?![ \t]*(?:\r?\n|[-*+] |#))){1,2000}?(?<!`)\1(?!`)/g;
/** The text of a link, which may hold escapes and one level of brackets. */
const LABEL = String.raw`(?:\\.|[^[\]\\]|\[[^[\]]{0,200}\]){0,1000}`;
/** The destination of a link, which may hold one level of parentheses. */
const DESTINATION = String.raw`(?:[^()\n]|\([^()\n]{0,200}\)){0,2000}`;
/**
 * `[label](destination)` or `[[name]]`, with a group for each of the three. It is more lenient than CommonMark, since
 * Claude follows `[Title](my notes.md)` as readily as a well-formed link.
 */
const LINK = new RegExp(String.raw`(?<![!\\])\[(?:(${LABEL})\]\((${DESTINATION})\)|\[([^[\]\n]{1,300})\]\])`, 'g');

/** How the name in a wiki link starts. The shell's `[[ -f x ]]` and a route's `[[...slug]]` don't match. */
const WIKI_NAME = /^(?:[^\s.:#$"'-]| +[\p{L}\p{N}_-]+ *$)/u;

export const codeSpans = (text: string): Span[] =>
  allMatches(CODE_SPAN, text).map(({ index, 0: span }) => ({ from: index, to: index + span.length }));

const blankOut = (text: string, spans: readonly Span[]): string =>
  applySplices(
    text,
    spans.map((span) => ({ ...span, text: text.slice(span.from, span.to).replace(/[^\r\n]/g, '\0') })),
  );

/** A fence, a comment or an indented line. A text without any has no block of code and no comment. */
const CODE_OR_COMMENT_HINT = /```|~~~|<!--|^(?: {4}|\t)/m;

/** The text with its code blocks and block comments overwritten, so that offsets stay the same. */
function withoutBlocks(source: string, bodyLine: number): string {
  const offsets = lineOffsets(source);
  const ranges = CODE_OR_COMMENT_HINT.test(source) ? codeAndCommentRanges(source, bodyLine) : [];
  const blocks = [{ start: 0, end: bodyLine }, ...ranges].map(({ start, end }) => ({
    from: offsets[start] ?? 0,
    to: offsets[end] ?? source.length,
  }));
  return blankOut(source, blocks);
}

/** The text with its code blocks, block comments and code spans overwritten, so that offsets stay the same. */
function withoutCode(source: string, bodyLine: number): string {
  const text = withoutBlocks(source, bodyLine);
  return blankOut(text, codeSpans(text));
}

/** A path as a Markdown link's destination. */
export const encodeLinkDestination = (path: string): string =>
  path.replace(/[\s()<>%#]/g, (one) => encodeURIComponent(one).replace('(', '%28').replace(')', '%29'));

/** The quoted title that ends the destination in `[text](file.md "Title")`. */
const LINK_TITLE = /(?<!\s)\s+(?:"[^"]*"|'[^']*')$/;

/** A backslash and the punctuation that it escapes, such as `\(`. */
const ESCAPED_PUNCTUATION = /\\([^\w\s])/g;

function destinationOf(written: string, offset: number): Pick<Link, 'target' | 'at' | 'anchor'> {
  const whole = written
    .trim()
    .replace(LINK_TITLE, '')
    .replace(/^<(.*)>$/, '$1');
  const [path = '', anchor] = whole.split('#', 2);
  const from = offset + written.indexOf(whole);
  return { target: unescape(path.replace(ESCAPED_PUNCTUATION, '$1')), at: { from, to: from + path.length }, anchor };
}

/** The bar in `[[file|alias]]`, which is escaped inside a table. */
const ALIAS_BAR = /\\?\|/;

/** The link that a match of `LINK` stands for. The match may come from a copy of `source` whose code is overwritten. */
function linkOf(match: RegExpExecArray, source: string): Link | undefined {
  const from = match.index;
  const to = from + match[0].length;
  if (match[1] !== undefined) {
    const label = source.slice(from + 1, from + 1 + match[1].length);
    const start = from + label.length + 3;
    return { from, to, kind: 'markdown', label, ...destinationOf(source.slice(start, to - 1), start) };
  }
  const [written = '', alias] = source.slice(from + 2, to - 2).split(ALIAS_BAR);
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
export function findLinks(source: string, bodyLine = 0, wanted: (link: Link) => boolean = () => true): Link[] {
  const hasCandidate = !linksIn(source, source, wanted).next().done;
  return hasCandidate ? [...linksIn(withoutCode(source, bodyLine), source, wanted)] : [];
}

/**
 * A line such as `[label]: file.md`. The groups are all that precedes the destination, the label, and the destination.
 */
const DEFINITION = /^( {0,3}\[([^\]^\n][^\]\n]{0,300})\]:[ \t]+)(<[^>\n]+>|\S+)/gm;

/** The lines that give labelled links their destinations. */
export const findLinkDefinitions = (source: string, bodyLine = 0): Link[] =>
  [...(source.includes(']:') ? withoutCode(source, bodyLine) : '').matchAll(DEFINITION)].map(
    ({ index: from, 0: whole, 1: lead = '', 2: label = '', 3: written = '' }) => ({
      kind: 'definition',
      from,
      to: from + whole.length,
      label,
      ...destinationOf(written, from + lead.length),
    }),
  );

/** `[text][label]`, `[label][]` or `[label]`. */
const LABELLED = /(?<![\\[\]])\[(?<text>[^[\]\n]{1,300})\](?:\[(?<label>[^[\]\n]{0,300})\]|(?![([\]]))/g;

export const normalizeLinkLabel = (label: string): string => label.trim().toLowerCase();

/** The links that take their target from one of these definitions. */
export function findReferenceStyleLinks(source: string, bodyLine: number, definitions: readonly Link[]): Link[] {
  if (definitions.length === 0) return [];
  const byLabel = new Map(definitions.toReversed().map((one) => [normalizeLinkLabel(one.label), one]));
  const starts = new Set(definitions.map(({ from }) => source.indexOf('[', from)));
  return [...withoutCode(source, bodyLine).matchAll(LABELLED)].flatMap(({ index: from, 0: whole, groups }): Link[] => {
    const label = source.slice(from + 1, from + 1 + (groups?.text?.length ?? 0));
    const definition = byLabel.get(normalizeLinkLabel(groups?.label || label));
    if (!definition || starts.has(from)) return [];
    return [{ ...definition, kind: 'labelled', from, to: from + whole.length, label }];
  });
}

/** The `.md` that ends a file's name, and not that of `.mdx` or `.md.bak`. */
const NAME_END = /\.md(?![\w/-]|\.\w)/g;

/** The word and the folders before a `.md`, read backwards from there. An import, an address or a pattern has none. */
const NAME_START =
  /(?<=(?<![\p{L}\p{M}\p{N}_.~/\\@:${}<>%-]|[\w/]\*)(?<stem>[\p{L}\p{N}_.~/][\p{L}\p{M}\p{N}_.~/-]{0,300}))/uy;

function* fileNameSpans(source: string): Generator<Span> {
  for (const { index, 0: end } of source.matchAll(NAME_END)) {
    NAME_START.lastIndex = index;
    const stem = NAME_START.exec(source)?.groups?.stem;
    if (stem) yield { from: index - stem.length, to: index + end.length };
  }
}

/** What may follow a name inside its backticks: a line number or a heading. */
const PLACE_IN_FILE = /^(?::\d[\d-]*|#\S*)?$/;

/** The `="` before the value of an HTML attribute. */
const ATTRIBUTE_START = /=["']$/;

function nameAt(source: string, at: Span, code: Span | undefined): Link {
  const target = source.slice(at.from, at.to);
  const isAlone = code?.from === at.from - 1 && PLACE_IN_FILE.test(source.slice(at.to, code.to - 1));
  const { from, to } = isAlone ? code : at;
  const isInCommand = code ? !isAlone : ATTRIBUTE_START.test(source.slice(Math.max(0, from - 2), from));
  return { kind: 'name', from, to, at, target, label: source.slice(from, to), isInCommand };
}

/** The `wanted` names of Markdown files that stand outside links and blocks of code. */
export function findFileNames(source: string, bodyLine: number, wanted: (link: Link) => boolean): Link[] {
  const named = [...fileNameSpans(source)].filter(({ from }) => !source.endsWith('](', from));
  const candidates = named.filter((at) => wanted(nameAt(source, at, undefined)));
  if (candidates.length === 0) return [];
  const linkAround = spanFinder(
    [...source.matchAll(LINK)].map(({ index, 0: link }) => ({ from: index, to: index + link.length })),
  );
  const places = candidates.filter(({ from }) => !linkAround(from));
  const text = withoutBlocks(source, bodyLine).replace(DEFINITION, (line) => '\0'.repeat(line.length));
  const codeAround = spanFinder(codeSpans(text));
  return places.filter(({ from }) => text[from] !== '\0').map((at) => nameAt(source, at, codeAround(at.from)));
}

/** Every `wanted` link of any kind, in order. An image or an embedded note points to its file as a link does. */
export function findAllLinks(source: string, bodyLine: number, wanted: (link: Link) => boolean): Link[] {
  const text = source.replaceAll('![', ' [');
  const definitions = findLinkDefinitions(text, bodyLine).filter(wanted);
  const labelled = findReferenceStyleLinks(text, bodyLine, definitions);
  const labelledAround = spanFinder(labelled);
  const names = findFileNames(text, bodyLine, wanted).filter(({ from }) => !labelledAround(from));
  return [...findLinks(text, bodyLine, wanted), ...definitions, ...labelled, ...names].sort((a, b) => a.from - b.from);
}
