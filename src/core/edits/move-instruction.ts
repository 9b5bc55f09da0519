// Moving instructions to another instruction file, or into a skill.
import { exists } from '../files';
import { allBlocks, sectionAround, type Block } from '../markdown/blocks';
import { dedented, headingText, LIST_MARKER, ownText, titleOf } from '../markdown/outline';
import { instructionPage } from '../pages';
import { referencesIn } from '../model/references';
import type { Snapshot } from '../snapshot';
import { lineOffsets, spliceWithin, type Splice } from '../text';
import { entriesNamed, listed, quoted } from '../words';
import { chooseSection, sectionsFor, type ChosenSection, type SectionChoice } from './choose-section';
import { audienceOf, destinationFor, projectFolder, redirected, type Destination, type Target } from './destinations';
import { findEntry, type Entry, type EntryRef } from './entry-ref';
import { placed, type Placed } from './placement';
import { fileToEdit, Refusal, rewrite, type Change, type Plan } from '../plan/plan';
import { atLevel, tidy, withDefinitions } from './promoted-text';
import { relinkings } from './relink';
import { withoutLines } from './remove-lines';
import { joinedBlocks } from './index-texts';
import { reviewed } from '../plan/validate';
import { requireNoSecret, sharingOf } from './sharing';
import { skillNameProblem, skillPath, skillText } from './skill';
import { inOneStep, snapshotAfter } from '../plan/steps';

type Instruction = Extract<Entry, { kind: 'instruction' }>;

/** Some instructions of one file, less those that others hold, and that file without them. */
function takenOut(snapshot: Snapshot, refs: readonly EntryRef[]) {
  const all = refs.map((ref) => findEntry(snapshot, ref)).filter((entry) => entry.kind === 'instruction');
  const [first] = all;
  if (!first || all.length < refs.length || all.some(({ file }) => file !== first.file)) {
    throw new Refusal('Select instructions of one file to move together.');
  }
  const entries = all
    .filter(({ block }) => !all.some((outer) => outer.block.start < block.start && block.end <= outer.block.end))
    .sort((a, b) => a.block.start - b.block.start);
  const { file, outline } = first;
  const rest = withoutLines(
    outline,
    entries.map(({ block }) => block),
  );
  const removal = rewrite(snapshot.setup, file.path, 'source', { text: file.source, utf8: file.utf8 }, rest);
  return { first: entries[0] ?? first, entries, removal };
}

function textOfAll(entries: readonly Instruction[], splices: readonly Splice[], withHeading = true): string {
  const texts = entries.map(({ outline: { source }, block }) => {
    const offsets = lineOffsets(source);
    const [from = 0, to = source.length] = [offsets[withHeading ? block.start : block.ownEnd], offsets[block.end]];
    return dedented(tidy(spliceWithin(source, { from, to }, splices)));
  });
  return withDefinitions(
    joinedBlocks(texts),
    spliceWithin(entries[0]?.file.source ?? '', { from: 0, to: Infinity }, splices),
  );
}

/** The destination's section with the same heading under the same parent, or a new one that names that parent. */
function sectionLike(
  snapshot: Snapshot,
  to: Destination,
  { outline, file }: Instruction,
  section: Block | undefined,
): ChosenSection {
  if (!section) return { path: to.path, title: undefined, existing: undefined };
  const parent = sectionAround(outline.blocks, section.start);
  const trail = parent && parent.level > 1 ? [parent, section] : [section];
  const titles = trail.map((one) => titleOf(outline, one));
  const all = sectionsFor(snapshot, to).filter(
    ({ path }) => snapshot.setup.machine.disk.realPath(path) !== file.realPath,
  );
  const trailOf = (one: (typeof all)[number]): string[] => [
    ...all
      .filter(({ path, block }) => path === one.path && block.level > 1 && block.children.includes(one.block))
      .map(({ title }) => title),
    one.title,
  ];
  const existing = all.find((one) => trailOf(one).join(': ').toLowerCase() === titles.join(': ').toLowerCase());
  const heading = trail.map((one) => headingText(ownText(outline, one))).join(': ');
  return { path: existing?.path ?? to.path, title: titles.join(': '), heading, existing };
}

/** An item can take its meaning from the one that it is nested in, or from the sentence that introduces its list. */
function contextQuestions(entries: readonly Instruction[]): string[] {
  const leads = entries.flatMap(({ outline, block }) => {
    const all = allBlocks(outline.blocks);
    const parent = all.find(
      ({ kind, children }) => kind === 'item' && children.some(({ start }) => start === block.start),
    );
    const before = all.findLast(({ kind, start }) => kind !== 'item' && start < block.start);
    const isIntro = block.kind === 'item' && before?.kind === 'paragraph' && /[:：]\**$/.test(ownText(outline, before));
    const lead = parent ?? (isIntro ? before : undefined);
    return lead && !entries.some((other) => other.block.start === lead.start) ? titleOf(outline, lead) : [];
  });
  return [...new Set(leads)].map(
    (title) => `It stands under ${quoted({ title })}, which stays behind. Without that it may mean something else.`,
  );
}

