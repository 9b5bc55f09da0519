// Runs the checks on one commit, with nothing of this machine but git.
import type { Machine } from '../../core/base/machine';
import type { CheckName } from '../../core/checks/checks';
import { takeSnapshot } from '../../core/model/snapshot';
import { createBlobReader, type BlobReader } from '../git/blobs';
import type { CodeOptions } from '../git/codebase';
import { createGitRunner, GitFailure, type GitRunner } from '../git/git';
import { readTree, type Tree } from '../git/tree';
import { commitFolderOn, createCommitMachine } from '../machine/commit-machine';
import { findStartLocation } from '../machine/start';
import { checkProject, type CheckResult } from './check-project';

/** A clone in the folder `top` of a real machine, and the ways to read its commits. */
export interface Clone {
  readonly machine: Machine;
  readonly top: string;
  readonly git: GitRunner;
  readonly blobs: BlobReader;
}

/** A commit of a clone, and a machine whose disk holds its files. */
export interface OpenCommit {
  readonly clone: Clone;
  readonly hash: string;
  readonly tree: Tree;
  readonly machine: Machine;
}

export const openClone = (machine: Machine, top: string): Clone => ({
  machine,
  top,
  git: createGitRunner(top, machine, undefined),
  blobs: createBlobReader(machine, top),
});

export async function openCommit(clone: Clone, hash: string): Promise<OpenCommit> {
  const tree = await readTree(clone.git, hash);
  return { clone, hash, tree, machine: createCommitMachine(clone.machine, tree, clone.blobs) };
}

/** The same data, with each path in the folder `from` moved to the folder `to`. */
function withPathsMoved<T>({ paths }: Machine, data: T, from: string, to: string): T {
  const move = (_: string, part: unknown): unknown =>
    typeof part === 'string' && paths.within(part, from) ? to + part.slice(from.length) : part;
  return JSON.parse(JSON.stringify(data), move) as T;
}

/**
 * Gives a commit's findings, with the paths that their files have in the clone. Throws a `GitFailure` rather than give a
 * result for which git couldn't be asked.
 */
export async function checkCommit(
  { clone: { top, git }, hash, tree, machine }: OpenCommit,
  checks: readonly CheckName[],
  options: CodeOptions,
): Promise<CheckResult> {
  const folder = commitFolderOn(machine);
  const snapshot = takeSnapshot(machine, await findStartLocation(machine, folder), () => true);
  const { historyGap, ...result } = await checkProject(snapshot, checks, {
    ...options,
    wantsOnlyFindings: true,
    commit: { hash, files: tree, git },
    // Every commit is in the same folder of its machine, so the cache must tell them apart by their clones.
    cache: {
      read: (kind, _, schema) => options.cache.read(kind, `commits of ${top}`, schema),
      write: (kind, _, value) => options.cache.write(kind, `commits of ${top}`, value),
    },
  });
  if (historyGap !== undefined) throw new GitFailure(historyGap);
  return withPathsMoved(machine, result, folder, top);
}
