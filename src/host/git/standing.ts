// The questions to git whose answers can change. All others name commits by their hash.
import { hashOf } from '../../core/base/ids';
import { piecesOf, type Git } from './git';

export const FILE_LISTS = [
  ['ls-files', '-z', '--cached', '--recurse-submodules'],
  ['ls-files', '-z', '--others', '--exclude-standard'],
];
export const HEAD = ['rev-parse', '--is-shallow-repository', '--revs-only', 'HEAD'];
export const WORKTREES = ['worktree', 'list', '--porcelain'];

/** The same while all those answers are, and nothing where git fails. */
export const standingOf = (git: Git): Promise<string | undefined> =>
  Promise.all([...FILE_LISTS, HEAD, WORKTREES].map((args) => piecesOf(git, args, '\n'))).then(
    (answers) => hashOf(JSON.stringify(answers)),
    () => undefined,
  );
