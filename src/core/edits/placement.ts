// Putting text into an instruction file, where it must then load.
import { instructionFilesOf, loadContext } from '../loading/context';
import { describeTrigger } from '../loading/on-demand';
import { scopeOf } from '../loading/rule-scope';
import { loadedPart, splitFrontmatter } from '../markdown/loaded-text';
import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { withLf } from '../text';
import type { ChosenSection } from './choose-section';
import { redirected, ruleHead, type Destination, type Target } from './destinations';
import { overlaid } from '../plan/overlay';
import { Refusal, rewrite, type Change, type Plan } from '../plan/plan';
import { withoutImports } from './promoted-text';
import { inserted, spotAtEnd, spotIn } from './sections';
import { sharingOf } from './sharing';

export interface Placed {
  readonly destination: Destination;
  /** What the destination gains. */
  readonly added: string;
  /** Whether others may get the destination through git. */
  readonly shared: boolean;
  /** What must be read for it to load, unless it loads at start. */
  readonly trigger: string | undefined;
}

/** Gives the text for a place under a heading of `level`, in a list with this bullet. */
type Shape = (place: { readonly level: number; readonly bullet: string }) => string;

/** A new rule's frontmatter, or what to ask before adding to a rule that only loads for some files. */
function scoping(
  { setup }: Snapshot,
  { path, file, scope }: Destination,
  to: Target,
): { head: string; questions: string[] } {
  const wanted = to.kind === 'rule' ? (to.paths ?? []) : [];
  if (!file) return { head: ruleHead(wanted), questions: [] };
  const has = scope?.patterns.join(', ');
  if (wanted.length > 0 && scopeOf(splitFrontmatter(ruleHead(wanted)).frontmatter)?.patterns.join(', ') !== has) {
    throw new Refusal(
      `${setup.label(path)} exists and ${has ? `has the paths ${has}` : 'has no paths'}. Choose another name for a rule with other paths.`,
    );
  }
  return {
    head: '',
    questions:
      has && wanted.length === 0 && to.kind !== 'file'
        ? [`${setup.label(path)} only loads when Claude reads ${has}.`]
        : [],
  };
}

/** Refuses unless the added text would load, and gives what triggers it. */
export function requireLoading(snapshot: Snapshot, change: Change, named: string, added: string): string | undefined {
  const { machine, label } = snapshot.setup;
  const after = loadContext(overlaid(machine, [change]), snapshot.start);
  const file = instructionFilesOf(after).find(({ realPath }) => realPath === change.path);
  const expected = loadedPart(added)
    .split('\n')
    .map((line) => line.trim());
  const loaded = withLf(file?.text ?? '');
  if (!file || !expected.every((line) => loaded.includes(line))) {
    const why = after.notLoaded.find(({ path }) => machine.disk.realPath(path) === change.path)?.reason;
    throw new Refusal(
      `Text added to ${label(named)} wouldn't load. ${why ?? 'Claude Code would take it for frontmatter or a comment.'}`,
    );
  }
  const trigger = after.onDemand.find((other) => other.file === file)?.trigger;
  return trigger && describeTrigger(trigger, after.setup);
}

export function placed(
  snapshot: Snapshot,
  { to, named, section }: { to: Target; named: Destination; section: ChosenSection },
  shape: Shape,
): Placed & Pick<Plan, 'changes' | 'questions' | 'remarks'> {
  const { setup } = snapshot;
  const destination = redirected(snapshot, named, section.path);
  const { head, questions } = scoping(snapshot, destination, to);
  const outline = outlineOf(destination.file?.text ?? head);
  const spotFor = (last: boolean) =>
    section.existing ? spotIn(outline, section.existing.block, last) : spotAtEnd(outline);
  const { level, afterBullet } = spotFor(false);
  const body = shape({ level: section.title === undefined ? 1 : level, bullet: afterBullet ?? '-' });
  const spot = spotFor(body.startsWith('#'));
  const isNew = section.title !== undefined && !section.existing;
  const added = isNew
    ? `${withoutImports(`${'#'.repeat(level)} ${section.heading ?? section.title}`)}\n\n${body}`.trimEnd()
    : body;
  const change = rewrite(setup, destination.path, 'destination', destination.file, inserted(outline, spot, added));
  const trigger = requireLoading(snapshot, change, destination.path, added);

  const place = setup.label(destination.path);
  const sharing = sharingOf(setup, destination, added);
  questions.push(...sharing.questions);
  if (`\n${withLf(outline.source)}\n`.includes(`\n${body}\n`)) questions.push(`${place} already has this text.`);
  if (spot.generated) questions.push(`A tool regenerates that part of ${place}, and may drop the text.`);
  return {
    destination,
    added,
    trigger,
    questions,
    shared: sharing.shared,
    changes: [...sharing.changes, change],
    remarks: [...(trigger ? [`It loads when Claude reads ${trigger}.`] : []), ...sharing.remarks],
  };
}
