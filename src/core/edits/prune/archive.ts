// Entries as the archive keeps them, with all that restoring them needs.
import { lineOffsets, withLf, type Span } from '../../base/text';
import type { Setup } from '../../loading/setup';
import type { Block } from '../../markdown/blocks';
import { asDestination } from '../../markdown/links';
import {
  dedented,
  LIST_MARKER,
  outlineOf,
  spanOfBlock,
  standaloneText,
  textOf,
  titleOf,
  type Outline,
} from '../../markdown/outline';
import { plainText } from '../../markdown/render';
import { firstEndingAfter, joinedSpans } from '../../markdown/spans';
import { archiveFolder, type Origin } from '../../model/archived-entries';
import type { Page } from '../../model/page';
import type { Reference } from '../../model/references';
import type { Snapshot } from '../../model/snapshot';
import { structureOf, type Statement, type Structure } from '../../model/statements';
import { allItems } from '../../model/stores/index-items';
import type { Store, Topic } from '../../model/stores/store';
import { ABSENT, isOccupied, textContent, type Change, type Content } from '../../plan/plan';
import { findSecrets } from '../../secrets/secrets';
import { linesAround } from '../excerpt';
import type { List } from '../listings';
import { slugOf } from '../new-topic';
import { withDefinitions } from '../promoted-text';
import { bytesToMove } from '../topic-file';
import { pickedSentences } from './among-sentences';
import { blocksAround, itemsAround } from './under-items';

/** An entry on its way to the archive: its content, and the record of where it came from. */
export interface Archived {
  readonly origin: Origin;
  readonly content: Content;
}

/**
 * The changes that add entries to the archive. Each gets a `.md` file and a `.json` record, under a name that is free.
 */
export function archiveChanges(
  { setup: { machine, project }, stores }: Snapshot,
  entries: readonly Archived[],
): Change[] {
  const { paths } = machine;
  const archived = new Date(machine.now()).toISOString();
  const folder = archiveFolder(machine);
  const uses = new Map<string, number>();
  const taken = new Set<string>();
  return entries.flatMap(({ origin, content }) => {
    const base = paths.join(folder, `${archived.slice(0, 10)}-${slugOf(origin.title, 40)}`.replace(/-$/, ''));
    let stem;
    do {
      const number = (uses.get(base) ?? 0) + 1;
      uses.set(base, number);
      stem = number > 1 ? `${base}-${number}` : base;
    } while (taken.has(stem) || isOccupied(machine, `${stem}.md`) || isOccupied(machine, `${stem}.json`));
    taken.add(stem);
    const external = stores.find(({ dir }) => dir === origin.store)?.external;
    const record = `${JSON.stringify({ ...origin, project: external ? external.projects[0] : project?.root, archived }, null, 2)}\n`;
    return [
      { path: `${stem}.md`, role: 'archive', before: ABSENT, after: content },
      { path: `${stem}.json`, role: 'archive', before: ABSENT, after: textContent(record) },
    ];
  });
}

function placeAt(outline: Outline, line: number): Pick<Origin, 'line' | 'section' | 'headings' | 'items'> {
  const headings = blocksAround(outline.blocks, line)
    .filter(({ kind }) => kind === 'section')
    .map((section) => ({ title: titleOf(outline, section), level: section.level }));
  return { line: line + 1, section: headings.at(-1)?.title, headings, items: itemsAround(outline, line) };
}

const statementAt = ({ statements }: Structure, { from }: Span): Statement | undefined =>
  statements[firstEndingAfter(statements, from)];

function leadInOf(structure: Structure, span: Span): string | undefined {
  const leadIn = statementAt(structure, span)?.parents.findLast(({ kind }) => kind === 'lead-in')?.spans[0];
  return leadIn && withLf(structure.source.slice(leadIn.from, leadIn.to));
}

/** Gives a function that finds the lines that list a topic, in the first of some lists that has any. */
export function linePlaces(lists: readonly List[]): (path: string) => Partial<Origin> {
  const places = new Map<string, { list: List; blocks: Block[] }>();
  for (const list of lists) {
    for (const { block, listings } of allItems(list.items)) {
      for (const { link } of listings) {
        const place = places.get(link.path) ?? { list, blocks: [] };
        if (place.list !== list) continue;
        place.blocks.push(block);
        places.set(link.path, place);
      }
    }
  }
  const structures = new Map<List, Structure>();
  return (path) => {
    const { list, blocks = [] } = places.get(path) ?? {};
    if (!list || !blocks[0]) return { indexLines: [] };
    const { page, outline } = list;
    const structure = structures.get(list) ?? structureOf(outline.source, outline.bodyLine);
    structures.set(list, structure);
    return {
      ...placeAt(outline, blocks[0].start),
      leadIn: leadInOf(structure, spanOfBlock(outline, blocks[0])),
      indexLines: blocks.map((block) => (block.kind === 'row' ? standaloneText : textOf)(outline, block)),
      listedIn: page.kind === 'topic' ? page.path : undefined,
    };
  };
}

