// Asking before an item leaves the text that gives it its meaning.
import { allBlocks, type Block } from '../markdown/blocks';
import { textWithoutChildren, titleOfBlock, type Outline } from '../markdown/outline';
import { isLeadIn, LIMITING_HEADING } from '../model/statements';
import type { ConfirmationQuestion } from '../plan/questions';
import { maskedExcerpt } from '../secrets/secrets';
import { parentItemOrTable } from './place-blocks';

/**
 * The block that gives an item its meaning: the item that it is nested in, or the sentence that introduces its list.
 */
export function parentOrLeadInOf(outline: Outline, block: Block): Block | undefined {
  if (block.kind !== 'item') return undefined;
  const before = allBlocks(outline.blocks).findLast(({ kind, start }) => kind !== 'item' && start < block.start);
  const isIntro = before?.kind === 'paragraph' && isLeadIn(textWithoutChildren(outline, before));
  return parentItemOrTable(outline, block) ?? (isIntro ? before : undefined);
}

/** Asks before items move away from their parent item or lead-in, unless that moves too. */
export function leavesParentQuestions(entries: readonly { outline: Outline; block: Block }[]): ConfirmationQuestion[] {
  const leads = entries.flatMap(({ outline, block }) => {
    const lead = parentOrLeadInOf(outline, block);
    return lead && !entries.some((other) => other.block.start === lead.start) ? titleOfBlock(outline, lead) : [];
  });
  return [...new Set(leads)].map((title) => ({ kind: 'leaves-parent', title }));
}

/** Asks before a note leaves such a heading for a section of another name. */
export function leavesHeadingQuestions(
  outline: Outline,
  block: Block,
  section: string | undefined,
): ConfirmationQuestion[] {
  return allBlocks(outline.blocks)
    .filter(({ kind, start, end }) => kind === 'section' && start < block.start && block.start < end)
    .map((heading) => titleOfBlock(outline, heading))
    .filter((title) => title !== section && LIMITING_HEADING.test(title))
    .map((title) => ({ kind: 'leaves-parent', title }));
}

/** A word that limits where a statement holds. The `only` of "read-only" doesn't count. */
const LIMITING_WORD = /(?<!-)\b(?:only|unless|except|until)\b/i;

/** Asks before a topic's index line is archived, if it sets a limit that the promoted text seems to lack. */
export const leavesIndexTextQuestions = (indexText: string, text: string): ConfirmationQuestion[] =>
  LIMITING_WORD.test(indexText) && !LIMITING_WORD.test(text)
    ? [{ kind: 'leaves-index-text', indexText: maskedExcerpt(indexText, 120) }]
    : [];
