// The commits that came after a statement was written.
import { cached } from '../../base/cache';
import type { CodeClaim } from '../claims/claims';
import type { Change, RecentChanges } from '../claims/evidence';
import type { TopicToCheck } from '../claims/files-to-check';
import type { CheckInput } from '../shared/check';

const commitsByFile = cached(({ commits }: RecentChanges) => {
  const byFile = new Map<string, Change[]>();
  for (const commit of commits) {
    for (const file of commit.files) {
      const list = byFile.get(file) ?? [];
      list.push(commit);
      byFile.set(file, list);
    }
  }
  return byFile;
});

/** How many of some commits, which are newest first, came after a time. */
export function countAfter(commits: readonly Change[], time: number): number {
  const older = commits.findIndex((commit) => commit.time <= time);
  return older < 0 ? commits.length : older;
}

/** The commits that changed a file after a time, newest first. */
export function commitsAfter({ codebase }: CheckInput, file: string, time: number): Change[] {
  const commits = (codebase?.changes && commitsByFile(codebase.changes).get(file)) ?? [];
  return commits.slice(0, countAfter(commits, time));
}

/** What a path claim leads to now, from the top, if there is only one answer. */
export function citedFile(
  { codebase, judge, snapshot }: CheckInput,
  doc: TopicToCheck,
  claim: CodeClaim,
): string | undefined {
  const verdict = claim.kind === 'path' ? judge?.(doc, claim) : undefined;
  if (!codebase || verdict?.status !== 'confirmed' || verdict.isAmbiguous) return undefined;
  const { path } = verdict.place;
  const { paths } = snapshot.setup.machine;
  return path.startsWith(codebase.top + paths.sep) ? paths.slashed(path.slice(codebase.top.length + 1)) : undefined;
}
