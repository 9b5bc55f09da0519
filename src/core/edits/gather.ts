// Making room in an index without losing anything: text moves into a new topic, and one line links to that.
import { exists } from '../files';
import { cutIndex } from '../loading/cut';
import type { Setup } from '../loading/setup';
import { sectionAround, unclosedBlock } from '../markdown/blocks';
import { dedented, outlineOf, textOf, titleOf } from '../markdown/outline';
import { excerpted } from '../secrets';
import { openStores, type Snapshot } from '../snapshot';
import { allItems, type IndexItem } from '../stores/index-items';
import type { Index, Store, Topic } from '../stores/store';
import { lineEndOf, lineOffsets, splice } from '../text';
import { clipped, count, listed } from '../words';
import { Refusal, rewrite, type Change, type Plan } from './plan';
import { withoutLines } from './remove-lines';
import { reviewed } from './review';

const LINE_LENGTH = 150;

function indexLine(title: string, target: string, hook: string | undefined): string {
  const link = `- [${clipped(title, 80).replace(/[[\]\\]/g, '\\$&')}](${target.replace(/[\s()<>%#]/g, (one) => encodeURIComponent(one).replace('(', '%28').replace(')', '%29'))})`;
  return hook
    ? `${link} — ${excerpted(hook, Math.max(40, LINE_LENGTH - link.length)).replaceAll('<!--', '<\\!--')}`
    : link;
}

/** A new topic, and the line that lists it. */
function newTopic(
  setup: Setup,
  { dir }: Store,
  title: string,
  hook: string,
  body: string,
): { change: Change; line: string } {
  const { machine } = setup;
  const base = title.toLowerCase().replaceAll(' ', '-');
  let name = base;
  for (let n = 2; exists(machine, machine.paths.join(dir, `${name}.md`)); n++) name = `${base}-${n}`;
  const text = `---\nname: ${name}\ndescription: ${JSON.stringify(clipped(hook, 200))}\nmetadata:\n  type: reference\n---\n\n${body}\n`;
  const change = rewrite(setup, machine.paths.join(dir, `${name}.md`), 'destination', undefined, text);
  return { change, line: indexLine(title, `${name}.md`, hook) };
}

/** The index with lines at its end, or before a fence that would swallow them. */
function withLines(source: string, lines: readonly string[]): string {
  const outline = outlineOf(source);
  const open = unclosedBlock(source, outline.bodyLine);
  const at = open ? (lineOffsets(source)[open.start] ?? 0) : source.trimEnd().length;
  const last = outline.lines.findLast((line) => line.trim());
  const text = open
    ? `${lines.join('\n')}\n\n`
    : `${last === undefined ? '' : /^\s*[-*+] /.test(last) ? '\n' : '\n\n'}${lines.join('\n')}`;
  return splice(source, [{ from: at, to: at, text: text.replaceAll('\n', lineEndOf(source)) }]);
}

const fits = (source: string): boolean => cutIndex(source).line === undefined;

function storeAt(snapshot: Snapshot, dir: string): { store: Store; index: Index } {
  const store = openStores(snapshot).find((one) => one.dir === dir);
  if (!store?.index) throw new Refusal(`${snapshot.setup.label(dir)} no longer has an index.`);
  return { store, index: store.index };
}

const withIndex = (setup: Setup, { indexPath }: Store, { outline, utf8 }: Index, text: string): Change =>
  rewrite(setup, indexPath, 'source', { text: outline.source, utf8 }, text);

/** Gives topics index lines. If those wouldn't fit, they go into one topic that only gathers links. */
export function planList(snapshot: Snapshot, dir: string, paths: readonly string[]): Plan {
  const { setup } = snapshot;
  const { store, index } = storeAt(snapshot, dir);
  const topics = paths.flatMap((path): Topic[] => [store.topics.get(path) ?? []].flat()).filter(({ item }) => !item);
  const lines = topics.map(({ title, path, description }) =>
    indexLine(title, setup.machine.paths.slashed(setup.machine.paths.relative(dir, path)), description),
  );
  const direct = withLines(index.outline.source, lines);
  const hub = fits(direct)
    ? undefined
    : newTopic(setup, store, 'More topics', listed(topics.map(({ title }) => title)), lines.join('\n'));
  const text = hub ? withLines(index.outline.source, [hub.line]) : direct;
  if (!fits(text)) {
    throw new Refusal(`${setup.label(store.indexPath)} has no room for another line. Make room there first.`);
  }
  const what = count(topics.length, 'topic');
  return reviewed(snapshot, {
    title: `List ${what}`,
    summary: `Listed ${what}.`,
    changes: topics.length === 0 ? [] : [...(hub ? [hub.change] : []), withIndex(setup, store, index, text)],
    questions: [],
    remarks: hub ? ['The index had no room for them all, so it links to one topic that does.'] : [],
  });
}

