// Moving instructions, or a whole rule, to a Markdown file that only loads when Claude reads it.
import { applySplices, isBlank, lineEndOf } from '../../base/text';
import { quotedTitle, titleOrEntryCount } from '../../base/words';
import { sectionAround, type Block } from '../../markdown/blocks';
import { outlineOf, spanOfBlock, titleOfBlock } from '../../markdown/outline';
import { instructionPage } from '../../model/page';
import { relinkSplices } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { contentAsText } from '../../plan/diff';
import { isPathTaken, NO_FILE, Refusal, textFileChange, type FileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { EntryRef } from '../entry-ref';
import { changesFromPageEdits, relinkEverywhere } from '../page-edits';
import { insertTextAt } from '../sections';
import { instructionsToMove, underTheirHeadings, type Instruction } from './instructions-to-move';
import { pointerTo } from './link-import';

function newFile({ setup }: Snapshot, path: string, text: string): FileChange {
  if (isPathTaken(setup.machine, path)) throw new Refusal(`${setup.label(path)} exists already.`);
  return textFileChange(setup, path, 'destination', undefined, text);
}

/** The file's text with `pointer` in place of all that stands under a heading, up to the line `end`. */
function withSectionReplaced({ outline }: Instruction, section: Block, end: number, pointer: string): string {
  const { source, lines } = outline;
  const first = section.children[0] ?? section;
  const gapAt = (line: number): string => (isBlank(lines[line]) ? '' : lineEndOf(source));
  const text = gapAt(first.start - 1) + pointer + gapAt(end);
  return applySplices(source, [{ ...spanOfBlock(outline, first, end), text }]);
}

/** What is left of the file, with `pointer` under the heading that the moved blocks had, or else in their place. */
function withPointerAdded({ block }: Instruction, left: string, around: Block | undefined, pointer: string) {
  const after = outlineOf(left);
  let line = Math.min(around?.ownEnd ?? block.start, after.lines.length);
  while (line > after.bodyLine && isBlank(after.lines[line - 1])) line--;
  return insertTextAt(after, { line, level: 0, afterBullet: undefined, generated: false }, pointer);
}

/**
 * Moves one section, or some of what stands directly under one heading, to a new file at `path`. The heading stays, with
 * a sentence that says `when` to read the file.
 */
export function planMoveToDocument(snapshot: Snapshot, refs: readonly EntryRef[], path: string, when: string): Plan {
  const { setup } = snapshot;
  const { first, entries, removal, moves } = instructionsToMove(snapshot, refs);
  const { file, outline, block } = first;
  const pointer = pointerTo(setup, file.path, path, when);
  const isOneSection = block.kind === 'section' && entries.length === 1;
  const section = isOneSection ? block : sectionAround(outline.blocks, block.start);
  // A horizontal line at the end sets the section apart from the next one, and stays.
  const content = section?.children.filter(({ kind }) => kind !== 'divider') ?? [];
  const { end } = content.at(-1) ?? block;
  const isEmptied = section !== undefined && (isOneSection || content.length === entries.length);
  const left = isEmptied
    ? withSectionReplaced(first, section, end, pointer)
    : withPointerAdded(first, contentAsText(removal.after), section?.level === 1 ? undefined : section, pointer);

  const moved = isEmptied ? [{ ...first, block: { ...section, end } }] : entries;
  const text = underTheirHeadings(
    moved,
    relinkSplices(setup, instructionPage(file), () => undefined, path),
  );
  const isPart = section !== undefined && !isOneSection;
  const what = isPart
    ? `part of ${quotedTitle({ title: titleOfBlock(outline, section) })}`
    : titleOrEntryCount(entries);
  return validatePlan(snapshot, {
    title: `Move ${what}`,
    summary: `Moved ${what} to ${setup.label(path)}.`,
    changes: [
      newFile(snapshot, path, `${text}\n`),
      textFileChange(setup, file.path, 'source', { text: file.source, utf8: file.utf8 }, left),
    ],
    intent: { moves: isEmptied ? [{ path: file.path, span: spanOfBlock(outline, content[0] ?? block, end) }] : moves },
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
