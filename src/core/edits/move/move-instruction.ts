// Moving instructions to another instruction file, or into a skill.
import { exists } from '../../base/files';
import { lineOffsets, sliceWithSplices, type Splice } from '../../base/text';
import { formatList, titleOrEntryCount } from '../../base/words';
import { allBlocks, sectionAround, type Block } from '../../markdown/blocks';
import {
  dedented,
  headingText,
  LIST_MARKER,
  spanOfBlock,
  tableOfRow,
  textWithoutChildren,
  titleOfBlock,
  type Outline,
} from '../../markdown/outline';
import { instructionPage } from '../../model/page';
import { referencesIn } from '../../model/references';
import { formatReferenceTarget, relinkSplices } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { readFileToEdit, Refusal, textFileChange, type FileChange, type Plan } from '../../plan/plan';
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
import { findEntry, type Entry, type EntryRef } from '../entry-ref';
import { joinMarkdownBlocks } from '../index-texts';
import { leavesParentQuestions, parentOrLeadInOf } from '../lead-ins';
import { changesFromPageEdits, partsRemovedBy } from '../page-edits';
import { insertionAtBlock, moveWithinFile, renumberFromOne } from '../place-blocks';
import { placeInInstructionFile, withLoadTrigger, type InstructionPlacement } from '../placement';
import { shiftHeadingsTo, trimAndNormalizeText, withLinkDefinitions } from '../promoted-text';
import { assessGitSharing, requireNoSecret } from '../sharing';
import { skillFileText, skillNameProblem, skillPath } from './skill';

type Instruction = Extract<Entry, { kind: 'instruction' }>;

/**
 * Finds the instructions to move, which must be of one file, and the change that removes them from it. One that is
 * nested in another is not listed apart.
 */
function instructionsToMove(snapshot: Snapshot, refs: readonly EntryRef[]) {
  const all = refs.map((ref) => findEntry(snapshot, ref)).filter((entry) => entry.kind === 'instruction');
  const [first] = all;
  if (!first || all.length < refs.length || all.some(({ file }) => file !== first.file)) {
    throw new Refusal('Select instructions of one file to move together.');
  }
  const entries = all
    .filter(({ block }) => !all.some((outer) => outer.block.start < block.start && block.end <= outer.block.end))
    .sort((a, b) => a.block.start - b.block.start);
  const { file, outline } = first;
  const edit = { page: instructionPage(file), removed: entries.map(({ block }) => spanOfBlock(outline, block)) };
  const [removal] = changesFromPageEdits(snapshot.setup, [edit]);
  if (!removal) throw new Refusal('Select instructions of one file to move together.');
  return { first: entries[0] ?? first, entries, removal, moves: partsRemovedBy([edit]) };
}

function textOfAll(entries: readonly Instruction[], splices: readonly Splice[], withHeading = true): string {
  const texts = entries.map(({ outline, block }) => {
    const { source } = outline;
    const table = block.kind === 'row' ? tableOfRow(outline, block) : undefined;
    const offsets = lineOffsets(source);
    const from = offsets[withHeading ? block.start : block.ownEnd] ?? 0;
    const to = offsets[block.end] ?? source.length;
    return (
      (table ? `${textWithoutChildren(outline, table)}\n` : '') +
      dedented(trimAndNormalizeText(sliceWithSplices(source, { from, to }, splices)))
    );
  });
  return withLinkDefinitions(
    joinMarkdownBlocks(texts),
    sliceWithSplices(entries[0]?.file.source ?? '', { from: 0, to: Infinity }, splices),
  );
}

/** A section, after the one around it unless that is the file's title. */
function headingTrail({ blocks }: Outline, section: Block): Block[] {
  const parent = sectionAround(blocks, section.start);
  return parent && parent.level > 1 ? [parent, section] : [section];
}

const headingFor = (outline: Outline, section: Block): string =>
  headingTrail(outline, section)
    .map((one) => headingText(textWithoutChildren(outline, one)))
    .join(': ');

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
  const now = isWithin ? snapshotAfter(snapshot, [removal]) : snapshot;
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
    questions: [...leavesParentQuestions(entries), ...place.questions],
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

/** Instructions as a file of their own, each under the heading that it had. */
function underTheirHeadings(entries: readonly Instruction[], splices: readonly Splice[]): string {
  const groups = new Map<string, Instruction[]>();
  for (const entry of entries) {
    const { outline, block } = entry;
    const around = sectionAround(outline.blocks, block.start);
    const heading = around && around.level > 1 ? headingFor(outline, around) : '';
    groups.set(heading, [...(groups.get(heading) ?? []), entry]);
  }
  const parts = [...groups].map(([heading, own]) => {
    const text = shiftHeadingsTo(renumberFromOne(textOfAll(own, splices)), heading ? 2 : 1);
    return heading ? `# ${heading}\n\n${text}` : text;
  });
  return parts.join('\n\n');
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
    changes: [...sharing.changes, change, removal],
    intent: { moves },
    questions: [...leavesParentQuestions(entries), ...sharing.questions],
    remarks: ['Only its description loads at start.'],
  });
  return { ...plan, path };
}
