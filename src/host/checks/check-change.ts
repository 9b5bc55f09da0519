// Finds what a change adds, by running the checks before and after it.
import { readText } from '../../core/base/files';
import { checkNamed, type CheckName } from '../../core/checks/checks';
import type { Finding } from '../../core/checks/findings/finding';
import { findingsAddedBy } from '../../core/checks/findings/new-findings';
import { readCommitsSince, type CommitsToCheck } from '../git/commits';
import { readRenames } from '../git/tree';
import type { CheckOptions } from '../state/check-options';
import { createAffectedTest } from './affected-files';
import { checkCommit, openClone, openCommit, type OpenCommit } from './check-commit';
import type { CheckResult } from './check-project';

/** A commit with its findings. */
interface CheckedCommit extends OpenCommit {
  readonly findings: readonly Finding[];
}

async function findingsAddedBetween(base: CheckedCommit, commit: CheckedCommit): Promise<Set<Finding>> {
  const { git, top, machine } = commit.clone;
  const { paths } = machine;
  const nameOf = (path: string): string => paths.slashed(paths.relative(top, path));
  const mayBeRenamed = base.findings.some(({ path }) => !commit.tree.has(nameOf(path)));
  const renames = mayBeRenamed ? await readRenames(git, base.hash, commit.hash) : undefined;
  const newPathOf = (path: string): string => paths.join(top, renames?.get(nameOf(path)) ?? nameOf(path));
  return new Set(findingsAddedBy(base.findings, commit.findings, newPathOf));
}

/** Gives the errors and warnings of a commit that none of its bases has. */
export async function checkChange(
  top: string,
  commits: CommitsToCheck,
  checks: readonly CheckName[],
  options: CheckOptions,
): Promise<CheckResult> {
  const clone = openClone(commits.machine, top);
  const [own, commit, bases] = await Promise.all([
    readCommitsSince(clone.git, commits),
    openCommit(clone, commits.commit),
    Promise.all(commits.bases.map((base) => openCommit(clone, base))),
  ]);
  const canFail = checks.filter((name) => checkNamed(name).severity !== 'hint');
  // A base's hints count too, since a line that was wrong then is no new finding.
  const compared: CheckOptions = { ...options, wantsAllHints: true, isAffected: createAffectedTest(bases, commit) };

  // The bases come first, since the history that is cached for them is continued for the commit.
  const earlier: CheckedCommit[] = [];
  for (const base of bases) earlier.push({ ...base, findings: (await checkCommit(base, canFail, compared)).findings });
  const result = await checkCommit(commit, canFail, {
    ...compared,
    checkedChange: {
      commits: new Set(own),
      textBefore: (path) => (bases[0] && readText(bases[0].machine, path)) ?? '',
    },
    // A staged change's commit is gone afterwards, so the next run couldn't continue what was cached for it.
    cache: { ...options.cache, write: () => undefined },
  });

  const after = { ...commit, findings: result.findings };
  const added = await Promise.all(earlier.map((base) => findingsAddedBetween(base, after)));
  const isNew = (finding: Finding): boolean => added.every((findings) => findings.has(finding));
  return { ...result, findings: result.findings.filter((finding) => finding.severity !== 'hint' && isNew(finding)) };
}
