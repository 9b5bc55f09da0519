// Finds a section that an earlier start-up file, or a skill, has word for word.
import type { FileLine } from '../../base/text';
import { fileAudience } from '../../edits/destinations';
import { isReadByOtherAgents } from '../../edits/other-agents';
import { allBlocks, type Block } from '../../markdown/blocks';
import type { CheckInput } from '../shared/check';
import { blocksWithText, linesByWording, skillTextsOf, wordingOf } from '../similarity/same-text';
import type { InstructionsToCheck } from './offer';

/** Whether everyone who gets `copy` at start also gets `original`. A teammate lacks your own files. */
export function reachesSameReaders(
  { snapshot: { setup, startup } }: CheckInput,
  original: InstructionsToCheck,
  copy: InstructionsToCheck,
): boolean {
  const audience = fileAudience(setup, copy.file);
  if (!startup.includes(original.file)) return false;
  // Other agents read AGENTS.md, and none of Claude's files.
  if (original !== copy && isReadByOtherAgents(setup, copy.file)) return false;
  return audience === 'checkout' || audience === fileAudience(setup, original.file);
}

/** Where all of a section's text stands already. Skills only count if the text needn't be known at start, and only Claude reads it. */
export function originalOf(
  input: CheckInput,
  doc: InstructionsToCheck,
  section: Block,
  earlier: readonly InstructionsToCheck[],
  mayLoadLater: boolean,
): FileLine | undefined {
  const wordings = blocksWithText(section.children).map((block) => wordingOf(doc.outline, block));
  const scope = doc.file.layer === 'global' ? 'user' : 'project';
  const hasAll = (lines: ReadonlyMap<string, number>): boolean => wordings.every((wording) => lines.has(wording));
  const files = earlier
    .filter((other) => hasAll(linesByWording(other.outline)) && reachesSameReaders(input, other, doc))
    .map(({ path, outline }) => ({ path, lines: linesByWording(outline) }));
  const maySkillHold = mayLoadLater && !isReadByOtherAgents(input.snapshot.setup, doc.file);
  const skills = (maySkillHold ? skillTextsOf(input.snapshot) : [])
    .filter(({ skill }) => skill.scope === scope)
    .map(({ skill: { path }, lines }) => ({ path, lines }));
  const found = [...files, ...skills].find(({ lines }) => hasAll(lines));
  const line = found?.lines.get(wordings[0] ?? '');
  return found && line !== undefined ? { path: found.path, line } : undefined;
}

/** Whether any section of these start-up files stands in an earlier one or in a skill. */
export const hasRepeatedSection = (input: CheckInput, docs: readonly InstructionsToCheck[]): boolean =>
  docs.some((doc, at) =>
    allBlocks(doc.outline.blocks).some(
      (block) => block.kind === 'section' && originalOf(input, doc, block, docs.slice(0, at), true) !== undefined,
    ),
  );
