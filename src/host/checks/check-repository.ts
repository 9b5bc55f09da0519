// Checks what a repository commits, or what a change does to that. The result is the same on every machine and day.
import { readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { checkNamed, type CheckName } from '../../core/checks/checks';
import { findingsAddedBy } from '../../core/checks/findings/new-findings';
import { findProject } from '../../core/loading/project';
import { Refusal } from '../../core/plan/plan';
import { createBlobReader } from '../git/blobs';
import {
  readCommitsSince,
  readFullClonesHead,
  readMergeBase,
  withStagedCommit,
  type CommitsToCheck,
} from '../git/commits';
import { createGitRunner, GitFailure } from '../git/git';
import { readRenames, readTree } from '../git/tree';
import { commitFolderOn, createCommitMachine } from '../machine/commit-machine';
import type { CheckOptions } from '../state/check-options';
import { createAffectedTest } from './affected-topics';
import { checkCommit } from './check-commit';
import type { CheckResult } from './check-project';

/** All of the latest commit, what it has added since its merge base with `ref`, or what is staged would add. */
export type RepositoryScope =
  { readonly kind: 'repo' } | { readonly kind: 'since'; readonly ref: string } | { readonly kind: 'staged' };

/** What to check with. */
interface Request {
  readonly top: string;
  readonly checks: readonly CheckName[];
  readonly options: CheckOptions;
}

async function checkWhole({ top, checks, options }: Request, machine: Machine, hash: string): Promise<CheckResult> {
  const tree = await readTree(createGitRunner(top, machine, options.signal), hash);
  return checkCommit({ machine, top, blobs: createBlobReader(machine, top) }, { hash, tree }, checks, options);
}

/** Gives the errors and warnings of a commit that none of its bases has. */
async function checkChange({ top, checks, options }: Request, commits: CommitsToCheck): Promise<CheckResult> {
  const { machine } = commits;
  const { paths } = machine;
  const git = createGitRunner(top, machine, options.signal);
  const clone = { machine, top, blobs: createBlobReader(machine, top) };
  const withTree = async (hash: string) => ({ hash, tree: await readTree(git, hash) });
  const [own, commit, bases] = await Promise.all([
    readCommitsSince(git, commits),
    withTree(commits.commit),
    Promise.all(commits.bases.map(withTree)),
  ]);

  const canFail = checks.filter((name) => checkNamed(name).severity !== 'hint');
  const trees = bases.length > 0 ? bases.map(({ tree }) => tree) : [new Map()];
  const isAffected = createAffectedTest(trees, commit.tree);
  const nameOf = (folder: string, path: string): string => paths.slashed(paths.relative(folder, path));
  const compared: CheckOptions = {
    ...options,
    wantsAllHints: true,
    isAffected: ({ path, content }) => isAffected(nameOf(commitFolderOn(machine), path), content?.text ?? ''),
  };

  // The bases come first, since the history that is cached for them is continued for the commit.
  const earlier = [];
  for (const base of bases) earlier.push({ ...base, ...(await checkCommit(clone, base, canFail, compared)) });
  // A staged change's commit is gone afterwards, so the next run couldn't continue what was cached for it.
  const cache = { ...options.cache, write: () => undefined };
  const [firstBase] = bases;
  const before = firstBase && createCommitMachine(machine, firstBase.tree, clone.blobs);
  const textBefore = (path: string): string => (before && readText(before, path)) ?? '';
  const checkedChange = { commits: new Set(own), textBefore };
  const result = await checkCommit(clone, commit, canFail, { ...compared, cache, checkedChange });

  let { findings } = result;
  for (const base of earlier) {
    const isInLostFile = base.findings.some(({ path }) => !commit.tree.has(nameOf(top, path)));
    const renames = isInLostFile ? await readRenames(git, base.hash, commit.hash) : undefined;
    const newPathOf = (path: string): string => paths.join(top, renames?.get(nameOf(top, path)) ?? nameOf(top, path));
    const added = new Set(findingsAddedBy(base.findings, result.findings, newPathOf));
    findings = findings.filter((finding) => added.has(finding));
  }
  return { ...result, findings: findings.filter(({ severity }) => severity !== 'hint') };
}

async function checkScope(request: Request, machine: Machine, scope: RepositoryScope): Promise<CheckResult> {
  const git = createGitRunner(request.top, machine, request.options.signal);
  const head = await readFullClonesHead(git);
  if (scope.kind === 'staged') {
    return withStagedCommit(machine, request.top, head, (commits) => checkChange(request, commits));
  }
  if (head === undefined) throw new GitFailure('it has no commits yet');
  if (scope.kind === 'repo') return checkWhole(request, machine, head);
  return checkChange(request, { machine, commit: head, bases: [await readMergeBase(git, scope.ref, head)] });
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
    return await checkScope({ top, checks, options }, machine, scope);
  } catch (error) {
    throw error instanceof GitFailure ? new Refusal(`Can't check the repository, since ${error.message}.`) : error;
  }
}
