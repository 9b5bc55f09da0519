// Asking before an item leaves the text that gives it its meaning.
import { allBlocks, type Block } from '../markdown/blocks';
import { ownText, titleOf, type Outline } from '../markdown/outline';
import { isLeadIn } from '../model/statements';
import type { Question } from '../plan/questions';
import { holderOf } from './place-blocks';

/** An item can take its meaning from the one that it is nested in, or from the sentence that introduces its list. */
export function leadOf(outline: Outline, block: Block): Block | undefined {
  if (block.kind !== 'item') return undefined;
  const before = allBlocks(outline.blocks).findLast(({ kind, start }) => kind !== 'item' && start < block.start);
  const isIntro = before?.kind === 'paragraph' && isLeadIn(ownText(outline, before));
  return holderOf(outline, block) ?? (isIntro ? before : undefined);
}

export function contextQuestions(entries: readonly { outline: Outline; block: Block }[]): Question[] {
  const leads = entries.flatMap(({ outline, block }) => {
    const lead = leadOf(outline, block);
    return lead && !entries.some((other) => other.block.start === lead.start) ? titleOf(outline, lead) : [];
  });
  return [...new Set(leads)].map((title) => ({ kind: 'leaves-parent', title }));
}
