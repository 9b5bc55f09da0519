// Moving instructions, or a whole rule, to a Markdown file that only loads when Claude reads it.
import { applySplices, lineEndOf } from '../../base/text';
import { titleOrEntryCount } from '../../base/words';
import { spanOfBlock } from '../../markdown/outline';
import { instructionPage } from '../../model/page';
import { relinkSplices } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { isPathTaken, NO_FILE, Refusal, textFileChange, type FileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { EntryRef } from '../entry-ref';
import { changesFromPageEdits, relinkEverywhere } from '../page-edits';
import { instructionsToMove, underTheirHeadings } from './instructions-to-move';
import { pointerTo } from './link-import';

function newFile({ setup }: Snapshot, path: string, text: string): FileChange {
  if (isPathTaken(setup.machine, path)) throw new Refusal(`${setup.label(path)} exists already.`);
  return textFileChange(setup, path, 'destination', undefined, text);
}

/**
 * Moves one section, or neighbouring blocks, to a new file at `path`. A sentence that says `when` to read the file takes
 * their place, under the section's heading.
 */
export function planMoveToDocument(snapshot: Snapshot, refs: readonly EntryRef[], path: string, when: string): Plan {
  const { setup } = snapshot;
  const { first, entries } = instructionsToMove(snapshot, refs);
  const { file, outline, block } = first;
  const page = instructionPage(file);
  const blocks = block.kind === 'section' ? block.children : entries.map((entry) => entry.block);
  // A horizontal line at the end sets the section apart from the next one, and stays.
  const last = blocks.findLast(({ kind }) => kind !== 'divider') ?? block;
  const span = spanOfBlock(outline, blocks[0] ?? block, last.end);

  const lineEnd = lineEndOf(file.source);
  const gapBefore = outline.lines[(blocks[0] ?? block).start - 1]?.trim() ? lineEnd : '';
  const gapAfter = outline.lines[last.end]?.trim() ? lineEnd : '';
  const pointer = { ...span, text: gapBefore + pointerTo(setup, file.path, path, when) + gapAfter };
  const moved = block.kind === 'section' ? [{ ...first, block: { ...block, end: last.end } }] : entries;
  const text = underTheirHeadings(
    moved,
    relinkSplices(setup, page, () => undefined, path),
  );
  const what = titleOrEntryCount(entries);
  return validatePlan(snapshot, {
    title: `Move ${what}`,
    summary: `Moved ${what} to ${setup.label(path)}.`,
    changes: [newFile(snapshot, path, `${text}\n`), ...changesFromPageEdits(setup, [{ page, cuts: [pointer] }])],
    intent: { moves: [{ path: file.path, span }] },
    remarks: ['Only a link to it loads at start.'],
  });
}

/** Moves a rule out of the rules folder, so that it no longer loads. Whatever named its path then names the new one. */
export function planMoveRule(snapshot: Snapshot, path: string, newPath: string): Plan {
  const { setup } = snapshot;
  const file = snapshot.startup.find((one) => one.path === path);
  if (!file) throw new Refusal(`${setup.label(path)} no longer loads at start.`);
  const redirect = (reference: { path: string | undefined }) =>
    reference.path === path ? { path: newPath } : undefined;
  const text = applySplices(file.source, relinkSplices(setup, instructionPage(file), redirect, newPath));
  const removal = textFileChange(setup, path, 'source', { text: file.source, utf8: file.utf8 }, '');
  const others = relinkEverywhere(snapshot, (page) => (page.path === path ? undefined : redirect));
  return validatePlan(snapshot, {
    title: `Move ${setup.label(path)}`,
    summary: `Moved ${setup.label(path)} to ${setup.label(newPath)}.`,
    changes: [newFile(snapshot, newPath, text), { ...removal, after: NO_FILE }, ...changesFromPageEdits(setup, others)],
    intent: { moves: [{ path }], newPaths: new Map([[path, newPath]]) },
    remarks: ['It no longer loads at start. The files that named it have its new path.'],
  });
}