/** What is missed least comes first: long notes, then the oldest topics' lines, then whatever else is there. */
function movable(store: Store, { items, outline }: Index): IndexItem[] {
  const outermost = (level: readonly IndexItem[]): IndexItem[] =>
    level.flatMap((item) => (item.block.kind === 'section' ? outermost(item.children) : [item]));
  const rank = (item: IndexItem): [number, number] => {
    const size = textOf(outline, item.block).length;
    const topic = store.topics.get(item.listings[0]?.link.path ?? '');
    if (topic) return [topic.type === 'feedback' || topic.type === 'user' ? 3 : 1, topic.modified ?? 0];
    return size > 500 || item.block.end - item.block.start > 4 ? [0, -size] : [2, 0];
  };
  return outermost(items)
    .map((item) => ({ item, order: rank(item) }))
    .sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1])
    .map(({ item }) => item);
}

function moveOut(
  setup: Setup,
  store: Store,
  { outline }: Index,
  items: readonly IndexItem[],
): { topics: Change[]; text: string } {
  const isLinks = (item: IndexItem): boolean => allItems([item]).some(({ listings }) => listings.length > 0);
  const topics = [false, true].flatMap((links) => {
    const own = items.filter((item) => isLinks(item) === links).sort((a, b) => a.block.start - b.block.start);
    const sections = own.map(({ block }) => sectionAround(outline.blocks, block.start));
    const body = own.map(({ block }, at) => {
      const section = sections[at];
      const heading = section && section !== sections[at - 1] ? `\n## ${titleOf(outline, section)}\n` : '';
      const follows = block.kind === 'item' && own[at - 1]?.block.kind === 'item' && !heading;
      return `${heading}${follows ? '' : '\n'}${dedented(textOf(outline, block))}\n`;
    });
    const names = own.map((item, at) => {
      const section = sections[at];
      return (
        store.topics.get(item.listings[0]?.link.path ?? '')?.title ??
        titleOf(outline, section && section.level > 1 ? section : item.block)
      );
    });
    return own.length > 0
      ? [
          newTopic(
            setup,
            store,
            links ? 'Older topics' : 'Longer notes',
            listed([...new Set(names)]),
            body.join('').trim(),
          ),
        ]
      : [];
  });
  const rest = withoutLines(
    outline,
    items.map(({ block }) => block),
  );
  return {
    topics: topics.map(({ change }) => change),
    text: withLines(
      rest,
      topics.map(({ line }) => line),
    ),
  };
}

/** Moves as few entries out of an index as bring the rest above the cut. */
export function planShorten(snapshot: Snapshot, dir: string): Plan {
  const { setup } = snapshot;
  const { store, index } = storeAt(snapshot, dir);
  const name = setup.label(store.indexPath);
  if (index.cut.line === undefined) throw new Refusal(`${name} is no longer cut.`);
  const items = movable(store, index);
  const moving = (amount: number) => moveOut(setup, store, index, items.slice(0, amount));
  if (!fits(moving(items.length).text)) {
    throw new Refusal(`${name} is too long even without its entries. Remove headings or blank lines.`);
  }
  let [tooFew, enough] = [0, items.length];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fits(moving(middle).text)) enough = middle;
    else tooFew = middle;
  }
  const { topics, text } = moving(enough);
  const titles = items
    .slice(0, enough)
    .map(({ block }) => `"${titleOf(index.outline, block).replace(/ [—–] .*/, '')}"`);
  const where = listed(topics.map(({ path }) => setup.machine.paths.basename(path)));
  return reviewed(snapshot, {
    title: 'Shorten the index',
    summary: `Moved ${count(enough, 'entry', 'entries')} into ${where}. The whole index now loads.`,
    changes: [...topics, withIndex(setup, store, index, text)],
    questions: [
      `This moves ${listed(titles, 5)} into ${where}, which the index links to and Claude opens when needed.`,
    ],
    remarks: [],
  });
}
