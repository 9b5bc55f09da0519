// Moving instructions to another instruction file, or into a skill.
import { exists } from '../../base/files';
import { isBlank, type Splice } from '../../base/text';
import { formatList, titleOrEntryCount } from '../../base/words';
import { allBlocks, sectionAround, type Block } from '../../markdown/blocks';
import { LIST_MARKER, titleOfBlock } from '../../markdown/outline';
import { instructionPage } from '../../model/page';
import { referencesIn } from '../../model/references';
import { formatReferenceTarget, relinkSplices } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { contentAsText } from '../../plan/diff';
import { NO_FILE, readFileToEdit, Refusal, textFileChange, type FileChange, type Plan } from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { validatePlan } from '../../plan/validate';
import { chooseSection, destinationSections, type ChosenSection, type SectionChoice } from '../choose-section';
import {
  destinationFor,
  destinationInImport,
  fileAudience,
  projectTopFolder,
  type Destination,
  type DestinationChoice,
} from '../destinations';
import { findEntry, type EntryRef } from '../entry-ref';
import { visibleToGit } from '../git-ignore';
import { leavesParentQuestions, parentOrLeadInOf } from '../lead-ins';
import { insertionAtBlock, moveWithinFile, renumberFromOne } from '../place-blocks';
import { placeInInstructionFile, withLoadTrigger, type InstructionPlacement } from '../placement';
import { shiftHeadingsTo } from '../promoted-text';
import { assessGitSharing, requireNoSecret } from '../sharing';
import {
  headingFor,
  headingTrail,
  instructionsToMove,
  textOfAll,
  underTheirHeadings,
  type Instruction,
} from './instructions-to-move';
import { skillFileText, skillNameProblem, skillPath } from './skill';

/** A path below a `.claude/rules` folder. */
const IN_RULES_FOLDER = /[/\\]\.claude[/\\]rules[/\\]/;

/** Leaves out the question about personal data where the team gets the text's file through git already. */
function withoutKnownSharing(
  { setup }: Snapshot,
  { file }: Instruction,
  questions: readonly ConfirmationQuestion[],
): ConfirmationQuestion[] {
  const isShared = fileAudience(setup, file) === 'team' && visibleToGit(setup.machine, file.realPath);
  return questions.filter(({ kind }) => !isShared || kind !== 'personal-data');
}

/** The destination's section with the same heading under the same parent, or a new one that names that parent. */
function matchingSection(
  snapshot: Snapshot,
  to: Destination,
  { outline, file }: Instruction,
  section: Block | undefined,
): ChosenSection {
  if (!section) return { path: to.path, title: undefined, existing: undefined };
  const titles = headingTrail(outline, section).map((one) => titleOfBlock(outline, one));
  const all = destinationSections(snapshot, to).filter(
    ({ path }) => snapshot.setup.machine.disk.realPath(path) !== file.realPath,
  );
  const trailOf = (one: (typeof all)[number]): string[] => [
    ...all
      .filter(({ path, block }) => path === one.path && block.level > 1 && block.children.includes(one.block))
      .map(({ title }) => title),
    one.title,
  ];
  const existing = all.find((one) => trailOf(one).join(': ').toLowerCase() === titles.join(': ').toLowerCase());
  const heading = headingFor(outline, section);
  return { path: existing?.path ?? to.path, title: titles.join(': '), heading, existing };
}

/** Moves instructions as they are written. Their imports and links go on leading to the same files. */
export function planMoveInstructions(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  to: DestinationChoice,
  wanted?: SectionChoice,
): Plan & InstructionPlacement {
  const { setup } = snapshot;
  const { machine, label } = setup;
  const { first, entries, removal, moves } = instructionsToMove(snapshot, refs);
  const { outline, block, file } = first;
  const chosen = destinationFor(snapshot, to);
  const isWithin = machine.disk.realPath(chosen.path) === removal.path;
  if (isWithin && !wanted) throw new Refusal(`It is in ${label(chosen.path)} already.`);
  // The file that the text leaves may also be the one that must import AGENTS.md.
  const now = isWithin || to.kind === 'agents' ? snapshotAfter(snapshot, [removal]) : snapshot;
  const named = isWithin ? { ...chosen, file: readFileToEdit(now.setup, chosen.path) } : chosen;

  const isOneSection = !wanted && entries.length === 1 && block.kind === 'section';
  const enclosing = block.kind === 'section' ? undefined : sectionAround(outline.blocks, block.start);
  const around = isOneSection ? block : enclosing;
  const isNamed = around !== undefined && (isOneSection || around.level > 1);
  const ownSection = isNamed ? around : undefined;
  const section = wanted ? chooseSection(now, named, wanted, []) : matchingSection(now, named, first, ownSection);

  const { path, audience } = destinationInImport(now, named, section.path);
  const splices = relinkSplices(setup, instructionPage(file), () => undefined, path);
  const text = renumberFromOne(textOfAll(entries, splices, !isOneSection));
  const hasHeadings = allBlocks(entries.map((entry) => entry.block)).some(({ kind }) => kind === 'section');
  const place = placeInInstructionFile(now, { to, named, section }, ({ level, bullet }) => {
    if (hasHeadings) return shiftHeadingsTo(text, level + 1);
    if (entries.length === 1) return text.replace(LIST_MARKER, (marker) => marker.replace(/[-*+]/, bullet));
    return text;
  });
  if (place.shared && !isWithin) requireNoSecret(snapshot, 'move', first, place.added);

  const what = titleOrEntryCount(entries);
  const leavesTeam = fileAudience(setup, file) === 'team' && audience !== 'team';
  const draft = {
    title: `Move ${what}`,
    summary: `Moved ${what} to ${isWithin ? `"${section.title ?? ''}"` : label(path)}.`,
    changes: squashChanges([removal], place.changes),
    intent: { moves, loads: place.loads },
    questions: [...leavesParentQuestions(entries), ...withoutKnownSharing(snapshot, first, place.questions)],
    remarks: place.remarks,
  };
  const plan = withLoadTrigger(validatePlan(snapshot, draft), path);
  const imports = plan.trigger ? plan.report.after.startup.filter((one) => one.importers.at(-1) === path) : [];
  const stillAtStart = formatList(imports.map((one) => label(one.path)));
  const remarks = [
    ...plan.remarks,
    ...(stillAtStart ? [`What it imports still loads at start: ${stillAtStart}.`] : []),
    ...(!snapshot.startup.includes(file) && !plan.trigger ? ['It now loads at every start.'] : []),
    ...(leavesTeam ? ['The team no longer gets it.'] : []),
  ];
  return { ...plan, remarks, destination: place.destination, added: place.added, shared: place.shared };
}

