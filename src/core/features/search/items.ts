// Memory as search sees it: one item for each entry, with little more than its normalized text.
import type { PathUtils } from '../../base/paths';
import { isBlank, linesOf, type FileLine } from '../../base/text';
import { blockEntryRef, type EntryRef } from '../../edits/entry-ref';
import type { DefinitionFile } from '../../loading/definition-files';
import type { LoadedFile } from '../../loading/instruction-file';
import { allBlocks, type Block } from '../../markdown/blocks';
import { readFrontmatter } from '../../markdown/frontmatter';
import { isEntryBlock, outlineOf, textWithoutChildren, titleOfBlock, type Outline } from '../../markdown/outline';
import type { ArchiveEntry } from '../../model/archived-entries';
import type { Proposal } from '../../model/proposals';
import { flattenIndexItems } from '../../model/stores/index-items';
import type { Store, Topic } from '../../model/stores/store';
import { normalizeForSearch } from './normalize';
import { proposalAsText } from './proposal-text';
import { trigramFilterOf } from './trigram-filter';

/** A topic, a note, an instruction, a proposal or a file of a skill, command or subagent, prepared for searching. */
export interface SearchItem extends FileLine {
  readonly kind: 'topic' | 'note' | 'instruction' | DefinitionFile['kind'];
  readonly title: string;
  readonly type: string | undefined;
  /** The name of its project, subagent or layer. */
  readonly project: string;
  /** All that `project:` can match, normalized. */
  readonly where: string;
  readonly store: string | undefined;
  readonly archived: boolean;
  /** Whether it belongs to the open project. */
  readonly isHere: boolean;
  /** Its title and file name, normalized. */
  readonly head: string;
  /** Its description and index text, or the heading over it, normalized. */
  readonly about: string;
  /** Its own lines from `line` on, normalized. */
  readonly text: string;
  /** For a topic, the trigram filter of `text`. */
  readonly sieve?: Uint32Array;
  /** Where what it says starts in `text`, after any frontmatter. */
  readonly bodyStart: number;
  /**
   * What is compared across projects: a note's text, or a topic's first paragraph. Only a project's auto memory has it.
   */
  readonly fact: string | undefined;
  readonly ref?: EntryRef;
  /** For a waiting proposal, the agent that made it. */
  readonly proposedBy?: string;
  /** Gives the text that its snippet is taken from, where that is not the file as it is on disk. */
  readonly shownText?: () => string;
}

type Source = Pick<SearchItem, 'project' | 'where' | 'isHere'>;

/** `places` are the project's folders, which `project:` can match as well as its name. */
export const searchSourceOf = (project: string, places: readonly string[], isHere: boolean): Source => ({
  project,
  isHere,
  where: normalizeForSearch([project, ...places].join('\n')),
});

const MAX_FACT = 1000;

/**
 * A copy of a string. A slice would keep its whole source alive, which for ten thousand topics is most of the memory in
 * use.
 */
const copied = (text: string): string => Buffer.from(text).toString();

/** A text whose first words are bold, and so act as its title. */
const STARTS_BOLD = /^\W*\*\*/;

/**
 * The item for a block. Its spreads come last: V8 gives an object that starts with one a shape of its own, and reading
 * thousands of those is several times slower.
 */
function blockItem(
  source: Source,
  path: string,
  outline: Outline,
  block: Block,
  heading: string,
): Omit<SearchItem, 'kind' | 'store'> {
  const title = titleOfBlock(outline, block);
  const text = normalizeForSearch(textWithoutChildren(outline, block));
  const isNamed = block.kind === 'section' || STARTS_BOLD.test(text);
  const rest = { type: undefined, archived: false, bodyStart: 0, fact: undefined };
  return {
    path,
    line: block.start,
    title,
    head: isNamed ? normalizeForSearch(title) : '',
    about: heading,
    text,
    ...rest,
    ...source,
  };
}

function headingsOver(outline: Outline): Map<Block, string> {
  return new Map(
    allBlocks(outline.blocks).flatMap((block) => {
      const title = block.kind === 'section' ? normalizeForSearch(titleOfBlock(outline, block)) : '';
      return block.children.map((child) => [child, title] as const);
    }),
  );
}

/** A topic's first paragraph or list, after any headings. */
export function firstParagraphOf(body: string): string {
  const lines = linesOf(body);
  const start = lines.findIndex((line) => !isBlank(line) && !line.startsWith('#'));
  const rest = start < 0 ? [] : lines.slice(start);
  const end = rest.findIndex(isBlank);
  return (end < 0 ? rest : rest.slice(0, end)).join('').trimEnd();
}