/** Moves instructions as they are written. Their imports and links go on leading to the same files. */
export function planMoveInstructions(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  to: Target,
  wanted?: SectionChoice,
): Plan & Placed {
  const { setup } = snapshot;
  const { machine, label } = setup;
  const { first, entries, removal } = takenOut(snapshot, refs);
  const { outline, block, file } = first;
  const chosen = destinationFor(snapshot, to);
  const isWithin = machine.disk.realPath(chosen.path) === removal.path;
  if (isWithin && !wanted) throw new Refusal(`It is in ${label(chosen.path)} already.`);
  const now = isWithin ? snapshotAfter(snapshot, [removal]) : snapshot;
  const named = isWithin ? { ...chosen, file: fileToEdit(now.setup, chosen.path) } : chosen;

  const isOneSection = !wanted && entries.length === 1 && block.kind === 'section';
  const around = isOneSection
    ? block
    : block.kind === 'section'
      ? undefined
      : sectionAround(outline.blocks, block.start);
  const isNamed = around !== undefined && (isOneSection || around.level > 1);
  const section = wanted
    ? chooseSection(now, named, wanted, [])
    : sectionLike(now, named, first, isNamed ? around : undefined);

  const { path, audience } = redirected(now, named, section.path);
  const page = instructionPage(file);
  // An `@word` that names no file is no import.
  const isFile = (other = ''): boolean => machine.disk.stat(other).kind === 'file';
  const idle = referencesIn(machine, page, ({ kind, path: other }) => kind === 'import' && !isFile(other));
  const splices = relinkings(machine, page, () => undefined, path).filter(
    ({ from }) => !idle.some(({ at }) => at.from === from),
  );
  const text = textOfAll(entries, splices, !isOneSection);
  const place = placed(now, { to, named, section }, ({ level, bullet }) =>
    allBlocks(entries.map((entry) => entry.block)).some(({ kind }) => kind === 'section')
      ? atLevel(text, level + 1)
      : entries.length === 1
        ? text.replace(LIST_MARKER, (marker) => marker.replace(/[-*+]/, bullet))
        : text,
  );
  if (place.shared && !isWithin) requireNoSecret('move', first, place.added);

  const what = entriesNamed(entries);
  const leavesTeam = audienceOf(setup, file) === 'team' && audience !== 'team';
  const wasOnDemand = !snapshot.startup.includes(file) && place.trigger === undefined;
  const changes = inOneStep([removal], place.changes);
  const stillAtStart = place.trigger
    ? snapshotAfter(snapshot, changes).startup.flatMap((one) => (one.importers.at(-1) === path ? label(one.path) : []))
    : [];
  const plan = reviewed(snapshot, {
    title: `Move ${what}`,
    summary: `Moved ${what} to ${isWithin ? `"${section.title ?? ''}"` : label(path)}.`,
    changes,
    questions: [...contextQuestions(entries), ...place.questions],
    remarks: [
      ...place.remarks,
      ...(stillAtStart.length > 0 ? [`What it imports still loads at start: ${listed(stillAtStart)}.`] : []),
      ...(wasOnDemand ? ['It now loads at every start.'] : []),
      ...(leavesTeam ? ['The team no longer gets it.'] : []),
    ],
  });
  return { ...place, ...plan };
}

/** Where instructions of this file become a skill: the config folder for global ones, and otherwise the project. */
export function skillFor({ setup }: Snapshot, { file }: Pick<Instruction, 'file'>, name: string): string {
  const folder = file.layer === 'global' ? setup.configDir : setup.machine.paths.join(projectFolder(setup), '.claude');
  return skillPath(setup, folder, name);
}

/** Moves instructions into a new skill. Claude is told its description at start, and gets the rest when it is used. */
export function planMoveToSkill(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  { name, description }: { readonly name: string; readonly description: string },
): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { machine, label } = setup;
  const { first, entries, removal } = takenOut(snapshot, refs);
  const path = skillFor(snapshot, first, name);
  const problem = skillNameProblem(name) ?? (exists(machine, path) ? `${label(path)} exists already.` : undefined);
  if (problem) throw new Refusal(problem);

  // A skill's imports start from the folder that Claude is in, so they become links, which start from the file.
  const page = instructionPage(first.file);
  const folder = machine.paths.dirname(path);
  const imports = referencesIn(machine, page, (one) => one.kind === 'import');
  const links = imports.flatMap(({ from, to, target, path: other = '' }): Splice[] => {
    const relative = machine.paths.slashed(machine.paths.relative(folder, other));
    const text = `[${target}](<${/^[~/]/.test(target) ? target : relative}>)`.replace(/<([\w./~-]+)>/, '$1');
    return machine.disk.stat(other).kind === 'file' ? [{ from, to, text }] : [];
  });
  const others = relinkings(machine, page, () => undefined, path).filter(
    ({ from }) => !imports.some(({ at }) => at.from === from),
  );
  const body = textOfAll(entries, [...links, ...others]);
  const text = skillText({ name, description, body: first.block.kind === 'section' ? atLevel(body, 1) : body });
  const change: Change = rewrite(setup, path, 'destination', undefined, text);
  const audience = audienceOf(setup, first.file);
  const sharing = sharingOf(setup, { path, audience, file: undefined, isRule: false, scope: undefined }, text);
  if (sharing.shared) requireNoSecret('move', first, text);

  const what = entriesNamed(entries);
  const plan = reviewed(snapshot, {
    title: `Move ${what}`,
    summary: `Moved ${what} into the skill ${name}.`,
    changes: [...sharing.changes, change, removal],
    questions: [...contextQuestions(entries), ...sharing.questions],
    remarks: ['Only its description loads at start.'],
  });
  return { ...plan, path };
}
