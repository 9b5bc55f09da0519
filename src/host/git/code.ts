// The project's files as they are on disk.
import type { Machine } from '../../core/base/machine';
import { MAX_FILES_WITHOUT_GIT, MAX_SEARCHED_BYTES, type UnreadCode } from '../../core/checks/claims/unread-code';
import { findCheckoutRoot } from '../../core/loading/project';
import { FILE_LISTS } from './commands';
import { createGitRunner, splitGitOutput, type GitRunner } from './git';
import type { Tree } from './tree';

/** Each file's version by its path from the top, and what of the code can't be searched. */
type ProjectFiles = Map<string, string> & { readonly unread: UnreadCode };

/** Lists each tracked file after a tag and a space. The tag `S` marks one that git doesn't expect on disk. */
const TAGGED_FILES = ['ls-files', '-z', '-t', '--cached'];

async function namesWithoutGit(top: string): Promise<string[]> {
  const { default: glob } = await import('fast-glob');
  const options = {
    cwd: top,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ['**/{.git,node_modules,.venv}/**'],
  };
  const names: string[] = [];
  for await (const name of glob.stream('**', options)) {
    if (names.push(String(name)) > MAX_FILES_WITHOUT_GIT) break;
  }
  return names;
}

/** Those of the files that are `missing` from the disk which a sparse checkout leaves out. */
async function leftOutOfCheckout(git: GitRunner, missing: ReadonlySet<string>): Promise<string[]> {
  const tagged = missing.size > 0 ? await splitGitOutput(git, TAGGED_FILES) : [];
  return tagged
    .filter((line) => line.startsWith('S '))
    .map((line) => line.slice(2))
    .filter((name) => missing.has(name));
}

/**
 * The files below `top`, each with its version. With `git`, these are the ones on disk that it tracks or doesn't
 * ignore, and those that a sparse checkout leaves out.
 */
export async function listProjectFiles(
  { disk, paths }: Machine,
  top: string,
  git: GitRunner | undefined,
): Promise<ProjectFiles> {
  const names = git
    ? (await Promise.all(FILE_LISTS.map((args) => splitGitOutput(git, args)))).flat()
    : await namesWithoutGit(top);
  const isCut = !git && names.length > MAX_FILES_WITHOUT_GIT;
  const files = new Map<string, string>();
  const missing = new Set<string>();
  const tooLarge: string[] = [];
  for (const name of isCut ? names.slice(0, MAX_FILES_WITHOUT_GIT) : names) {
    const stat = disk.stat(paths.join(top, name));
    if (stat.kind === 'missing') missing.add(name);
    if (stat.kind !== 'file') continue;
    files.set(name, stat.version);
    if (stat.size > MAX_SEARCHED_BYTES) tooLarge.push(name);
  }
  const notCheckedOut = git ? await leftOutOfCheckout(git, missing) : [];
  for (const name of notCheckedOut) files.set(name, 'not checked out');
  return Object.assign(files, { unread: { isCut, notCheckedOut, tooLarge } });
}

export function filesOfCommit(tree: Tree): ProjectFiles {
  const files = new Map<string, string>();
  const tooLarge: string[] = [];
  for (const [name, { kind, hash, size }] of tree) {
    if (kind !== 'submodule') files.set(name, hash);
    if (size > MAX_SEARCHED_BYTES) tooLarge.push(name);
  }
  return Object.assign(files, { unread: { isCut: false, notCheckedOut: [], tooLarge } });
}

const FRESH_MS = 5000;
let recent: { folder: string; time: number; files: Promise<string[]> } | undefined;

/**
 * The files below a folder. The list is cached for a few seconds, since a pattern's matches are counted on every
 * keystroke.
 */
export function cachedFilesBelow(machine: Machine, folder: string, mayRunGit: boolean): Promise<string[]> {
  if (recent?.folder === folder && machine.now() - recent.time < FRESH_MS) return recent.files;
  const walk = () => listProjectFiles(machine, folder, undefined);
  const usesGit = mayRunGit && findCheckoutRoot(machine, folder);
  const listing = usesGit
    ? listProjectFiles(machine, folder, createGitRunner(folder, machine, undefined)).catch(walk)
    : walk();
  recent = { folder, time: machine.now(), files: listing.then((files) => [...files.keys()]) };
  return recent.files;
}
