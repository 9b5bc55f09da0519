// Putting text into an instruction file, where it must then load.
import { withLf } from '../base/text';
import { describeTrigger } from '../loading/on-demand';
import { parseRuleScope } from '../loading/rule-scope';
import { splitFrontmatter } from '../markdown/loaded-text';
import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../model/snapshot';
import type { EditIntent } from '../plan/intent';
import { Refusal, textFileChange, type Plan } from '../plan/plan';
import type { ConfirmationQuestion } from '../plan/questions';
import type { ChosenSection } from './choose-section';
import { destinationInImport, ruleFrontmatterFor, type Destination, type DestinationChoice } from './destinations';
import { reachOfAgents } from './other-agents';
import { renumberListAfterInsert } from './place-blocks';
import { escapeImports, withUnusedLinkLabels } from './promoted-text';
import { insertionPointAtEnd, insertionPointInSection, insertTextAt } from './sections';
import { assessGitSharing } from './sharing';

/** Where text was put among the instruction files, and who gets it there. */
export interface InstructionPlacement {
  readonly destination: Destination;
  /** What the destination gains. */
  readonly added: string;
  /** Whether others may get the destination through git. */
  readonly shared: boolean;
  /** What must be read for it to load, unless it loads at start. */
  readonly trigger: string | undefined;
}

/** Formats the text for a place under a heading of `level`, in a list with this bullet. */
type Formatter = (place: { readonly level: number; readonly bullet: string }) => string;

/** A new rule's frontmatter, or what to ask before adding to a rule that only loads for some files. */
function ruleScopeFor(
  { setup }: Snapshot,
  { path, file, scope }: Destination,
  to: DestinationChoice,
): { head: string; questions: ConfirmationQuestion[] } {
  const wanted = to.kind === 'rule' ? (to.paths ?? []) : [];
  if (!file) return { head: ruleFrontmatterFor(wanted), questions: [] };
  const has = scope?.patterns.join(', ');
  if (
    wanted.length > 0 &&
    parseRuleScope(splitFrontmatter(ruleFrontmatterFor(wanted)).frontmatter)?.patterns.join(', ') !== has
  ) {
    const itsPaths = has ? `has the paths ${has}` : 'has no paths';
    throw new Refusal(`${setup.label(path)} exists and ${itsPaths}. Choose another name for a rule with other paths.`);
  }
  if (!has || wanted.length > 0 || to.kind === 'file') return { head: '', questions: [] };
  return { head: '', questions: [{ kind: 'scoped-rule', file: setup.label(path), patterns: has }] };
}

/** A plan that also says what must be read for a file to load, unless it loads at start. */
export function withLoadTrigger(plan: Plan, path: string): Plan & Pick<InstructionPlacement, 'trigger'> {
  const { setup, onDemand } = plan.report.after;
  const found = onDemand.find(({ file }) => file.realPath === setup.machine.disk.realPath(path));
  const isAtStart = plan.report.after.startup.some(({ realPath }) => realPath === found?.file.realPath);
  const trigger = found && !isAtStart ? describeTrigger(found.trigger, setup) : undefined;
  return {
    ...plan,
    trigger,
    remarks: [...(trigger ? [`It loads when Claude reads ${trigger}.`] : []), ...plan.remarks],
  };
}

/**
 * The changes that add text to a section of an instruction file, with what to ask first and what must load afterwards.
 */
export function placeInInstructionFile(
  snapshot: Snapshot,
  { to, named, section }: { to: DestinationChoice; named: Destination; section: ChosenSection },
  format: Formatter,
): Omit<InstructionPlacement, 'trigger'> & Pick<Plan, 'changes' | 'questions' | 'remarks'> & Pick<EditIntent, 'loads'> {
  const { setup } = snapshot;
  const destination = destinationInImport(snapshot, named, section.path);
  const { head, questions } = ruleScopeFor(snapshot, destination, to);
  const outline = outlineOf(destination.file?.text ?? head);
  const spotFor = (last: boolean) =>
    section.existing ? insertionPointInSection(outline, section.existing.block, last) : insertionPointAtEnd(outline);
  const { level, afterBullet } = spotFor(false);
  const text = format({ level: section.title === undefined ? 1 : level, bullet: afterBullet ?? '-' });
  const body = withUnusedLinkLabels(text, outline.source);
  const spot = spotFor(body.startsWith('#'));
  const isNew = section.title !== undefined && !section.existing;
  const added = isNew
    ? `${escapeImports(`${'#'.repeat(level)} ${section.heading ?? section.title}`)}\n\n${body}`.trimEnd()
    : body;
  const change = textFileChange(
    setup,
    destination.path,
    'destination',
    destination.file,
    renumberListAfterInsert(insertTextAt(outline, spot, added), added, outline),
  );

  const place = setup.label(destination.path);
  const sharing = assessGitSharing(setup, destination, added);
  questions.push(...sharing.questions);
  if (`\n${withLf(outline.source)}\n`.includes(`\n${body}\n`)) questions.push({ kind: 'has-text', file: place });
  if (spot.generated) questions.push({ kind: 'generated', file: place });
  const reach = reachOfAgents(snapshot, destination, change, added);
  questions.push(...reach.questions);
  return {
    destination: reach.destination,
    added,
    loads: [{ path: destination.path, text: added }],
    questions,
    shared: sharing.shared,
    changes: [...sharing.changes, change, ...reach.changes],
    remarks: [...sharing.remarks, ...reach.remarks],
  };
}
