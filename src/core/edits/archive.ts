import { exists } from '../files';
import type { Setup } from '../loading/setup';
import { sectionAround, type Block } from '../markdown/blocks';
import { dedented, textOf, titleOf, type Outline } from '../markdown/outline';
import { slugOf } from './new-topic';
import { ABSENT, textContent, type Change, type Content } from './plan';

/** Where an archived entry came from. Stored as JSON beside its Markdown. */
export interface Origin {
  readonly kind: 'topic' | 'note' | 'instruction';
  readonly title: string;
  /** The topic's file, or the file that held the note or instruction. */
  readonly path: string;
  readonly store?: string | undefined;
  /** From 1. For a topic, of its index line. */
  readonly line?: number | undefined;
  /** The heading that it, or its index line, stood under. */
  readonly section?: string | undefined;
  readonly indexLines?: readonly string[];
  readonly modified?: string | undefined;
  /** For a topic that was a symbolic link. */
  readonly linkTarget?: string | undefined;
}

export interface Archived {
  readonly origin: Origin;
  readonly content: Content;
}

export function archiveChanges({ machine, project }: Setup, entries: readonly Archived[]): Change[] {
  const { paths } = machine;
  const archived = new Date(machine.now()).toISOString();
  const folder = machine.disk.realPath(paths.join(machine.stateDir, 'archive'));
  const taken = new Set<string>();
  return entries.flatMap(({ origin, content }) => {
    const base = paths.join(folder, `${archived.slice(0, 10)}-${slugOf(origin.title, 40)}`.replace(/-$/, ''));
    let stem = base;
    for (let n = 2; taken.has(stem) || exists(machine, `${stem}.md`) || exists(machine, `${stem}.json`); n++) {
      stem = `${base}-${n}`;
    }
    taken.add(stem);
    const record = `${JSON.stringify({ ...origin, project: project?.root, archived }, null, 2)}\n`;
    return [
      { path: `${stem}.md`, role: 'archive', before: ABSENT, after: content },
      { path: `${stem}.json`, role: 'archive', before: ABSENT, after: textContent(record) },
    ];
  });
}

export function placeOf(outline: Outline, block: Block): Pick<Origin, 'line' | 'section'> {
  const section = sectionAround(outline.blocks, block.start);
  return { line: block.start + 1, section: section && titleOf(outline, section) };
}

export const archivedBlock = (
  origin: Pick<Origin, 'kind' | 'path' | 'store'>,
  outline: Outline,
  block: Block,
): Archived => ({
  origin: { ...origin, title: titleOf(outline, block), ...placeOf(outline, block) },
  content: textContent(`${dedented(textOf(outline, block))}\n`),
});
