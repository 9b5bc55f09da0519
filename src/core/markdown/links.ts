import { unescape } from 'node:querystring';
import { lineOffsets, splice, type Span } from '../base/text';
import { verbatimRanges } from './blocks';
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

/** The lines that give labelled links their destinations. */
export const findDefinitions = (source: string, bodyLine = 0): Link[] =>
  [...(source.includes(']:') ? prose(source, bodyLine) : '').matchAll(DEFINITION)].map(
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

export const labelKey = (label: string): string => label.trim().toLowerCase();

/** The links that take their target from one of these definitions. */
export function findLabelledLinks(source: string, bodyLine: number, definitions: readonly Link[]): Link[] {
  if (definitions.length === 0) return [];
  const byLabel = new Map(definitions.toReversed().map((one) => [labelKey(one.label), one]));
  const starts = new Set(definitions.map(({ from }) => source.indexOf('[', from)));
  return [...prose(source, bodyLine).matchAll(LABELLED)].flatMap(({ index: from, 0: whole, groups }): Link[] => {
    const label = source.slice(from + 1, from + 1 + (groups?.text?.length ?? 0));
    const definition = byLabel.get(labelKey(groups?.label || label));
    return definition && !starts.has(from)
      ? [{ ...definition, kind: 'labelled', from, to: from + whole.length, label }]
      : [];
  });
}

const NAME_END = /\.md(?![\w/-]|\.\w)/g;

/** The word and the folders before a `.md`, read backwards from there. An import, an address or a pattern has none. */
const NAME_START =
  /(?<=(?<![\p{L}\p{M}\p{N}_.~/\\@:${}<>%-]|[\w/]\*)(?<stem>[\p{L}\p{N}_.~/][\p{L}\p{M}\p{N}_.~/-]{0,300}))/uy;

function* namePlaces(source: string): Generator<Span> {
  for (const { index, 0: end } of source.matchAll(NAME_END)) {
    NAME_START.lastIndex = index;
    const stem = NAME_START.exec(source)?.groups?.stem;
    if (stem) yield { from: index - stem.length, to: index + end.length };
  }
}

/** What may follow a name inside its backticks: a line number or a heading. */
const PLACE_IN_FILE = /^(?::\d[\d-]*|#\S*)?$/;

function nameAt(source: string, at: Span, code: Span | undefined): Link {
  const target = source.slice(at.from, at.to);
  const isAlone = code?.from === at.from - 1 && PLACE_IN_FILE.test(source.slice(at.to, code.to - 1));
  const { from, to } = isAlone ? code : at;
  const isInCommand = code ? !isAlone : /=["']$/.test(source.slice(Math.max(0, from - 2), from));
  return { kind: 'name', from, to, at, target, label: source.slice(from, to), isInCommand };
}

/** The `wanted` names of Markdown files that stand outside links and blocks of code. */
export function findFileNames(source: string, bodyLine: number, wanted: (link: Link) => boolean): Link[] {
  const named = [...namePlaces(source)].filter(({ from }) => !source.endsWith('](', from));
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
  const definitions = findDefinitions(text, bodyLine).filter(wanted);
  const labelled = findLabelledLinks(text, bodyLine, definitions);
  const labelledAround = spanFinder(labelled);
  const names = findFileNames(text, bodyLine, wanted).filter(({ from }) => !labelledAround(from));
  return [...findLinks(text, bodyLine, wanted), ...definitions, ...labelled, ...names].sort((a, b) => a.from - b.from);
}
