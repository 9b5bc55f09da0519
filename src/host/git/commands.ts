// The arguments of the git commands that ask about a checkout as it is now.

export const FILE_LISTS = [
  ['ls-files', '-z', '--cached', '--recurse-submodules'],
  ['ls-files', '-z', '--others', '--exclude-standard'],
];
export const HEAD = ['rev-parse', '--is-shallow-repository', '--revs-only', 'HEAD'];
export const WORKTREES = ['worktree', 'list', '--porcelain'];
