// The ways to make room in an index that lose nothing, and what a choice of them does to the store.
import { lineEndOf, lineOffsets, spliceWithin, withLf, type LineRange, type Span, type Splice } from '../../base/text';
import { clipped, listed } from '../../base/words';
import type { Setup } from '../../loading/setup';
import type { Block } from '../../markdown/blocks';
import { cellsOf, dedented, LIST_MARKER, ownText, spanOfBlock, standaloneText, titleOf } from '../../markdown/outline';
import { indexPage, topicPage } from '../../model/page';
import { relinkSplices } from '../../model/relink';
import { withoutStatements } from '../../model/removal';
import { isLeadIn, structureOf } from '../../model/statements';
import { allItems, type IndexItem } from '../../model/stores/index-items';
import type { Index, Store, Topic } from '../../model/stores/store';
import type { Part } from '../../plan/intent';
import { rewrite, type Change } from '../../plan/plan';
import { appendix } from '../appendix';
import { indexLine, LINE_LENGTH, oneLine, shortHook } from '../index-lines';
import { joinedBlocks } from '../index-texts';
import { hookIn } from '../listings';
import { freePath, newTopic, slugOf } from '../new-topic';
import { countedFromOne } from '../place-blocks';
import { atLevel, closed, withDefinitions } from '../promoted-text';

/** A topic that is to be made from items of the index. */
export interface Gathering {
  readonly title: string;
  readonly type: string;
}

export type Move =
  /** An index line's long hook and the notes under it go into its own topic. */
  | { readonly kind: 'detail'; readonly item: IndexItem; readonly topic: Topic }
  /** The items that share a `Gathering` go there, and one line takes the place of the first. */
  | { readonly kind: 'extract' | 'gather'; readonly items: readonly IndexItem[]; readonly into: Gathering };

export interface Outcome {
  readonly index: string;
  /** The text that leaves the index. */
  readonly moved: readonly Part[];
  /** The changes to topics, which take longer to work out. */
  readonly topics: () => Change[];
}

/** Up to a word's end, since the name stands in the index line too. */
const shortSlug = (title: string): string => /^.{12,36}(?=-|$)/.exec(slugOf(title))?.[0] ?? slugOf(title, 36);

const SHORT_LINE = LINE_LENGTH - 20;

/** What an index line's hook becomes, if that is worth a change. */
export function shortened({ outline }: Index, item: IndexItem): Splice | undefined {
  const {
    block,
    listings: [listing],
  } = item;
  const text = ownText(outline, block);
  if (!listing || (text.length <= LINE_LENGTH + 10 && !text.includes('\n'))) return undefined;
  const { from, to } = listing.hookAt;
  const hasCell = block.kind === 'row' && outline.source.slice(listing.link.to, from).includes('|');
  const whole = hasCell ? outline.source.slice(from, to) : listing.hook;
  const hook = hookIn(item, shortHook(whole, Math.max(50, SHORT_LINE - (from - listing.from))));
  return hook.length + 3 < to - from ? { from, to, text: hasCell ? hook : hook && ` — ${hook}` } : undefined;
}

