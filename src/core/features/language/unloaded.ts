import { countLineBreaks, lineOffsets, type Span } from '../../base/text';
import { count, formatNumber } from '../../base/words';
import { cutIndex } from '../../loading/cut';
import { INDEX_LIMITS } from '../../loading/limits';
import { loadedText, splitFrontmatter } from '../../markdown/loaded-text';
import type { MemoryPage } from '../../model/page';
import { whyCutDoesNotApply, type Snapshot } from '../../model/snapshot';

/** The parts of a page that Claude doesn't get, each with a label for the editor. */
export interface UnloadedRanges {
  /** Frontmatter and the comments that Claude Code removes. */
  readonly hidden: readonly (Span & { readonly label: string })[];
  /** From where Claude Code stops reading an index. */
  readonly cut: (Span & { readonly label: string }) | undefined;
}

/** Whether a page is an index that Claude Code cuts when it grows past the limits. */
export const isSubjectToIndexLimits = (snapshot: Snapshot, page: MemoryPage): boolean =>
  page.kind === 'index' &&
  snapshot.stores.some((one) => one.store === page.store && !whyCutDoesNotApply(snapshot, one));

/** The part of an index that lies past the cut, with its label. Gives nothing if all of it loads. */
export function rangePastCut(source: string): UnloadedRanges['cut'] {
  const { line, by = 'lines', midLine, text } = cutIndex(source);
  if (line === undefined) return undefined;
  const from = midLine ? source.indexOf(text) + text.length : (lineOffsets(source)[line] ?? source.length);
  const rest = count(countLineBreaks(source.slice(from).trim()) + 1, 'line');
  const label = `Claude stops reading here, at ${formatNumber(INDEX_LIMITS[by])} ${by} · ${rest} cut`;
  return { from, to: source.length, label };
}

/** The text of a page that Claude doesn't get. A topic is opened whole. */
export function unloadedRangesIn(snapshot: Snapshot, page: MemoryPage): UnloadedRanges {
  const { source } = page;
  if (page.kind === 'topic') return { hidden: [], cut: undefined };
  const { frontmatter, body } = splitFrontmatter(source);
  const head = { from: 0, to: source.slice(0, source.length - body.length).trimEnd().length };
  const cut = isSubjectToIndexLimits(snapshot, page) ? rangePastCut(source) : undefined;
  const comments = loadedText(source).comments.filter(({ from }) => from < (cut?.from ?? Infinity));
  return {
    cut,
    hidden: [
      ...(frontmatter === undefined ? [] : [{ ...head, label: "frontmatter doesn't load" }]),
      ...comments.map((span) => ({ ...span, label: "comment doesn't load" })),
    ],
  };
}
