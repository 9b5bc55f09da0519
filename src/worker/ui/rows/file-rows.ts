import { approximately, count, dotted, estimateTokens, lineCount, totalTokens } from '../../../core/base/words';
import { blockRef } from '../../../core/edits/entry-ref';
import type { LoadedFile } from '../../../core/loading/instruction-file';
import type { Setup } from '../../../core/loading/setup';
import { hasEntries, shownName, shownText, sourcePath } from '../../../core/loading/shown-files';
import { sectionAround, type Block } from '../../../core/markdown/blocks';
import {
  dedented,
  isEntry,
  maskedIn,
  outlineOf,
  textOf,
  titleOf,
  withoutTitle,
  type Outline,
} from '../../../core/markdown/outline';
import { BLOCK_ICONS, childrenIfAny, WARNING_STYLE, type Drop, type Row, type ViewOptions } from '../row';

/** What a group says about each of its files. */
export type Placing = (file: LoadedFile) => {
  readonly number?: number;
  readonly when: string;
  readonly note?: string;
  readonly marked?: boolean;
};

/** The number in the load order that a file's label starts with. */
const LOAD_NUMBER = /^\d+\u2002/;

export const withoutLoadNumber = (label: string): string => label.replace(LOAD_NUMBER, '');

const dropIn = ({ path }: LoadedFile, outline?: Outline, section?: Block): Extract<Drop, { kind: 'instructions' }> => ({
  kind: 'instructions',
  to: { kind: 'file', path },
  section: outline && section && { title: titleOf(outline, section), path, line: section.start },
});

function blockRows(
  setup: Setup,
  file: LoadedFile,
  outline: Outline,
  blocks: readonly Block[],
  options: ViewOptions,
): Row[] {
  const rows = blocks.filter(isEntry).map((block) => {
    const text = dedented(textOf(outline, block));
    const tokens = estimateTokens(text);
    const title = titleOf(outline, block);
    const row: Row = {
      key: `${block.kind}:${title}`,
      label: title,
      description: block.kind === 'section' || options.sort === 'cost' ? approximately(tokens) : undefined,
      icon: BLOCK_ICONS[block.kind],
      hover: () => ({
        facts: [dotted(`${setup.label(file.path)}, line ${block.start + 1}`, `${approximately(tokens)} tokens`)],
        text: maskedIn(outline, text),
      }),
      place: { path: file.path, line: block.start },
      covers: [{ path: file.path, line: block.start, text: textOf(outline, block) }],
      children: childrenIfAny(block.children.filter(isEntry), (inner) =>
        blockRows(setup, file, outline, inner, options),
      ),
      ...(file.layer !== 'managed' && {
        prune: blockRef(file.path, outline, block),
        traits: ['movable'],
        drop:
          block.kind === 'section'
            ? dropIn(file, outline, block)
            : {
                ...dropIn(file, outline, sectionAround(outline.blocks, block.start)),
                onto: blockRef(file.path, outline, block),
              },
      }),
    };
    return { row, tokens };
  });
  return (options.sort === 'cost' ? rows.sort((a, b) => b.tokens - a.tokens) : rows).map(({ row }) => row);
}

/** Files with their sections and instructions, and each import under the file that imports it. */
export function fileRows(setup: Setup, files: readonly LoadedFile[], placing: Placing, options: ViewOptions): Row[] {
  const rowOf = (file: LoadedFile): Row => {
    const { number, when, note, marked } = placing(file);
    const path = sourcePath(setup, file);
    const imports = files.filter(({ importers }) => importers.at(-1) === file.path);
    const hasBlocks = hasEntries(file);
    const size = dotted(count(lineCount(file.text), 'line'), approximately(totalTokens([file])));
    const style: Partial<Row> = marked ? { icon: 'zap', tone: 'active' } : { icon: 'file' };
    const blocks = (): Row[] => {
      const outline = outlineOf(file.source);
      return blockRows(
        setup,
        file,
        outline,
        withoutTitle(outline.blocks, (block) => block),
        options,
      );
    };
    return {
      key: file.path,
      label: `${number === undefined ? '' : `${number}\u2002`}${shownName(setup, file)}`,
      description: note ?? dotted(!file.utf8 && 'not UTF-8', size),
      ...(file.utf8 ? style : WARNING_STYLE),
      hover: () => ({
        title: setup.label(path),
        facts: [
          `${when} ${size} tokens`,
          file.importers.length > 0 && `Imported by ${setup.label(file.importers.at(-1) ?? '')}.`,
          !file.utf8 && 'It is not valid UTF-8, so Claude gets some characters wrong. Save it as UTF-8.',
        ],
        text: shownText(file),
      }),
      place: { path, line: 0 },
      covers: [{ path }],
      ...(file.layer !== 'managed' && { traits: ['excludable'], drop: hasBlocks ? dropIn(file) : undefined }),
      children:
        hasBlocks || imports.length > 0 ? () => [...(hasBlocks ? blocks() : []), ...imports.map(rowOf)] : undefined,
    };
  };
  return files.filter(({ importers }) => !files.some(({ path }) => path === importers.at(-1))).map(rowOf);
}
