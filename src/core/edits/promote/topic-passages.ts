// Splits a topic into passages, and takes the reasons, the history and the pointers to other topics out of each.
import { allBlocks, type Block } from '../../markdown/blocks';
import { isEntryBlock, LIST_MARKER, outlineOf, textOfLines, textWithoutChildren } from '../../markdown/outline';
import { sentencesIn } from '../../markdown/sentences';
import { isLeadIn } from '../../model/statements';
import { binds, capitalized, withoutHistory } from './without-history';
import { isAccountOfPast, isInPastTense, isRule } from './wording';

/** A heading or a paragraph, with the lists, code and tables that follow it. */
export interface Passage {
  /** The opening is all before the first "Why" or "How to apply". What has no label after that is `later`. */
  readonly part: 'opening' | 'why' | 'advice' | 'later';
  /** What belongs in an instruction. It may be empty. */
  readonly text: string;
  /** Whether that is all of it, apart from reasons, pointers and remarks. */
  readonly isWhole: boolean;
}

/** One of the labels that Claude Code asks for, in a form such as `**Why:**`, `Why:` or `## Why`. */
const labelOf = (words: string, rest: string): string =>
  String.raw`^(?:\*\*(?:${words})${rest}[:：.]?\*\*(?:[:：]| —)?|(?:${words})[:：]|#{1,6} (?:${words})${rest}$)`;

const WHY = labelOf(
  String.raw`why\b|related\b|(?:rationale|history|background|incident|evidence|origin)s?(?= \(|[:*]|$)`,
  '[^*\n]{0,60}',
);
const WHY_LABEL = new RegExp(WHY, 'i');
const HOW_LABEL = new RegExp(labelOf('how to apply', '[^*\n]{0,60}'), 'i');
/** A label that says more, such as "How to apply on Windows", stays. */
const BARE_HOW_LABEL = new RegExp(String.raw`${labelOf('how to apply', '')}\s*`, 'i');
/** A code block, which is passed over, or a label that starts a line. */
const CODE_OR_LABEL = new RegExp(`^\`\`\`[^]*?^\`\`\`|(${WHY}|${HOW_LABEL.source})`, 'gim');

