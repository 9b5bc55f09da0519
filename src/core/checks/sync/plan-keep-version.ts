// Keeping one of the two versions that a sync has left of a text.
import { applySplices, countLineBreaks, isBlank, linesOf, type Span, type Splice } from '../../base/text';
import { excerptOf, rewriteKeepingTopicAge } from '../../edits/excerpt';
import { addToArchiveChanges, textsToArchive } from '../../edits/prune/archive';
import { planPrune } from '../../edits/prune/prune';
import { findVersions, type VersionPlaces } from '../../model/conflict-versions';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { conflictIdOf } from '../../model/sync-decisions';
import { readSyncStatus } from '../../model/sync-state';
import { readFileToEdit, Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { SyncAnswer } from '../shared/report';

const indentOf = (text: string): number => text.length - text.trimStart().length;

/** Whether some text stands between the versions that isn't nested under the first. */
function areApart(source: string, { first, second, fillLines }: VersionPlaces): boolean {
  const indent = indentOf(source.slice(first.from, first.to));
  const between = fillLines ? linesOf(source.slice(first.to, second.from)) : [];
  return between.some((line) => !isBlank(line) && indentOf(line) <= indent);
}

/** Where the last line above a span ends that isn't blank. */
function endOfLineAbove(source: string, { from }: Span): number {
  const textEnd = source.slice(0, from).trimEnd().length;
  return textEnd + source.slice(textEnd, from).search(/[\r\n]/);
}

/**
 * The version that stays takes the first one's place, and the second place goes. What was nested under either is then
 * under the one that stays, where a prune would move it out.
 */
function splicesKeeping(source: string, { first, second, fillLines }: VersionPlaces, kept: Span): Splice[] {
  return [
    { ...first, text: source.slice(kept.from, kept.to) },
    { from: fillLines ? endOfLineAbove(source, second) : first.to, to: second.to, text: '' },
  ];
}

/** The other version goes to the archive, unless it is part of the frontmatter, which can't be restored from there. */
export function planKeepVersion(
  snapshot: Snapshot,
  { id, keeps }: Extract<SyncAnswer, { kind: 'keep-version' }>,
): Plan {
  const { setup } = snapshot;
  const conflict = readSyncStatus(setup).conflicts.find((one) => conflictIdOf(one) === id);
  const file = conflict && readFileToEdit(setup, conflict.path);
  const places = file && findVersions(conflict, file.text);
  if (!places) throw new Refusal('That text has changed. Look at it again and retry.');

  const { first, second } = places;
  const [kept, dropped] = keeps === 'first' ? [first, second] : [second, first];
  const page = pageFinder(snapshot)(conflict.path);
  const path = page?.path ?? conflict.path;
  if (areApart(file.text, places)) return planPrune(snapshot, [], [excerptOf(path, file.text, dropped)]);

  const isArchived = page && countLineBreaks(file.text.slice(0, dropped.from)) >= page.bodyLine;
  const archived = isArchived ? textsToArchive([{ page, span: dropped }]) : [];
  const text = applySplices(file.text, splicesKeeping(file.text, places, kept));
  const what = `the ${keeps} version in ${setup.machine.paths.basename(path)}`;
  return validatePlan(snapshot, {
    title: `Keep ${what}`,
    summary: isArchived ? `Kept ${what}, and archived the other.` : `Kept ${what}.`,
    changes: [...addToArchiveChanges(snapshot, archived), rewriteKeepingTopicAge(snapshot, path, file, text)],
    intent: { rewords: [first, second].map((span) => ({ path, span })) },
  });
}