/** The item for a topic of the store in `dir`. `isProject` says that this is a project's auto memory. */
export function topicSearchItem(dir: string, topic: Topic, source: Source, isProject: boolean): SearchItem {
  const { path, title, name, type, description, listing, content } = topic;
  const { text = '', body = '' } = content ?? {};
  const lead = firstParagraphOf(body.slice(0, MAX_FACT * 4));
  const folded = normalizeForSearch(text);
  return {
    kind: 'topic',
    path,
    line: 0,
    title: copied(title),
    type: type && copied(type),
    store: dir,
    archived: false,
    head: copied(normalizeForSearch(`${title}\n${name ?? ''}\n${path.slice(dir.length + 1, -3)}`)),
    about: copied(normalizeForSearch(`${description ?? ''}\n${listing?.indexText ?? ''}`)),
    text: folded,
    sieve: trigramFilterOf(folded),
    bodyStart: normalizeForSearch(text.slice(0, text.length - body.length)).length,
    fact: isProject && lead.length < MAX_FACT ? copied(lead || (description ?? '')) : undefined,
    ref: { kind: 'topic', path, storeDir: dir },
    ...source,
  };
}

/** The items for the notes in a store's index. */
export function noteSearchItems(store: Store, source: Source, isProject: boolean): SearchItem[] {
  const { dir, index, indexPath } = store;
  if (!index) return [];
  const { outline } = index;
  const headings = headingsOver(outline);
  return flattenIndexItems(index.items)
    .filter(({ listings }) => !listings.some(({ link }) => store.topics.has(link.path)))
    .map(({ block, listings, children }): SearchItem => {
      const text = textWithoutChildren(outline, block);
      const isFact =
        isProject &&
        ['item', 'paragraph'].includes(block.kind) &&
        listings.length + children.length === 0 &&
        text.length < MAX_FACT;
      return {
        kind: 'note',
        store: dir,
        ...blockItem(source, indexPath, outline, block, headings.get(block) ?? ''),
        ...(isFact && { fact: text, ref: blockEntryRef(indexPath, outline, block) }),
      };
    });
}

export const storeSearchItems = (store: Store, source: Source, isProject: boolean): SearchItem[] => [
  ...[...store.topics.values()].map((topic) => topicSearchItem(store.dir, topic, source, isProject)),
  ...noteSearchItems(store, source, isProject),
];

export function instructionSearchItems({ path, source: text }: LoadedFile, source: Source): SearchItem[] {
  const outline = outlineOf(text);
  const headings = headingsOver(outline);
  return allBlocks(outline.blocks)
    .filter(isEntryBlock)
    .map((block) => ({
      kind: 'instruction',
      store: undefined,
      ...blockItem(source, path, outline, block, headings.get(block) ?? ''),
    }));
}

/** What a definition's name leaves out of its path: `/SKILL.md`, or else `.md`. */
const END_OF_DEFINITION_PATH = /(?:\/SKILL)?\.md$/i;

/** The item for a file of a skill, a command or a subagent. Like a topic, it is found as a whole. */
export function definitionSearchItem(
  paths: PathUtils,
  { kind, path, top, file: { text } }: DefinitionFile,
  source: Source,
): SearchItem {
  const { fields, body } = readFrontmatter(text);
  const title = paths.slashed(paths.relative(top, path)).replace(END_OF_DEFINITION_PATH, '');
  const folded = normalizeForSearch(text);
  return {
    kind,
    path,
    line: 0,
    title,
    type: undefined,
    store: undefined,
    archived: false,
    head: normalizeForSearch(`${title}\n${fields.get('name') ?? ''}`),
    about: normalizeForSearch(fields.get('description') ?? ''),
    text: folded,
    sieve: trigramFilterOf(folded),
    bodyStart: normalizeForSearch(text.slice(0, text.length - body.length)).length,
    fact: undefined,
    ...source,
  };
}

export function archivedSearchItem({ file, origin, type }: ArchiveEntry, text: string, source: Source): SearchItem {
  const { title, kind, indexLines = [] } = origin;
  return {
    ...source,
    kind: kind === 'index' ? 'note' : kind,
    path: file,
    line: 0,
    title,
    type,
    store: undefined,
    archived: true,
    head: kind === 'topic' ? normalizeForSearch(title) : '',
    about: normalizeForSearch(indexLines.join('\n')),
    text: normalizeForSearch(text),
    bodyStart: 0,
    fact: undefined,
  };
}

/** The item for a waiting proposal, whose file is at `path`. */
export function proposalSearchItem(path: string, proposal: Proposal, source: Source): SearchItem {
  const { action, title, type, by } = proposal;
  const text = proposalAsText(proposal);
  return {
    kind: action === 'add' ? 'topic' : 'note',
    path,
    line: 0,
    title: title || `Proposal to ${action} ${proposal.path}`,
    type: type || undefined,
    store: undefined,
    archived: false,
    head: normalizeForSearch(title),
    about: '',
    text: normalizeForSearch(text),
    bodyStart: 0,
    fact: undefined,
    proposedBy: by,
    shownText: () => text,
    ...source,
  };
}
