// Taking or declining a change to an instruction file that has arrived. Its text is untrusted.
import { findInvisibleRuns, textSpelledBy } from '../../base/invisible';
import { truncateToLine } from '../../base/words';
import type { Setup } from '../../loading/setup';
import { parseRuleScope } from '../../loading/rule-scope';
import { importSpans } from '../../markdown/imports';
import { splitFrontmatter } from '../../markdown/loaded-text';
import type { Snapshot } from '../../model/snapshot';
import { isStillWaiting } from '../../model/sync-decisions';
import { readSyncStatus, syncDecisionFile, type WaitingFile } from '../../model/sync-state';
import { contentAsText } from '../../plan/diff';
import {
  contentAt,
  NO_FILE,
  Refusal,
  stateFileChange,
  textContent,
  type FileChange,
  type FileContent,
  type Plan,
} from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { validatePlan } from '../../plan/validate';
import { findSecrets, maskSecrets } from '../../secrets/secrets';

/** Throws a `Refusal` if nothing with this id waits any more. */
export function requireWaitingFile(setup: Setup, id: string): WaitingFile {
  const file = readSyncStatus(setup).waitingFiles.find((one) => one.id === id);
  if (!file || !isStillWaiting(setup.machine, file)) throw new Refusal('That change is no longer waiting.');
  return file;
}

/** The decision's file holds no text, so that Delete for Good has nothing to take out of it. */
const decisionChange = ({ machine }: Setup, file: WaitingFile): FileChange =>
  stateFileChange(machine, syncDecisionFile(machine, file), textContent(''));

function isAsSynced(content: FileContent, { before }: WaitingFile): boolean {
  if (before === null) return content.kind === 'absent';
  return content.kind === 'file' && contentAsText(content) === before;
}

/** What `find` gives for the new text more often than for the old one. */
function addedBy({ before, after }: WaitingFile, find: (text: string) => string[]): string[] {
  const old = new Map<string, number>();
  for (const one of find(before ?? '')) old.set(one, (old.get(one) ?? 0) + 1);
  return find(after ?? '').filter((one) => {
    const left = old.get(one) ?? 0;
    old.set(one, left - 1);
    return left <= 0;
  });
}

const importsIn = (text: string): string[] => [...new Set(importSpans(text).map(({ target }) => target))];
const invisibleRunsIn = (text: string): string[] => findInvisibleRuns(text).map(({ from, to }) => text.slice(from, to));
const secretsIn = (text: string): string[] => findSecrets(text).map(({ from, to }) => text.slice(from, to));
const shown = (text: string): string => truncateToLine(maskSecrets(text), 200);

/** A rule's `paths`, or nothing if it always loads. */
const patternsOf = (text: string): string =>
  parseRuleScope(splitFrontmatter(text).frontmatter)?.patterns.join(', ') ?? '';

/** What a reader of the diff could miss, or can't see there at all. */
function questionsAbout({ label }: Setup, waiting: WaitingFile): ConfirmationQuestion[] {
  const { path, before, after } = waiting;
  const file = label(path);
  const questions: ConfirmationQuestion[] = [];
  const targets = addedBy(waiting, importsIn).map(shown);
  if (targets.length > 0) questions.push({ kind: 'new-imports', file, targets });
  const hidden = Array.from(addedBy(waiting, invisibleRunsIn).join(''));
  if (hidden.length > 0) {
    questions.push({ kind: 'new-invisible-text', file, amount: hidden.length, spelled: shown(textSpelledBy(hidden)) });
  }
  if (addedBy(waiting, secretsIn).length > 0) questions.push({ kind: 'new-masked-text', file });
  if (before !== null && after !== null && patternsOf(before) !== patternsOf(after)) {
    questions.push({ kind: 'new-paths', file, before: shown(patternsOf(before)), after: shown(patternsOf(after)) });
  }
  return questions;
}

/** Writes, creates or deletes the file, as the other machine did. */
export function planTakeWaitingFile(snapshot: Snapshot, id: string): Plan {
  const { setup } = snapshot;
  const waiting = requireWaitingFile(setup, id);
  const { path, after } = waiting;
  const name = setup.label(path);
  const before = contentAt(setup.machine, path);
  if (!isAsSynced(before, waiting) || setup.machine.disk.realPath(path) !== path) {
    throw new Refusal(`${name} has changed since the last sync. Sync again, and then look at what waits.`);
  }
  const change: FileChange =
    after === null
      ? { path, role: 'source', before, after: NO_FILE }
      : { path, role: 'destination', before, after: textContent(after) };
  return validatePlan(snapshot, {
    title: `Take the change to ${name}`,
    summary: after === null ? `Deleted ${name}, as another machine did.` : `Took the change to ${name}.`,
    changes: [decisionChange(setup, waiting), change],
    intent: { [after === null ? 'removes' : 'rewords']: [{ path }], switches: [path] },
    questions: questionsAbout(setup, waiting),
  });
}

/** Leaves the file as it is. The next sync counts that as this machine's change, and sends it. */
export function planDeclineWaitingFile(snapshot: Snapshot, id: string): Plan {
  const { setup } = snapshot;
  const waiting = requireWaitingFile(setup, id);
  const name = setup.label(waiting.path);
  const offered = waiting.before === null ? 'to delete it' : 'your version';
  return validatePlan(snapshot, {
    title: `Decline the change to ${name}`,
    summary: `Declined the change to ${name}. The next sync offers your other machines ${offered}.`,
    changes: [decisionChange(setup, waiting)],
    intent: {},
  });
}