/** Moves instructions to where another instruction of their file stands. */
export function planReorderInstructions(snapshot: Snapshot, refs: readonly EntryRef[], onto: EntryRef): Plan {
  const { first, entries, moves } = instructionsToMove(snapshot, refs);
  const { outline, file } = first;
  const target = findEntry(snapshot, onto);
  if (target.kind !== 'instruction' || target.file !== file) throw new Refusal('Drop it within its own file.');
  const blocks = entries.map(({ block }) => block);
  if (blocks.some(({ start, end }) => start < target.block.start && target.block.start < end)) {
    throw new Refusal("An entry can't move into itself.");
  }
  const added = insertionAtBlock(outline, target.block, blocks, textOfAll(entries, []));
  const text = moveWithinFile(
    outline,
    added,
    moves.flatMap(({ span }) => span ?? []),
  );
  const changesNothing = text.replace(/\s+/g, '') === file.source.replace(/\s+/g, '');
  const leaving = entries.filter(
    ({ block }) => parentOrLeadInOf(outline, block)?.start !== parentOrLeadInOf(outline, target.block)?.start,
  );
  const what = titleOrEntryCount(entries);
  const verb = entries.length === 1 ? 'is' : 'are';
  return validatePlan(snapshot, {
    title: `Move ${what}`,
    summary: changesNothing ? `${what} ${verb} there already.` : `Moved ${what}.`,
    changes: changesNothing
      ? []
      : [textFileChange(snapshot.setup, file.path, 'source', { text: file.source, utf8: file.utf8 }, text)],
    intent: { moves },
    questions: changesNothing ? [] : leavesParentQuestions(leaving),
  });
}

/** Where instructions of this file become a skill: the config folder for global ones, and otherwise the project. */
export function skillPathForInstruction(
  { setup }: Snapshot,
  { file }: Pick<Instruction, 'file'>,
  name: string,
): string {
  const folder =
    file.layer === 'global' ? setup.configDir : setup.machine.paths.join(projectTopFolder(setup), '.claude');
  return skillPath(setup, folder, name);
}

/** A rule with nothing left in it goes too. Another instruction file stays, since it is the place for new text. */
function withoutEmptyRule({ file }: Instruction, removal: FileChange): FileChange {
  const isRule = file.importers.length === 0 && file.path === file.realPath && IN_RULES_FOLDER.test(file.path);
  return isRule && isBlank(contentAsText(removal.after)) ? { ...removal, after: NO_FILE } : removal;
}

/** Moves instructions into a new skill. Claude is told its description at start, and gets the rest when it is used. */
export function planMoveToSkill(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  { name, description }: { readonly name: string; readonly description: string },
): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { machine, label } = setup;
  const { first, entries, removal, moves } = instructionsToMove(snapshot, refs);
  const path = skillPathForInstruction(snapshot, first, name);
  const problem = skillNameProblem(name) ?? (exists(machine, path) ? `${label(path)} exists already.` : undefined);
  if (problem) throw new Refusal(problem);

  // A skill's imports start from the folder that Claude is in, so they become links, which start from the file.
  const page = instructionPage(first.file);
  const imports = referencesIn(setup, page, (one) => one.kind === 'import');
  const links = imports.flatMap((one): Splice[] => {
    const { from, to, target, path: other = '' } = one;
    const text = `[${target}](${formatReferenceTarget(machine, { ...one, kind: 'markdown' }, path, other)})`;
    return machine.disk.stat(other).kind === 'file' ? [{ from, to, text }] : [];
  });
  const others = relinkSplices(setup, page, () => undefined, path).filter(
    ({ from }) => !imports.some(({ at }) => at.from === from),
  );
  const text = skillFileText({ name, description, body: underTheirHeadings(entries, [...links, ...others]) });
  const change: FileChange = textFileChange(setup, path, 'destination', undefined, text);
  const audience = fileAudience(setup, first.file);
  const sharing = assessGitSharing(setup, { path, audience, file: undefined, isRule: false, scope: undefined }, text);
  if (sharing.shared) requireNoSecret(snapshot, 'move', first, text);

  const what = titleOrEntryCount(entries);
  const plan = validatePlan(snapshot, {
    title: `Move ${what}`,
    summary: `Moved ${what} into the skill ${name}.`,
    changes: [...sharing.changes, change, withoutEmptyRule(first, removal)],
    intent: { moves },
    questions: [...leavesParentQuestions(entries), ...withoutKnownSharing(snapshot, first, sharing.questions)],
    remarks: ['Only its description loads at start.'],
  });
  return { ...plan, path };
}
