// Finds text that a skill or another file has word for word.
import { cached } from '../../base/cache';
import { readTextFile, type TextFile } from '../../base/files';
import type { FileLine } from '../../base/text';
import type { Skill } from '../../loading/skills';
import { allBlocks, type Block } from '../../markdown/blocks';
import { isEntryBlock, LIST_MARKER, outlineOf, textWithoutChildren, type Outline } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';

/** Spaces, emphasis and the marks that end a clause, in which two copies may differ. */
const SPACE_AND_MARKS = /[\s*`,;:。、]+|\.(?=\s|$)/g;

/** A block's own words. Two blocks that give the same are copies. */
export const wordingOf = (outline: Outline, block: Block): string =>
  textWithoutChildren(outline, block).replace(LIST_MARKER, '').normalize('NFKC').replace(SPACE_AND_MARKS, '');

/** These blocks and those under them, without headings, comments and horizontal lines. */
export const blocksWithText = (blocks: readonly Block[]): Block[] =>
  allBlocks(blocks).filter((block) => isEntryBlock(block) && block.kind !== 'section');

/** The line of each wording in a file. */
export const linesByWording = cached(
  (outline: Outline): ReadonlyMap<string, number> =>
    new Map(blocksWithText(outline.blocks).map((block) => [wordingOf(outline, block), block.start])),
);

const outlineOfSkill = cached(({ text }: TextFile) => outlineOf(text));

/** A skill that Claude can use by itself, with the line of each of its wordings. */
export interface SkillText {
  readonly skill: Skill;
  readonly lines: ReadonlyMap<string, number>;
}

export const skillTextsOf = cached(({ skills, setup }: Snapshot): SkillText[] =>
  skills.flatMap((skill) => {
    const read = readTextFile(setup.machine, skill.path);
    return read.kind === 'read' && !skill.isManual ? { skill, lines: linesByWording(outlineOfSkill(read.value)) } : [];
  }),
);

/** Where a skill has each wording. */
export const skillLinesByWording = cached(
  (snapshot: Snapshot): ReadonlyMap<string, FileLine> =>
    new Map(
      skillTextsOf(snapshot).flatMap(({ skill: { path }, lines }) =>
        [...lines].map(([wording, line]) => [wording, { path, line }] as const),
      ),
    ),
);
