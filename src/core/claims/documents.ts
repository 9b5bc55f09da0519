// Memory as the checks read it: files, their statements, and those statements' sentences.
import { instructionFilesOf } from '../loading/context';
import type { LoadedFile } from '../loading/instruction-file';
import { hasEntries } from '../loading/shown-files';
import type { Block } from '../markdown/blocks';
import { codeSpans, type Span } from '../markdown/links';
import { isEntry, LIST_MARKER, outlineOf, ownText, type Outline } from '../markdown/outline';
import { memo } from '../memo';
import type { Snapshot } from '../snapshot';
import type { Store, Topic } from '../stores/store';
import { lineOffsets } from '../text';

/** A block's own text. */
export interface Statement extends Span {
  readonly block: Block;
  /** The headings and the items that it stands under, and the sentence that introduces its list. */
  readonly context: readonly string[];
  /** For a table or a fence, its lines. */
  readonly sentences: readonly Span[];
}

interface Parsed {
  readonly outline: Outline;
  readonly offsets: readonly number[];
  readonly statements: readonly Statement[];
}

export type Doc = Parsed & {
  readonly path: string;
  readonly source: string;
  readonly editable: boolean;
  /** Whether it speaks of this project alone, so that this project's code can prove it wrong. */
  readonly isAboutProject: boolean;
} & (
    | { readonly kind: 'topic'; readonly store: Store; readonly topic: Topic }
    | { readonly kind: 'index'; readonly store: Store }
    | { readonly kind: 'instruction'; readonly file: LoadedFile }
  );

const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|cf|etc))(?:[.!?][*_)"”]*\s+(?=[^\p{Ll}\s])|[。！？]\s*)|\r?\n[ \t]*(?=\*\*[^*\n]+(?::\*\*|\*\*:))/gu;

function sentencesOf(source: string, block: Block, offsets: readonly number[], { from, to }: Span): Span[] {
  if (block.kind === 'table' || block.kind === 'code') {
    return offsets.slice(block.start, block.end).map((start, at) => ({
      from: start,
      to: start + source.slice(start, offsets[block.start + at + 1]).trimEnd().length,
    }));
  }
  const text = source.slice(from, to);
  const code = codeSpans(text);
  const starts = [LIST_MARKER.exec(text)?.[0].length ?? 0];
  for (const { index, 0: end } of text.matchAll(SENTENCE_END)) {
    const next = index + end.length;
    const isInside = code.some((span) => span.from < index && index < span.to);
    if (!isInside && index > (starts.at(-1) ?? 0) && next < text.length) starts.push(next);
  }
  return starts.map((start, at) => ({
    from: from + start,
    to: from + start + text.slice(start, starts[at + 1]).trimEnd().length,
  }));
}

/** Claude goes by a topic's description, so that is checked too. Like a heading, it can be corrected but not pruned. */
function descriptionOf({ lines, bodyLine }: Outline, offsets: readonly number[]): Statement[] {
  const start = lines.slice(0, bodyLine).findIndex((line) => line.startsWith('description:'));
  const from = (offsets[start] ?? 0) + 'description:'.length;
  const span = { from, to: (offsets[start] ?? 0) + (lines[start]?.trimEnd().length ?? 0) };
  const block: Block = { kind: 'section', start, end: start + 1, ownEnd: start + 1, level: 0, children: [] };
  return start < 0 ? [] : [{ from, to: span.to, block, context: [], sentences: [span] }];
}

function parse(outline: Outline, isTopic = false): Parsed {
  const { source } = outline;
  const offsets = lineOffsets(source);
  const statementsOf = (blocks: readonly Block[], above: readonly string[]): Statement[] => {
    let intro: string[] = [];
    return blocks.filter(isEntry).flatMap((block) => {
      const text = ownText(outline, block);
      const from = offsets[block.start] ?? 0;
      const span = { from, to: from + source.slice(from, offsets[block.ownEnd]).trimEnd().length };
      if (block.kind === 'paragraph' || block.kind === 'section') intro = [];
      const more = [...intro, ...(block.kind === 'table' ? text.split('\n', 1) : [])];
      const context = more.length > 0 ? above.concat(more) : above;
      if (block.kind === 'paragraph' && /[:：]\**$|^\*\*[^*]+\*\*$/.test(text)) intro = text.split(/\.\s/).slice(-1);
      const own = { from, to: span.to, block, context, sentences: sentencesOf(source, block, offsets, span) };
      return block.children.length > 0 ? [own, ...statementsOf(block.children, context.concat(text))] : own;
    });
  };
  return {
    outline,
    offsets,
    statements: [...statementsOf(outline.blocks, []), ...(isTopic ? descriptionOf(outline, offsets) : [])],
  };
}

/** By the object that holds a file's text, which is the same until the file changes. */
const parsed = memo<Parsed>();

function storeDocs(store: Store, isAboutProject: boolean): Doc[] {
  const { index } = store;
  const docs: Doc[] = [];
  for (const topic of store.topics.values()) {
    const { path, content } = topic;
    if (!content) continue;
    const { text: source, bodyLine, utf8: editable } = content;
    const { outline, offsets, statements } = parsed(content, [], () => parse(outlineOf(source, bodyLine), true));
    docs.push({ kind: 'topic', store, topic, path, source, editable, isAboutProject, outline, offsets, statements });
  }
  if (!index) return docs;
  const { outline, utf8: editable } = index;
  return [
    {
      kind: 'index',
      store,
      path: store.indexPath,
      source: outline.source,
      editable,
      isAboutProject,
      ...parsed(outline, [], () => parse(outline)),
    },
    ...docs,
  ];
}

/** The instruction files in load order, and then each store's index and topics. */
export function docsOf(snapshot: Snapshot): Doc[] {
  const { project, machine } = snapshot.setup;
  const stored = snapshot.stores.flatMap(({ store, subagent }) =>
    store ? storeDocs(store, subagent?.scope !== 'user') : [],
  );
  const seen = new Set(stored.map(({ path }) => path));
  const files = instructionFilesOf(snapshot).filter(
    (file) => hasEntries(file) && !seen.has(file.realPath) && seen.add(file.realPath),
  );
  const instructions = files.map((file): Doc => {
    const isOwn = file.layer === 'project' || file.layer === 'local';
    return {
      kind: 'instruction',
      file,
      path: file.path,
      source: file.source,
      editable: file.utf8 && file.layer !== 'managed',
      isAboutProject:
        isOwn && project !== undefined && machine.paths.within(file.path, project.checkout ?? project.cwd),
      ...parsed(file.origin, [], () => parse(outlineOf(file.source))),
    };
  });
  return [...instructions, ...stored];
}

export const textAt = ({ source }: Pick<Doc, 'source'>, { from, to }: Span): string => source.slice(from, to);
