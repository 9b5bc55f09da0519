// Keeping one of the two versions that a sync has left of a text.
import { applySplices, countLineBreaks, isBlank, linesOf, type Span, type Splice } from '../../base/text';
import { excerptOf, rewriteKeepingTopicAge } from '../../edits/excerpt';
import { addToArchiveChanges, textsToArchive } from '../../edits/prune/archive';
import { planPrune } from '../../edits/prune/prune';
import { readFrontmatter } from '../../markdown/frontmatter';
import { outlineOf } from '../../markdown/outline';
import { findVersions, type VersionPlaces } from '../../model/conflict-versions';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { isLeadIn } from '../../model/statements';
import { conflictIdOf } from '../../model/sync-decisions';
import { readSyncStatus } from '../../model/sync-state';
import { readFileToEdit, Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { SyncAnswer } from '../shared/report';

const indentOf = (text: string): number => text.length - text.trimStart().length;

/** Whether some text stands between the versions that isn't nested under the first, or in its section or its list. */
function areApart(source: string, { first, second, fillLines }: VersionPlaces): boolean {
  const version = source.slice(first.from, first.to);
  const between = fillLines ? linesOf(source.slice(first.to, second.from)) : [];
  if (between.every((line) => isBlank(line) || indentOf(line) > indentOf(version))) return false;
  const [own, ...others] = outlineOf(source.slice(first.from, second.from), 0).blocks;
  if (own?.kind === 'section') return others.length > 0;
  return own?.kind !== 'paragraph' || !isLeadIn(version) || others.some(({ kind }) => kind !== 'item');
}

/** Where the last line above a span ends that isn't blank. */
function endOfLineAbove(source: string, { from }: Span): number {
  const textEnd = source.slice(0, from).trimEnd().length;
  return textEnd + source.slice(textEnd, from).search(/[\r\n]/);
}

/** What makes each line of a field a comment. */
const COMMENT_MARKS = /^# /gm;

/** The second version of a frontmatter field stands there as a comment, and becomes the field if it stays. */
function textToKeep(source: string, { from, to }: Span): string {
  const text = source.slice(from, to);
  const isInFrontmatter = countLineBreaks(source.slice(0, from)) < readFrontmatter(source).bodyLine;
  return isInFrontmatter && text.startsWith('# ') ? text.replace(COMMENT_MARKS, '') : text;
}

/**
 * The version that stays takes the first one's place, and the second place goes. What was nested under either is then
 * under the one that stays, where a prune would move it out.
 */
function splicesKeeping(source: string, { first, second, fillLines }: VersionPlaces, kept: Span): Splice[] {
  return [
    { ...first, text: textToKeep(source, kept) },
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
