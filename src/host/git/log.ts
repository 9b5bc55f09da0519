// Three questions to a repository's history, each answered by one process however many claims there are.
import {
  declaresName,
  NOT_CODE,
  runnerOf,
  scriptsOnLine,
  type Commit,
  type GitRemoval,
} from '../../core/checks/claims/evidence';
import { GitFailure, STOP_READING, type GitRunner } from './git';
import { nameFinder } from './name-finder';

const MAX_COMMITS = 50_000;

/** Reading every removed line costs far more than reading names of files. */
const MAX_DIFFED_COMMITS = 5000;

const LOG = ['log', '--no-textconv', '--no-ext-diff', '--no-color', '--no-relative', '--format=%x01%H %cs %s'];

function commitOf(line: string): Commit {
  const [hash = '', date = '', ...subject] = line.slice(1).split(' ');
  return { hash, date, subject: subject.join(' ').slice(0, 300) };
}

/** The files that the commits in `range` deleted or renamed, newest first. */
export async function removedFiles(git: GitRunner, range: string, similarity = '-M'): Promise<GitRemoval[]> {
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
  return removals;
}

/** What surrounds the path in a diff's `--- a/path` line, where git may quote it and add a tab. */
const OLD_FILE_HEADER_MARKS = /^--- "?a\/|"?\t?$/g;

/** Calls `take` for each line that a commit in `range` removed, the newest first, until it asks to stop. */
function removedLines(
  git: GitRunner,
  range: string,
  pathspecs: readonly string[],
  take: (line: string, removal: GitRemoval) => unknown,
): Promise<void> {
  let commit: Commit | undefined;
  let removal: GitRemoval | undefined;
  let inHeader = false;
  const args = [
    '-c',
    'core.bigFileThreshold=2m',
    ...LOG,
    `-n${MAX_DIFFED_COMMITS}`,
    '-p',
    '-U0',
    '-M',
    '--diff-filter=DMR',
    '--src-prefix=a/',
    '--submodule=short',
    range,
    '--',
    ...pathspecs,
  ];
  return git(args, '\n', (line) => {
    if (line.startsWith('\x01')) commit = commitOf(line);
    else if (line.startsWith('diff ') || line.startsWith('@@')) inHeader = line.startsWith('diff ');
    else if (inHeader && commit && line.startsWith('--- ')) {
      removal = { commit, path: line.replace(OLD_FILE_HEADER_MARKS, '') };
    } else if (!inHeader && removal && line.startsWith('-') && line.length < 2000) return take(line.slice(1), removal);
    return undefined;
  });
}

/**
 * The last removal of each script that a manifest once had. Many are still there, since a changed line is removed too.
 */
export async function removedScripts(git: GitRunner, range: string): Promise<Map<string, GitRemoval>> {
  const found = new Map<string, GitRemoval>();
  const manifests = ['package.json', '*akefile*', '*.mk', '*ustfile', '*.just'].map((name) => `:(glob)**/${name}`);
  await removedLines(git, range, manifests, (line, removal) => {
    const runner = runnerOf(removal.path);
    for (const name of runner ? scriptsOnLine(runner, line) : []) {
      if (!found.has(`${runner ?? ''}:${name}`)) found.set(`${runner ?? ''}:${name}`, removal);
    }
  });
  return found;
}

/** The last commit to remove a line of code that declared each name. */
export async function removedNames(
  git: GitRunner,
  range: string,
  names: readonly string[],
): Promise<Map<string, GitRemoval>> {
  const found = new Map<string, GitRemoval>();
  const find = nameFinder(names);
  if (names.length === 0) return found;
  await removedLines(git, range, ['.', ...NOT_CODE.map((pattern) => `:(exclude,glob)${pattern}`)], (line, removal) => {
    find(line, (name) => {
      if (!found.has(name) && declaresName(line, name)) found.set(name, removal);
    });
    return found.size === names.length ? STOP_READING : undefined;
  });
  return found;
}
