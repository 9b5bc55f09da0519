// Checks what a repository commits, or what a change does to that. The result is the same on every machine and day.
import type { Machine } from '../../core/base/machine';
import type { CheckName } from '../../core/checks/checks';
import { findProject } from '../../core/loading/project';
import { Refusal } from '../../core/plan/plan';
import { readFullClonesHead, readMergeBase } from '../git/commits';
import { GitFailure } from '../git/git';
import type { CheckOptions } from '../state/check-options';
import { withStagedCommit } from '../writing/staged-commit';
import { checkChange } from './check-change';
import { checkCommit, openClone, openCommit, type Clone } from './check-commit';
import type { CheckResult } from './check-project';

/** All of the latest commit, what it has added since its merge base with `ref`, or what is staged would add. */
export type RepositoryScope =
  { readonly kind: 'repo' } | { readonly kind: 'since'; readonly ref: string } | { readonly kind: 'staged' };

async function checkScope(
  clone: Clone,
  scope: RepositoryScope,
  checks: readonly CheckName[],
  options: CheckOptions,
): Promise<CheckResult> {
  const { machine, top, git } = clone;
  const head = await readFullClonesHead(git);
  if (scope.kind === 'staged') {
    return withStagedCommit(machine, top, head, (commits) => checkChange(top, commits, checks, options));
  }
  if (head === undefined) throw new GitFailure('it has no commits yet');
  if (scope.kind === 'repo') return checkCommit(await openCommit(clone, head), checks, options);
  const base = await readMergeBase(git, scope.ref, head);
  return checkChange(top, { machine, commit: head, bases: [base] }, checks, options);
}

/** Checks the repository that holds a folder. Throws a `Refusal` that says why, if git can't give all that it takes. */
export async function checkRepository(
  machine: Machine,
  folder: string,
  scope: RepositoryScope,
  checks: readonly CheckName[],
  options: CheckOptions,
): Promise<CheckResult> {
  const top = findProject(machine, folder).checkout;
  if (top === undefined) throw new Refusal("Can't check the repository, since this folder is not in a git repository.");
  try {
    return await checkScope(openClone(machine, top), scope, checks, options);
  } catch (error) {
    throw error instanceof GitFailure ? new Refusal(`Can't check the repository, since ${error.message}.`) : error;
  }
}