/**
 * The change that removes a topic's file, and its entry for the archive. Of a symbolic link, only the link is removed.
 * `more` holds further fields for its record.
 */
export function removeTopic(
  setup: Setup,
  store: Store,
  topic: Topic,
  more: Partial<Origin>,
): { change: Change; archived: Archived } {
  const { paths, disk } = setup.machine;
  const target = disk.linkTarget(topic.path);
  const before: Content =
    target === undefined ? bytesToMove(setup.machine, setup, topic.path, 'prune') : { kind: 'link', target };
  const stat = target === undefined ? disk.stat(topic.path) : undefined;
  const origin: Origin = {
    kind: 'topic',
    title: topic.title,
    path: topic.path,
    store: store.dir,
    ...more,
    ...(stat?.kind === 'file' && { modified: new Date(stat.modified).toISOString(), mode: stat.mode }),
    linkTarget: target,
  };
  const path = paths.join(disk.realPath(paths.dirname(topic.path)), paths.basename(topic.path));
  return {
    change: { path, role: 'topic', before, after: ABSENT },
    archived: { origin, content: target === undefined ? before : textContent(topic.content?.text ?? '') },
  };
}

/** How much of the text on each side of a link is kept, to find its place again. */
const CONTEXT = 24;

/** The record of a link that becomes `text`. The words around it are taken from its own line, within `bounds`. */
export function unlinkedAt({ path, source }: Page, link: Reference, text: string, bounds: Span): UnlinkedText {
  const line = linesAround(source, link);
  const hasSecret = findSecrets(source.slice(line.from, line.to)).length > 0;
  const reach = hasSecret ? 0 : CONTEXT;
  return {
    path,
    text,
    // Its definition goes with the link.
    written:
      link.kind === 'labelled' ? `[${link.label}](${asDestination(link.target)})` : source.slice(link.from, link.to),
    before: source.slice(Math.max(line.from, bounds.from, link.from - reach), link.from),
    after: source.slice(link.to, Math.min(line.to, bounds.to, link.to + reach)),
  };
}

/** The record of a link that became plain text when its topic was pruned. */
export type UnlinkedText = NonNullable<Origin['links']>[number];

/** The pipes, commas and dashes that are left around one listing of a shared line. */
const LISTING_SEPARATORS = /^[\s|,—–-]+|, $/g;

/** A title for some text of a page: its words without markup. */
export const titleOfText = ({ source }: Page, { from, to }: Span): string =>
  plainText(source.slice(from, to).replace(LIST_MARKER, '').replace(LISTING_SEPARATORS, ''));

/** The dash that an index line's hook starts with. */
const LEADING_DASH = /^\s*[—–] /;

/** Notes, instructions and sentences as the archive keeps them. */
export function archivedTexts(pieces: readonly { page: Page; span: Span; title?: string }[]): Archived[] {
  const parsed = new Map<string, { outline: Outline; structure: Structure; lines: Span[]; picks: Span[] }>();
  return pieces.map(({ page, span: picked, title = titleOfText(page, picked) }) => {
    const { path, source, bodyLine, store } = page;
    const { outline, structure, lines, picks } = parsed.get(path) ?? {
      outline: outlineOf(source, bodyLine),
      structure: structureOf(source, bodyLine),
      lines: lineOffsets(source).map((from, at, all) => ({ from, to: all[at + 1] ?? Infinity })),
      picks: joinedSpans(pieces.filter((one) => one.page.path === path).map((one) => one.span)),
    };
    parsed.set(path, { outline, structure, lines, picks });
    const { span, sentences } = pickedSentences(structure, picked, picks);
    const parent = statementAt(structure, span)?.parents.at(-1);
    const head = parent?.kind === 'head' ? `${dedented(textOf(outline, parent))}\n` : '';
    const text = dedented(withLf(source.slice(span.from, span.to)).replace(LEADING_DASH, ''));
    return {
      origin: {
        kind: store ? 'note' : 'instruction',
        title,
        path,
        store: store?.dir,
        ...placeAt(outline, firstEndingAfter(lines, span.from)),
        leadIn: leadInOf(structure, span),
        sentences,
      },
      content: textContent(`${withDefinitions(head + text, source)}\n`),
    };
  });
}
