import { estimateTokens, lineCount } from '../../base/words';
import { blockRef } from '../../edits/entry-ref';
import { cutIndex } from '../../loading/cut';
import type { Layer, LoadedFile } from '../../loading/instruction-file';
import type { Setup } from '../../loading/setup';
import { hasEntries, shownLayer, shownName, sourcePath } from '../../loading/shown-files';
import { loadedPart } from '../../markdown/loaded-text';
import { isEntry, outlineOf, textOf, titleOf, withoutTitle } from '../../markdown/outline';
import { entryId, fileId, type Handles } from '../handles';

const MOST_SECTIONS = 100;

/** What one section of a loaded file costs. */
export interface SectionCost {
  readonly id: string;
  readonly title: string;
  readonly tokens: number;
  readonly prunable: boolean;
}

/** What one loaded file costs. */
export interface FileCost {
  readonly id: string;
  readonly name: string;
  /** Where it is, as a person would write it. */
  readonly location: string;
  readonly layer: Layer;
  readonly tokens: number;
  /** How many of its lines load. */
  readonly lines: number;
  /** The costliest first. */
  readonly sections: readonly SectionCost[];
}

/** Only what loads counts: neither comments nor what lies past the cut. */
function costliestSections(file: LoadedFile, handles: Handles): SectionCost[] {
  const outline = outlineOf(file.source);
  const isIndex = file.layer === 'auto';
  const stop = (isIndex ? cutIndex(file.source).line : undefined) ?? Infinity;
  const outer = withoutTitle(outline.blocks, (block) => block).filter(isEntry);
  // A section that is the whole file would only repeat the file's cost.
  const top =
    !isIndex && outer.length === 1 && outer[0]?.kind === 'section' ? outer[0].children.filter(isEntry) : outer;
  // Of an index, only sections are listed here. The index's own card lists its other entries.
  return top
    .filter(({ kind, start }) => start < stop && (isIndex ? kind === 'section' : top.length > 1))
    .map((block) => {
      const text = textOf(outline, { start: block.start, end: Math.min(block.end, stop) });
      return { block, tokens: estimateTokens(loadedPart(text)) };
    })
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_SECTIONS)
    .map(({ block, tokens }) => {
      const prunable = file.layer !== 'managed';
      const place = { path: file.path, line: block.start };
      const id = entryId(handles, blockRef(file.path, outline, block), place, prunable);
      return { id, tokens, prunable, title: titleOf(outline, block) };
    });
}

/** A file's own figures, without parsing it. */
export function fileSummary(setup: Setup, file: LoadedFile, handles: Handles): FileCost {
  const path = sourcePath(setup, file);
  return {
    id: fileId(handles, path),
    name: shownName(setup, file),
    location: setup.label(path),
    layer: shownLayer(setup, file),
    tokens: estimateTokens(file.text),
    lines: lineCount(file.text),
    sections: [],
  };
}

export const fileCost = (setup: Setup, file: LoadedFile, handles: Handles): FileCost => ({
  ...fileSummary(setup, file, handles),
  sections: hasEntries(file) ? costliestSections(file, handles) : [],
});
