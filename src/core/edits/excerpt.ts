import type { TextFile } from '../base/files';
import { bomOf, type Span } from '../base/text';
import type { Setup } from '../loading/setup';
import { storesThatAreOpen, type Snapshot } from '../model/snapshot';
import { readFileToEdit, Refusal, textFileChange, type FileChange } from '../plan/plan';

/** Names a piece of a file in a way that outlasts changes to its other lines. The span is within `lines`. */
export interface TextExcerpt extends Span {
  readonly path: string;
  /** The whole lines that hold it, and where they started. */
  readonly lines: string;
  readonly offset: number;
  /**
   * Whether it is only part of a statement, such as a few words of an index line. Exactly that part is then cut out.
   */
  readonly isPartOfLine?: boolean;
}

/** The whole lines around a span, without the last one's end. */
export function wholeLinesAround(source: string, { from, to }: Span): Span {
  let start = from;
  let end = to;
  while (start > bomOf(source).length && !/[\r\n]/.test(source[start - 1] ?? '')) start--;
  while (end < source.length && !/[\r\n]/.test(source[end] ?? '')) end++;
  return { from: start, to: end };
}

/** Records a span with the lines around it, so that it can be found again after the file has changed elsewhere. */
export function excerptOf(path: string, source: string, span: Span): TextExcerpt {
  const { from, to } = wholeLinesAround(source, span);
  return { path, lines: source.slice(from, to), offset: from, from: span.from - from, to: span.to - from };
}

function relocate(source: string, { lines, offset, from, to }: TextExcerpt): Span | undefined {
  const places: number[] = [];
  for (let at = source.indexOf(lines); at >= 0 && at < source.length; at = source.indexOf(lines, at + 1)) {
    const around = wholeLinesAround(source, { from: at, to: at + lines.length });
    if (around.to - around.from === lines.length) places.push(at);
  }
  const [at] = places.sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset));
  return at === undefined ? undefined : { from: at + from, to: at + to };
}

/** Finds excerpts in their files as those are now. One whose lines have changed is refused rather than guessed. */
export function locateExcerpts<T extends TextExcerpt>(
  setup: Setup,
  excerpts: readonly T[],
): { path: string; file: TextFile; found: (T & Span)[] }[] {
  return [...new Set(excerpts.map(({ path }) => path))].map((path) => {
    const file = readFileToEdit(setup, path);
    const own = excerpts.filter((excerpt) => excerpt.path === path);
    const found = own.flatMap((excerpt) => {
      const span = file && relocate(file.text, excerpt);
      return span ? [{ ...excerpt, ...span }] : [];
    });
    if (!file || found.length < own.length) {
      throw new Refusal(`That text in ${setup.label(path)} has changed. Look at it again and retry.`);
    }
    return { path, file, found };
  });
}

/**
 * The change that gives a file new text. A topic keeps its modification time, since a correction doesn't make it newer.
 */
export const rewriteKeepingTopicAge = (snapshot: Snapshot, path: string, file: TextFile, text: string): FileChange => ({
  ...textFileChange(snapshot.setup, path, 'source', file, text),
  keepsAge: storesThatAreOpen(snapshot).some(({ topics }) => topics.has(path)),
});
