import type { Machine } from '../../core/base/machine';
import { findCommit } from './commits';
import { gitOutputSync } from './git';

/** Git runs no program that the repository names for showing a file. */
const SHOW = ['show', '--no-ext-diff', '--no-textconv', '--no-color', '--encoding=UTF-8'];

/** A commit's message and its diff, or only its message if the diff takes too long. Gives nothing if it isn't there. */
export function readCommitAsText(machine: Machine, folder: string, hash: string): string | undefined {
  const commit = findCommit(machine, folder, hash);
  if (!commit) return undefined;
  const show = (...options: string[]) => gitOutputSync(machine, folder, [...SHOW, ...options, commit.hash, '--']);
  return show('--stat', '--patch') ?? show('--no-patch');
}
