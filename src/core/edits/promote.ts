import { instructionFilesOf, loadContext } from '../loading/context';
import { describeTrigger } from '../loading/on-demand';
import { scopeOf } from '../loading/rule-scope';
import { loadedPart } from '../markdown/loaded-text';
import { outlineOf } from '../markdown/outline';
import { findSecrets } from '../secrets';
import type { Snapshot } from '../snapshot';
import { withLf } from '../text';
import { quoted } from '../words';
import { archiveChanges } from './archive';
import { chooseSection, type SectionChoice } from './choose-section';
import { destinationFor, redirected, type Destination, type Target } from './destinations';
import { findEntry, type EntryRef } from './entry-ref';
import { overlaid } from './overlay';
import { Refusal, rewrite, type Change, type Plan, type Promotion } from './plan';
import { promotable } from './promotable';
import { shaped, tidy, withDefinitions, withoutImports, withoutStoreLinks } from './promoted-text';
import { reviewed } from './review';
import { inserted, spotAtEnd, spotIn } from './sections';
import { sharingOf } from './sharing';

export interface PromoteRequest {
  readonly ref: EntryRef;
  readonly to: Target;
  /** Created if there is none. By default, the last one used or a new one. */
  readonly section?: SectionChoice | undefined;
  readonly text?: string | undefined;
  /** Whether topics go to the archive. By default they do unless some of their text is left out. */
  readonly archive?: boolean | undefined;
}

export interface PromotePlan extends Plan {
  readonly promotion: Promotion;
  readonly destination: Destination;
  /** What the destination gains. */
  readonly added: string;
  /** Whether others may get the destination through git. */
  readonly shared: boolean;
  /** What must be read for it to load, unless it loads at start. */
  readonly trigger: string | undefined;
}

/** A new rule's frontmatter, or what to ask before adding to a rule that only loads for some files. */
function scoping(
  { setup }: Snapshot,
  { path, file, scope }: Destination,
  to: Target,
): { head: string; questions: string[] } {
  const wanted = to.kind === 'rule' ? (to.paths ?? []) : [];
  const yaml = `paths:\n${wanted.map((pattern) => `  - ${JSON.stringify(pattern)}\n`).join('')}`;
  if (!file) return { head: wanted.length > 0 ? `---\n${yaml}---\n` : '', questions: [] };
  const has = scope?.patterns.join(', ');
  if (wanted.length > 0 && scopeOf(yaml)?.patterns.join(', ') !== has) {
    throw new Refusal(
      `${setup.label(path)} exists and ${has ? `has the paths ${has}` : 'has no paths'}. Choose another name for a rule with other paths.`,
    );
  }
  return {
    head: '',
    questions: has && wanted.length === 0 ? [`${setup.label(path)} only loads when Claude reads ${has}.`] : [],
  };
}

/** Refuses unless the added text would load, and gives what triggers it. */
function requireLoading(snapshot: Snapshot, change: Change, named: string, added: string): string | undefined {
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

function requireNoSecret(entry: { title: string }, added: string): void {
  const [secret] = findSecrets(added);
  if (secret) {
    throw new Refusal(
      `Can't promote ${quoted(entry)}: its text holds what looks like ${secret.kind}. Redact that first.`,
    );
  }
}

/** Moves an entry's text into an instruction file. `earlier` are past promotions, newest first. */
export function planPromote(snapshot: Snapshot, request: PromoteRequest, earlier: readonly Promotion[]): PromotePlan {
  const { setup } = snapshot;
  const entry = findEntry(snapshot, request.ref);
  const source = promotable(setup, entry);
  const chosen = tidy(request.text ?? source.wordings[0]?.text ?? '');
  if (!loadedPart(chosen)) {
    throw new Refusal(`There is no text to promote in ${quoted(entry)} (${setup.label(source.path)}).`);
  }

  const wanted = request.section ?? (source.isSection ? { title: entry.title } : undefined);
  const named = destinationFor(snapshot, request.to);
  const section = chooseSection(snapshot, named, wanted, earlier);
  const destination = redirected(snapshot, named, section.path);
  const { head, questions } = scoping(snapshot, destination, request.to);

  const outline = outlineOf(destination.file?.text ?? head);
  const text = withoutStoreLinks(withDefinitions(chosen, source.fileText), source.store, source.path);
  const title = (entry.kind === 'topic' || source.isSection) && entry.title !== section.title ? entry.title : undefined;
  const spotFor = (last: boolean) =>
    section.existing ? spotIn(outline, section.existing.block, last) : spotAtEnd(outline);
  const { level, afterBullet } = spotFor(false);
  const body = shaped(text, { title, level: section.title === undefined ? 1 : level, bullet: afterBullet ?? '-' });
  const spot = spotFor(body.startsWith('#'));
  const isNew = section.title !== undefined && !section.existing;
  const added = isNew ? `${withoutImports(`${'#'.repeat(level)} ${section.title}`)}\n\n${body}` : body;
  requireNoSecret(entry, added);
  const change = rewrite(setup, destination.path, 'destination', destination.file, inserted(outline, spot, added));
  const trigger = requireLoading(snapshot, change, destination.path, added);

  const place = setup.label(destination.path);
  const sharing = sharingOf(setup, destination, added);
  questions.push(...sharing.questions);
  if (`\n${withLf(outline.source)}\n`.includes(`\n${body}\n`)) questions.push(`${place} already has this text.`);
  if (spot.generated) questions.push(`A tool regenerates that part of ${place}, and may drop the text.`);

  const { removal, kept } = source.remove(chosen, request.archive);
  return {
    ...reviewed(snapshot, {
      title: `Promote ${quoted(entry)}`,
      summary: `Promoted ${quoted(entry)} to ${place}.`,
      changes: [...archiveChanges(setup, removal.archived), ...sharing.changes, change, ...removal.changes],
      questions: [...questions, ...removal.questions],
      remarks: [
        ...(trigger ? [`It loads when Claude reads ${trigger}.`] : []),
        ...sharing.remarks,
        ...(kept ? [kept] : []),
        ...removal.remarks,
      ],
    }),
    promotion: { from: source.path, path: destination.path, section: section.title, kept: kept !== undefined },
    destination,
    added,
    shared: sharing.shared,
    trigger,
  };
}
