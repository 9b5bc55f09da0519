// The claims that a change has left as they were. They were written before it, so they can't be telling of what it did.
import { cached } from '../../base/cache';
import { linesOf, withoutBom } from '../../base/text';
import type { CodeClaim } from './claims';
import type { CheckedChange, Gone } from './evidence';
import { textAt, type FileToCheck } from './files-to-check';
import { isInLog, isUnderPastHeading } from './may-be-right';
import { lineOf } from './written';

const linesBefore = cached(
  (doc: FileToCheck, change: CheckedChange) =>
    new Set(linesOf(withoutBom(change.textBefore(doc.path))).map((line) => line.trim())),
  (doc, change) => [doc.passages, change],
);

/** An option that may name another package, as in `pnpm --filter web build`, or a `cd` before a command. */
const IN_OTHER_FOLDER = / -|\bworkspace |\bcd /;

/** Whether a claim is an instruction that the change didn't touch. Stores and logs may rightly tell how things once were. */
export function isLeftByChange(change: CheckedChange, doc: FileToCheck, claim: CodeClaim): boolean {
  if ('store' in doc || isInLog(doc, claim.passage) || isUnderPastHeading(claim.passage)) return false;
  const upToClaim = { from: claim.passage.from, to: claim.to };
  if (claim.kind === 'script' && IN_OTHER_FOLDER.test(textAt(doc, upToClaim))) return false;
  const line = lineOf(doc, claim);
  return linesBefore(doc, change).has(doc.source.slice(doc.offsets[line], doc.offsets[line + 1]).trim());
}

/** Whether a file named a thing as often before a change, and the thing was gone already. Only its wording is new. */
export function wasWrongBefore(change: CheckedChange, doc: FileToCheck, claim: CodeClaim, { removal }: Gone): boolean {
  const mentionsIn = (text: string): number => text.split(textAt(doc, claim)).length - 1;
  return !change.commits.has(removal.commit.hash) && mentionsIn(change.textBefore(doc.path)) >= mentionsIn(doc.source);
}
