// Questions to a repository's history, each answered by one process however many claims there are.
import { withoutNumber } from '../../core/checks/claims/constants';
import {
  declaresName,
  NOT_CODE,
  runnerOf,
  scriptsOnLine,
  startsComment,
  type Commit,
  type GitRemoval,
} from '../../core/checks/claims/evidence';
import { GitFailure, STOP_READING, type GitRunner } from './git';
import { nameFinder } from './name-finder';

export const MAX_COMMITS = 50_000;

/** Reading every removed line costs far more than reading names of files. */
export const MAX_DIFFED_COMMITS = 5000;

/** Starts each commit with a line that `commitOf` reads. */
export const LOG = [
  'log',
  '--no-textconv',
  '--no-ext-diff',
  '--no-color',
  '--no-relative',
  '--format=%x01%H %ct %cs %s',
];

export function commitOf(line: string): Commit {
  const [hash = '', seconds = '', date = '', ...subject] = line.slice(1).split(' ');
  return { hash, date, time: Number(seconds) * 1000, subject: subject.join(' ').slice(0, 300) };
}

/** What the commits said, and whether older ones were left unread because there were too many. */
export interface Reading<T> {
  readonly found: T;
  readonly isCut: boolean;
}

/** The files that the commits in `range` deleted or renamed, newest first. */
export async function removedFiles(git: GitRunner, range: string, similarity = '-M'): Promise<Reading<GitRemoval[]>> {
  const removals: GitRemoval[] = [];
  let commit: Commit | undefined;
  let fields: string[] = [];
  try {
    await git(
      [...LOG, `-n${MAX_COMMITS}`, similarity, '-l2000', '--diff-filter=DR', '--name-status', '-z', range, '--'],
      '\0',
      (piece) => {
        if (fields.length === 0 && piece.startsWith('\x01')) commit = commitOf(piece);
        else fields.push(fields.length === 0 ? piece.trim() : piece);
        const [status = '', path = '', to] = fields;
        if (!commit || fields.length < (status.startsWith('R') ? 3 : 2)) return;
        removals.push({ commit, path, to });
        fields = [];
      },
    );
  } catch (error) {
    // A partial clone lacks the contents that git needs to detect a rename with edits, so try exact renames only.
    if (error instanceof GitFailure && similarity === '-M') return removedFiles(git, range, '-M100%');
    throw error;
  }
  return { found: removals, isCut: new Set(removals.map((one) => one.commit)).size >= MAX_COMMITS };
}

/** What surrounds the path in a diff's `--- a/path` line, where git may quote it and add a tab. */
const OLD_FILE_HEADER_MARKS = /^--- "?a\/|"?\t?$/g;

/** The files that hold code. */
export const CODE_PATHS = ['.', ...NOT_CODE.map((pattern) => `:(exclude,glob)${pattern}`)];

/** An added file removes nothing. */
const REMOVING = '--diff-filter=DMR';

/**
 * Calls `take` for each line that the `selected` commits added or removed, with its `+` or `-`, the newest first, until
 * it asks to stop. Gives whether it reached the limit on commits.
 */
export async function changedLines(
  git: GitRunner,
  selected: readonly string[],
  pathspecs: readonly string[],
  take: (line: string, removal: GitRemoval) => unknown,
): Promise<boolean> {
  let commits = 0;
  let commit: Commit | undefined;
  let removal: GitRemoval | undefined;
  let inHeader = false;
  const diff = ['-p', '-U0', '-M', '--src-prefix=a/', '--submodule=short', ...selected, '--', ...pathspecs];
  const args = ['-c', 'core.bigFileThreshold=2m', ...LOG, `-n${MAX_DIFFED_COMMITS}`, ...diff];
  await git(args, '\n', (line) => {
    if (line.startsWith('\x01')) {
      commit = commitOf(line);
      commits++;
    } else if (line.startsWith('diff ') || line.startsWith('@@')) inHeader = line.startsWith('diff ');
    else if (inHeader && commit && line.startsWith('--- ')) {
      removal = { commit, path: line.replace(OLD_FILE_HEADER_MARKS, '') };
    } else if (!inHeader && removal && /^[-+]/.test(line) && line.length < 2000) return take(line, removal);
    return undefined;
  });
  return commits >= MAX_DIFFED_COMMITS;
}

/**
 * The last removal of each script that a manifest once had. Many are still there, since a changed line is removed too.
 */
export async function removedScripts(git: GitRunner, range: string): Promise<Reading<Map<string, GitRemoval>>> {
  const found = new Map<string, GitRemoval>();
  const manifests = ['package.json', '*akefile*', '*.mk', '*ustfile', '*.just'].map((name) => `:(glob)**/${name}`);
  const isCut = await changedLines(git, [REMOVING, range], manifests, (line, removal) => {
    const runner = line.startsWith('-') ? runnerOf(removal.path) : undefined;
    for (const name of runner ? scriptsOnLine(runner, line.slice(1)) : []) {
      if (!found.has(`${runner ?? ''}:${name}`)) found.set(`${runner ?? ''}:${name}`, removal);
    }
  });
  return { found, isCut };
}

/** The removal of a line of code that had a name. */
export interface NameRemoval extends GitRemoval {
  /** Whether the line only used the name. */
  readonly isUse: boolean;
}

/** For each name, the last removal of a line of code that declared it, or else of one that used it. */
export async function removedNames(
  git: GitRunner,
  range: string,
  names: readonly string[],
): Promise<Reading<Map<string, NameRemoval>>> {
  const found = new Map<string, NameRemoval>();
  if (names.length === 0) return { found, isCut: false };
  const find = nameFinder(names);
  const wanted = new Set(names);
  const isCut = await changedLines(git, [REMOVING, range], CODE_PATHS, (signed, removal) => {
    const line = signed.startsWith('-') ? signed.slice(1) : '';
    find(line, (name, offset) => {
      if (!wanted.has(name) || startsComment(line.slice(0, offset))) return;
      const isUse = !declaresName(line, withoutNumber(name));
      if (!isUse) wanted.delete(name);
      if (!isUse || !found.has(name)) found.set(name, { ...removal, isUse });
    });
    return wanted.size === 0 ? STOP_READING : undefined;
  });
  return { found, isCut };
}
