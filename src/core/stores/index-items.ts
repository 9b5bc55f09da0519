import { allBlocks, type Block } from '../markdown/blocks';
import { findLinks, type Link, type Span } from '../markdown/links';
import { isEntry, LIST_MARKER, type Outline } from '../markdown/outline';
import { lineOffsets } from '../text';

interface IndexLink extends Link {
  /** The Markdown file that it leads to, which need not exist. */
  readonly path: string;
}

/** One topic's share of an index line: its link, with its decoration and its hook. */
export interface Listing extends Span {
  readonly link: IndexLink;
  readonly hook: string;
}

/** A block of an index. With listings it is an index line, and without it is a note. */
export interface IndexItem {
  readonly block: Block;
  readonly listings: readonly Listing[];
  /** The other links in its own lines. */
  readonly mentions: readonly IndexLink[];
  readonly children: readonly IndexItem[];
}

/** What may stand before an index line's link: symbols, a checkbox, or a bold label of up to three words. */
const DECORATION = /^(?:\[[ xX]\])?[^\p{L}\p{N}]*(?:(\*\*|__)[^\s*_.]+(?: [^\s*_.]+){0,2}\1[^\p{L}\p{N}]*)?$/u;
const OWN_DECORATION = /(?:\p{Extended_Pictographic}\uFE0F? ?)*[*_~]*$/u;
const SEPARATOR = /(?:\s*[·•|;,/+&、，；]|\s+and)\s*$/;
const HOOK_START = /^[*_~]*\s*(?:[—–:：]|--?\s)\s*/;

interface OwnText extends Span {
  readonly links: readonly IndexLink[];
  /** Whether it starts with the first of them. */
  readonly leads: boolean;
}

/** Splits an index line among its links. A link inside another topic's hook is only a mention. */
function listingsOf(source: string, own: OwnText, hasOwnLine: ReadonlySet<string>): Listing[] {
  const starts = own.links.flatMap((link, at) => {
    const previous = own.links[at - 1]?.to ?? own.from;
    const before = source.slice(previous, link.from).slice(-200);
    const decoration = OWN_DECORATION.exec(before)?.[0] ?? '';
    const lead = before.slice(0, before.length - decoration.length);
    const gap = (SEPARATOR.exec(lead) ?? /\s*$/.exec(lead))?.[0] ?? '';
    const separated = SEPARATOR.test(lead) || /^[*_~\s]*$/.test(lead);
    const hooked = HOOK_START.test(source.slice(link.to, own.to)) && (separated || /[.。\n]\s*$/.test(lead));
    const from = link.from - decoration.length;
    return at === 0 || hooked || (separated && !hasOwnLine.has(link.path)) ? [{ link, from, gap }] : [];
  });
  return starts.map(({ link, from }, at) => {
    const next = starts[at + 1];
    const to = next ? Math.max(link.to, next.from - next.gap.length) : own.to;
    const rest = source.slice(link.to, to);
    const hook = (HOOK_START.test(rest) ? rest.replace(HOOK_START, '') : rest.replace(/^[*_~]+/, '')).replace(
      /\s+/g,
      ' ',
    );
    return { link, from, to, hook: hook.trim() };
  });
}

export function indexItems(
  outline: Outline,
  resolve: (link: Link) => string | undefined,
  written: readonly Link[] = findLinks(outline.source, outline.bodyLine),
): IndexItem[] {
  const { source, blocks } = outline;
  const offsets = lineOffsets(source);
  const links = written.flatMap((link) => {
    const path = resolve(link);
    return path !== undefined && /\.md$/i.test(path) ? [{ path, ...link }] : [];
  });

  let next = 0;
  const ownTexts = new Map<Block, OwnText>();
  for (const block of allBlocks(blocks)) {
    const from = offsets[block.start] ?? 0;
    const to = from + source.slice(from, offsets[block.ownEnd]).trimEnd().length;
    const first = next;
    while ((links[next]?.from ?? Infinity) < to) next++;
    const own = links.slice(first, next).filter((link) => link.from >= from);
    const lead = own[0] && source.slice(from, own[0].from).replace(LIST_MARKER, '');
    const leads =
      ['item', 'paragraph'].includes(block.kind) && lead !== undefined && lead.length < 80 && DECORATION.test(lead);
    ownTexts.set(block, { from, to, links: own, leads });
  }
  const hasOwnLine = new Set(
    [...ownTexts.values()].flatMap(({ leads, links: [link] }) => (leads && link ? [link.path] : [])),
  );

  const itemsOf = (level: readonly Block[]): IndexItem[] =>
    level.filter(isEntry).map((block) => {
      const own = ownTexts.get(block);
      const listings = own?.leads ? listingsOf(source, own, hasOwnLine) : [];
      const listed = new Set(listings.map(({ link }) => link));
      const mentions = own?.links.filter((link) => !listed.has(link)) ?? [];
      return { block, listings, mentions, children: itemsOf(block.children) };
    });
  return itemsOf(blocks);
}

export function allItems(items: readonly IndexItem[], all: IndexItem[] = []): IndexItem[] {
  for (const item of items) {
    all.push(item);
    allItems(item.children, all);
  }
  return all;
}

/** The items that are neither sections nor nested in another item. */
export const outermost = (items: readonly IndexItem[]): IndexItem[] =>
  items.flatMap((item) => (item.block.kind === 'section' ? outermost(item.children) : [item]));

/** Whether an item is or holds an index line. */
export const hasListings = (item: IndexItem): boolean => item.listings.length > 0 || item.children.some(hasListings);

/** The parts of a note that can go while every index line in it stays where it is. */
export const plainParts = (item: IndexItem): IndexItem[] =>
  hasListings(item) ? (item.listings.length > 0 ? [] : item.children.flatMap(plainParts)) : [item];
