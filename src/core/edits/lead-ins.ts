// Asking before an item leaves the text that gives it its meaning.
import { allBlocks, type Block } from '../markdown/blocks';
import { ownText, titleOf, type Outline } from '../markdown/outline';
import { isLeadIn } from '../model/statements';
import type { Question } from '../plan/questions';
import { excerpted } from '../secrets/secrets';
import { holderOf } from './place-blocks';

/**
 * The block that gives an item its meaning: the item that it is nested in, or the sentence that introduces its list.
 */
export function leadOf(outline: Outline, block: Block): Block | undefined {
  if (block.kind !== 'item') return undefined;
  const before = allBlocks(outline.blocks).findLast(({ kind, start }) => kind !== 'item' && start < block.start);
  const isIntro = before?.kind === 'paragraph' && isLeadIn(ownText(outline, before));
  return holderOf(outline, block) ?? (isIntro ? before : undefined);
}

/** Asks before items move away from their parent item or lead-in, unless that moves too. */
export function contextQuestions(entries: readonly { outline: Outline; block: Block }[]): Question[] {
  const leads = entries.flatMap(({ outline, block }) => {
    const lead = leadOf(outline, block);
    return lead && !entries.some((other) => other.block.start === lead.start) ? titleOf(outline, lead) : [];
  });
  return [...new Set(leads)].map((title) => ({ kind: 'leaves-parent', title }));
}

/** Words that limit or reverse what stands under a heading, as in "Windows only" and "What to avoid". */
const LIMITING_HEADING =
  /\b(?:only|never|avoid|don['’]?ts?|do not|not to|if|when|unless|until|deprecated|obsolete|rejected|abandoned|planned|anti-?patterns?)\b/i;

/** Asks before a note leaves such a heading for a section of another name. */
export function headingQuestions(outline: Outline, block: Block, section: string | undefined): Question[] {
  return allBlocks(outline.blocks)
    .filter(({ kind, start, end }) => kind === 'section' && start < block.start && block.start < end)
    .map((heading) => titleOf(outline, heading))
    .filter((title) => title !== section && LIMITING_HEADING.test(title))
    .map((title) => ({ kind: 'leaves-parent', title }));
}

/** A word that limits where a statement holds. The `only` of "read-only" doesn't count. */
const LIMITING_WORD = /(?<!-)\b(?:only|unless|except|until)\b/i;

/** Asks before a topic's index line is archived, if it sets a limit that the promoted text seems to lack. */
export const hookQuestions = (hook: string, text: string): Question[] =>
  LIMITING_WORD.test(hook) && !LIMITING_WORD.test(text) ? [{ kind: 'leaves-hook', hook: excerpted(hook, 120) }] : [];