/** Gives a function that carries out any choice of moves. It is called many times while a choice is searched for. */
export function mover(setup: Setup, store: Store, index: Index): (moves: readonly Move[]) => Outcome {
  const { machine } = setup;
  const { outline } = index;
  const { source } = outline;
  const offsets = lineOffsets(source);
  const page = indexPage(store);
  const structure = structureOf(source, outline.bodyLine);
  const hooks = new Map<IndexItem, Splice | undefined>();
  const sections = new Map(
    allItems(index.items).flatMap(({ block, children }) => children.map((child) => [child, block])),
  );

  const namesOf = (items: readonly IndexItem[]): string[] =>
    items.flatMap((item) =>
      ['section', 'table'].includes(item.block.kind) && item.children.length > 0
        ? namesOf(item.children.slice(0, 8))
        : (store.topics.get(item.listings[0]?.link.path ?? '')?.title ??
          firstCell(titleOf(outline, item.block), item.block)),
    );

  /** The first few titles, and how many entries follow them. */
  function contentsOf(items: readonly IndexItem[]): string {
    const names = namesOf(items.slice(0, 5)).map((name) => clipped(name.replace(/[.:。：]$/, ''), 40));
    const shown = names.filter((_, at) => at === 0 || names.slice(0, at + 1).join(', ').length < 75);
    const rest = Math.max(items.length, names.length) - shown.length;
    return listed([...shown, ...(rest > 0 ? [`${rest} more`] : [])], 9);
  }

  /** Some lines as they should stand in a file that may lie in another folder. */
  function textFor(path: string, { start, end }: LineRange, from = offsets[start] ?? 0): string {
    const isElsewhere = machine.paths.dirname(path) !== store.dir;
    const splices = page && isElsewhere ? relinkSplices(setup, page, () => undefined, path) : [];
    return withLf(spliceWithin(source, { from, to: offsets[end] ?? source.length }, splices)).trimEnd();
  }

  function detailChange({ item, topic }: Extract<Move, { kind: 'detail' }>): Change[] {
    const own = topicPage(store, topic);
    const cut = hooks.get(item);
    const whole = cut && textFor(topic.path, { start: 0, end: item.block.ownEnd }, cut.from);
    const hook = oneLine(whole ?? '').replace(/^(?:[—–:：]|--?\s)\s*/, '');
    const isKnown = oneLine(own?.source ?? '').includes(hook) || oneLine(cut?.text ?? '').includes(hook);
    const notes = dedented(
      textFor(topic.path, { start: item.block.ownEnd, end: item.block.end }).replace(/^\s*\n/, ''),
    );
    const parts = [...(isKnown ? [] : [`**From the index:** ${hook}`]), ...(notes ? [notes] : [])];
    if (!own || parts.length === 0) return [];
    const added = appendix(own.source, topic.content?.body ?? '', withDefinitions(parts.join('\n\n'), source));
    const change = rewrite(setup, topic.path, 'destination', topic.content, own.source + added);
    return [{ ...change, keepsAge: true }];
  }

  /** The lead-ins and outer items that give a block its meaning, less those that go with it or that link to a file. */
  function leadsOf({ start }: Block, going: ReadonlySet<number>): string[] {
    const { parents = [] } = structure.statements.find(({ from }) => from >= (offsets[start] ?? 0)) ?? {};
    return parents
      .filter((one) => ['lead-in', 'item'].includes(one.kind) && one.start < start && !going.has(one.start))
      .map(({ spans }) => oneLine(source.slice(spans[0]?.from ?? 0, spans.at(-1)?.to ?? 0)))
      .filter((text) => text && !/\]\(|\[\[/.test(text));
  }

  /** Each run of items stands under the lead-ins that it had, and under its heading where they come from several. */
  function bodyOf(items: readonly IndexItem[]): string {
    const around = items.map((item) => sections.get(item));
    const going = new Set(items.map(({ block }) => block.start));
    const runs: { leads: string[]; texts: string[] }[] = [];
    for (const [at, { block }] of items.entries()) {
      const section = around[at];
      if (section?.kind === 'section' && new Set(around).size > 1 && section !== around[at - 1]) {
        runs.push({ leads: [], texts: [atLevel(ownText(outline, section), 2)] });
      }
      const leads = leadsOf(block, going);
      if (runs.at(-1)?.leads.join() !== leads.join()) runs.push({ leads, texts: [] });
      const text = standaloneText(outline, block);
      runs.at(-1)?.texts.push(block.kind === 'section' ? atLevel(closed(text), 2) : text);
    }
    const texts = runs.map((run) => underLeads(run.leads, countedFromOne(joinedBlocks(run.texts))));
    return withDefinitions(joinedBlocks(texts), source);
  }

  return (moves) => {
    const groups = new Map<Gathering, IndexItem[]>();
    for (const move of moves) {
      if (move.kind !== 'detail') groups.set(move.into, [...(groups.get(move.into) ?? []), ...move.items]);
    }
    const gone = new Set(allItems([...groups.values()].flat()));
    const details = moves.filter((move) => move.kind === 'detail').filter(({ item }) => !gone.has(item));
    const [removed, splices]: [Span[], Splice[]] = [[], []];
    for (const { item } of details) {
      if (!hooks.has(item)) hooks.set(item, shortened(index, item));
      splices.push(...[hooks.get(item) ?? []].flat());
      if (item.children.length > 0) {
        removed.push(spanOfBlock(outline, { start: item.block.ownEnd, end: item.block.end }));
      }
    }

    const taken = new Set<string>();
    const made = [...groups].map(([{ title, type }, unsorted]) => {
      const items = unsorted.toSorted((a, b) => a.block.start - b.block.start);
      const path = freePath(setup, store, shortSlug(title), taken);
      const [first, ...rest] = items.map(({ block }) => block);
      const isLead =
        items.length === 1
          ? !['section', 'table', 'row'].includes(first?.kind ?? '')
          : first?.kind === 'paragraph' && items[0]?.listings.length === 0;
      // An item that only introduces others is described by those.
      const isIntroduction = first?.kind === 'item' && items.length === 1 && isLeadIn(ownText(outline, first));
      const contents = isIntroduction && items[0]?.children.length ? items[0].children : items;
      const description =
        first && isLead && contents === items ? leadOf(ownText(outline, first), first) : contentsOf(contents);
      const line = indexLine(title, machine.paths.basename(path), description, 100);
      if (first) {
        const from = offsets[first.start] ?? 0;
        const marker = (first.kind === 'item' && LIST_MARKER.exec(outline.lines[first.start] ?? '')?.[0]) || '- ';
        const runsOn =
          /^(?!\d+[.)] )[^\s#*+-]/.test(outline.lines[first.end] ?? '') &&
          !rest.some(({ start }) => start === first.end);
        const to = from + source.slice(from, offsets[first.end]).trimEnd().length;
        splices.push({
          from,
          to,
          text:
            items[0] && first.kind === 'row'
              ? asRow(items[0], cellsOf(outline.lines[first.start] ?? '').length, line.slice(2))
              : marker.replace(/\n$/, ' ') + line.slice(2) + (runsOn ? lineEndOf(source) : ''),
        });
      }
      for (const block of rest) removed.push(spanOfBlock(outline, block));
      return () => newTopic(setup, store, path, { title, type, description, body: bodyOf(items) }).change;
    });

    return {
      index: withoutStatements(structure, removed, splices),
      moved: [...removed, ...splices].map(({ from, to }) => ({ path: store.indexPath, span: { from, to } })),
      topics: () => [...details.flatMap(detailChange), ...made.map((make) => make())],
    };
  };
}

/** Items are nested in their lead-ins, so that those after them in the list don't come to stand under these too. */
function underLeads(leads: readonly string[], text: string): string {
  if (!LIST_MARKER.test(text)) return [...leads, text].join('\n\n');
  return leads.reduceRight((inner, lead) => `- ${lead}\n${inner.replace(/^(?=.)/gm, '  ')}`, text);
}

const firstCell = (title: string, { kind }: Block): string =>
  kind === 'row' ? (title.split(' · ', 1)[0] ?? '') : title;

/** An index line as a row with this many cells: its link in the first, and its hook in the last. */
function asRow(item: IndexItem, cells: number, line: string): string {
  const end = line.indexOf('.md)') + '.md)'.length;
  const [link, hook] = [line.slice(0, end), line.slice(end)].map((text) => hookIn(item, text));
  if (cells < 2) return `| ${link ?? ''} ${hook ?? ''} |`;
  return `| ${[link, ...Array<string>(cells - 2).fill(''), hook?.replace(/^— /, '')].join(' | ')} |`;
}

/** What a note says after its bold lead, which is its title. */
function leadOf(text: string, block: Block): string {
  if (block.kind === 'code') return 'A block of code';
  const words = text.replace(/^\s*(?:[-*+>]|\d+[.)])\s+/, '');
  return shortHook(words.replace(/^[^\p{L}\p{N}*_]{0,8}(\*\*|__)[^]+?\1[\s—–:：.,-]*/u, '') || words, 100);
}
