// The offer for each way in which part of a file can load later.
import type { FileLine } from '../../base/text';
import { estimateTokens } from '../../base/words';
import { blockEntryRef, type EntryRef } from '../../edits/entry-ref';
import { pointerTo } from '../../edits/move/link-import';
import type { Setup } from '../../loading/setup';
import type { Block } from '../../markdown/blocks';
import { loadedTextOfBlocks } from '../../markdown/loaded-text';
import { spanOfBlock, textOfLines, titleOfBlock } from '../../markdown/outline';
import { locationOf, pruneFix, type Cause, type CheckReport, type Fix } from '../shared/report';
import type { Scope } from './folders';
import { describeSaving, type InstructionsToCheck, type Offer } from './offer';
import { asTopic, PURPOSES, whenToRead, type Purpose } from './purpose';

/** A section, or some neighbouring blocks of one. */
export interface Part {
  readonly setup: Setup;
  readonly doc: InstructionsToCheck;
  readonly blocks: readonly [Block, ...Block[]];
  readonly title: string;
}

const linesOf = ({ blocks }: Part) => ({ start: blocks[0].start, end: (blocks.at(-1) ?? blocks[0]).end });

export const textOfPart = (part: Part): string => textOfLines(part.doc.outline, linesOf(part));

export const tokensOfPart = (part: Part): number => estimateTokens(loadedTextOfBlocks(textOfPart(part)));

const refsOf = ({ doc, blocks }: Part): EntryRef[] => blocks.map((one) => blockEntryRef(doc.path, doc.outline, one));

const subheadingsOf = ({ doc, blocks }: Part): string[] =>
  blocks[0].children.filter(({ kind }) => kind === 'section').map((one) => titleOfBlock(doc.outline, one));

interface Wording extends Pick<CheckReport, 'other' | 'isHint'> {
  /** Words that follow the part's title, such as "is a log". */
  readonly says: string;
  /** Names the move, as in "As a skill". */
  readonly how: string;
  /** What the file has, if it has several such parts, and the title of the fix for all of them. */
  readonly several: readonly [what: string, fixTitle: string];
}

function offerOf(kind: Offer['kind'], part: Part, fix: Fix, { says, how, several, ...rest }: Wording): Offer {
  const { doc, setup } = part;
  const span = spanOfBlock(doc.outline, linesOf(part));
  const subject = `"${asTopic(part.title)}" ${says}`;
  const [what, fixTitle] = several;
  const cause: Cause = { key: doc.path, subject: `${setup.label(doc.path)} has ${what}`, noun: 'section', fixTitle };
  const message = `${subject}. ${describeSaving(how, fix.saves ?? 0)}`;
  const report = { ...locationOf(doc, span), ...rest, subject, message, cause, identity: part.title, fixes: [fix] };
  return { kind, report, takes: [{ path: doc.path, span }] };
}

/** Prunes a section whose text stands at `other` too. */
export function copyOffer(part: Part, other: FileLine): Offer {
  const tokens = tokensOfPart(part);
  const removes = { text: `the section "${asTopic(part.title)}"`, tokens, atStart: true };
  const fix = { ...pruneFix('Prune this copy', refsOf(part), removes), saves: tokens };
  const says = `repeats ${part.setup.label(other.path)}`;
  const several = ['sections that stand elsewhere too', 'Prune the copies'] as const;
  return offerOf('copy', part, fix, { says, how: 'Pruned', several, other, isHint: true });
}

/** Moves a section to a new rule with this name. */
export function ruleMoveOffer(part: Part, { patterns, label }: Scope, name: string): Offer {
  const action = { kind: 'move-to-rule', refs: refsOf(part), name, paths: patterns } as const;
  const fix = { title: 'Move it to a rule', saves: tokensOfPart(part), action };
  const several = ['sections that only concern some files', 'Move them to rules'] as const;
  return offerOf('folders', part, fix, { says: `only concerns ${label}`, how: 'In a rule with paths', several });
}

const SEVERAL_PROCEDURES = ['procedures', 'Load them when needed'] as const;

/** Moves a section to a new skill with this name. Claude is told the skill's name and description at start. */
export function skillOffer(part: Part, name: string): Offer {
  const description = `The steps to follow. Use this skill ${whenToRead('procedure', part.title, subheadingsOf(part))}.`;
  const saves = tokensOfPart(part) - estimateTokens(`- ${name}: ${description}`);
  const action = { kind: 'move-to-skill', refs: refsOf(part), name, description } as const;
  const wording = { says: `is ${PURPOSES.procedure}`, how: 'As a skill', several: SEVERAL_PROCEDURES };
  return offerOf('procedure', part, { title: 'Move it to a skill', saves, action }, wording);
}

/** Moves a part to a new file at `to`. A section's heading stays, with a sentence that says when to read the file. */
export function documentOffer(part: Part, purpose: Purpose, to: string, trigger?: string): Offer {
  const { setup, doc, blocks, title } = part;
  const when = trigger ?? whenToRead(purpose, title, subheadingsOf(part));
  const heading = blocks[0].kind === 'section' ? title : '';
  const saves = tokensOfPart(part) - estimateTokens(`${heading}\n${pointerTo(setup, doc.path, to, when)}`);
  const action = { kind: 'move-to-document', refs: refsOf(part), to, when } as const;
  const isProcedure = purpose === 'procedure';
  return offerOf(
    isProcedure ? 'procedure' : 'reference',
    part,
    { title: 'Move it to a linked file', saves, action },
    {
      says: `is ${PURPOSES[purpose]}`,
      how: `In ${setup.label(to)}, with a link that says when to read it`,
      several: isProcedure ? SEVERAL_PROCEDURES : ['sections that Claude can look up', 'Move them to linked files'],
    },
  );
}