/** A few words and a wiki link, such as "See also [[use-pnpm]]". */
const POINTER = /^(?:[^\s[]{1,20}\s{1,9}){0,4}[^\s[]{0,20}\[\[[^\s[\]]{1,200}\]\]/;
/** Code or a table inside a paragraph or an item, which can't be split into sentences. */
const FENCE_OR_ROW = /```|^[ \t]{0,20}\|/m;
const BAN = /^\W{0,4}(?:never|always|do not|don['’]t)\b/i;

/** The first sentence of a text. */
export const firstSentenceOf = (text: string): string =>
  text.slice(0, sentencesIn(text, { from: 0, to: text.length })[0]?.to);

/** A first word that leans on the sentence before. */
const LEANS_BACK = /^\W{0,4}(?:it|this|that|they|these|those|both|none|all)\b/i;

/** Whether a sentence belongs to the story before it. In a passage that began with a rule, only one that leans back does. */
function goesOnWithStory(sentence: string, followsRule: boolean): boolean {
  if (followsRule) return LEANS_BACK.test(sentence) && !binds(sentence);
  return !binds(sentence) || (isInPastTense(sentence) && !BAN.test(sentence));
}

/** The prose of a paragraph or a list item that belongs in an instruction. */
function keptProse(prose: string, isReason: boolean): Omit<Passage, 'part'> {
  const sentences = sentencesIn(prose, { from: 0, to: prose.length });
  let text = '';
  let isWhole = true;
  let mode: 'rule' | 'reason' | 'story' = isReason ? 'reason' : 'rule';
  for (const [at, { from, to }] of sentences.entries()) {
    const written = prose.slice(from, to);
    if (WHY_LABEL.test(written)) mode = 'reason';
    if (HOW_LABEL.test(written)) mode = 'rule';
    const sentence = BARE_HOW_LABEL.test(written) ? capitalized(written.replace(BARE_HOW_LABEL, '')) : written;
    if (mode === 'reason' ? !BAN.test(sentence) : POINTER.test(sentence) && !isRule(sentence)) continue;
    const kept: string = mode === 'story' && goesOnWithStory(sentence, text !== '') ? '' : withoutHistory(sentence);
    if (sentence && !kept) isWhole = false;
    if (mode !== 'reason') mode = kept || !sentence ? 'rule' : 'story';
    if (kept) text += (text && prose.slice(sentences[at - 1]?.to, from)) + kept;
  }
  return { text, isWhole };
}

function keptBlock(lines: readonly string[], block: Block, isReason: boolean): Omit<Passage, 'part'> {
  const own = textWithoutChildren({ lines }, block).trimEnd();
  if (block.kind === 'section') return { text: isReason || BARE_HOW_LABEL.test(own) ? '' : own, isWhole: true };
  if (!['paragraph', 'item'].includes(block.kind) || FENCE_OR_ROW.test(own)) {
    return { text: isReason ? '' : textOfLines({ lines }, block), isWhole: true };
  }
  if (block.kind === 'paragraph') return keptProse(own, isReason);
  const marker = LIST_MARKER.exec(own)?.[0] ?? '';
  const prose = keptProse(own.slice(marker.length), isReason);
  const children = block.children.map((child) => keptBlock(lines, child, isReason));
  const nested = children.map(({ text }) => text).filter(Boolean);
  if (!prose.text && nested.length === 0) return prose;
  return {
    text: [prose.text ? marker + prose.text : own, ...nested].join('\n'),
    isWhole: [prose, ...children].every(({ isWhole }) => isWhole),
  };
}

/** The blocks of each passage. A title is left out, and so is a table of data that no paragraph or heading introduces. */
function groupsOf(blocks: readonly Block[]): Block[][] {
  const tops = [...blocks, ...allBlocks(blocks).flatMap(({ kind, children }) => (kind === 'section' ? children : []))];
  const groups: Block[][] = [];
  for (const [at, block] of tops.sort((a, b) => a.start - b.start).entries()) {
    const group = groups.at(-1);
    const before = group?.at(-1)?.kind;
    if (!isEntryBlock(block) || (at === 0 && block.level === 1) || (block.kind === 'table' && before === 'item')) {
      continue;
    }
    const isNew = block.kind === 'section' || (block.kind === 'paragraph' && before !== 'section');
    if (isNew || !group) groups.push([block]);
    else group.push(block);
  }
  return groups;
}

/** The passages of a topic's body, in order. */
export function passagesOf(body: string): Passage[] {
  const spaced = body.replace(CODE_OR_LABEL, (found, label?: string) => (label ? `\n${found}` : found));
  const { lines, blocks } = outlineOf(spaced, 0);
  let unlabelled: Passage['part'] = 'opening';
  return groupsOf(blocks).map((group) => {
    const first = group[0] ? textWithoutChildren({ lines }, group[0]).trimEnd() : '';
    let part = unlabelled;
    if (HOW_LABEL.test(first)) part = 'advice';
    if (WHY_LABEL.test(first)) part = 'why';
    if (part !== 'opening') unlabelled = 'later';

    const kept = group.map((block) => keptBlock(lines, block, part === 'why'));
    const pieces = kept.map(({ text }, at) => {
      const isInList = group[at]?.kind === 'item' && group[at - 1]?.kind === 'item';
      return text && (isInList ? '\n' : '\n\n') + text;
    });
    const text = pieces.join('').trim();
    // What is left of a story means nothing by itself, and neither does a line that has lost the list it introduces.
    const isStory = isAccountOfPast(firstSentenceOf(first)) && kept.every(({ isWhole }) => !isWhole);
    const isDropped =
      (isStory && part !== 'advice' && !isRule(text)) || (group.length > 1 && isLeadIn(text) && text === kept[0]?.text);
    return { part, text: isDropped ? '' : text, isWhole: kept.every(({ isWhole }) => isWhole) };
  });
}
