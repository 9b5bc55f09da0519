import { archiveFolder, type Origin } from '../archive/entries';
import { sectionAround, type Block } from '../markdown/blocks';
import { dedented, textOf, titleOf, type Outline } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { slugOf } from './new-topic';
import { ABSENT, isOccupied, textContent, type Change, type Content } from '../plan/plan';

export interface Archived {
  readonly origin: Origin;
  readonly content: Content;
}

export function archiveChanges(
  { setup: { machine, project }, stores }: Snapshot,
  entries: readonly Archived[],
): Change[] {
  const { paths } = machine;
  const archived = new Date(machine.now()).toISOString();
  const folder = archiveFolder(machine);
  const taken = new Set<string>();
  return entries.flatMap(({ origin, content }) => {
    const base = paths.join(folder, `${archived.slice(0, 10)}-${slugOf(origin.title, 40)}`.replace(/-$/, ''));
    let stem = base;
    for (let n = 2; taken.has(stem) || isOccupied(machine, `${stem}.md`) || isOccupied(machine, `${stem}.json`); n++) {
      stem = `${base}-${n}`;
    }
    taken.add(stem);
    const guest = stores.find(({ dir }) => dir === origin.store)?.guest;
    const record = `${JSON.stringify({ ...origin, project: guest ? guest.projects[0] : project?.root, archived }, null, 2)}\n`;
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
