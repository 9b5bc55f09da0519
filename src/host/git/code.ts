// The project's files as they are on disk.
import type { Machine } from '../../core/base/machine';
import { findCheckoutRoot } from '../../core/loading/project';
import { FILE_LISTS } from './commands';
import { createGitRunner, splitGitOutput, type GitRunner } from './git';

const MAX_FILES_WITHOUT_GIT = 20_000;

/**
 * The files below `top`, each with its version. With `git`, these are the ones on disk that it tracks or doesn't
 * ignore.
 */
export async function listProjectFiles(
  { disk, paths }: Machine,
  top: string,
  git: GitRunner | undefined,
): Promise<Map<string, string>> {
  const names: string[] = [];
  if (git) {
    const lists = FILE_LISTS.map((args) => splitGitOutput(git, args));
    for (const list of await Promise.all(lists)) for (const name of list) names.push(name);
  } else {
    const { default: glob } = await import('fast-glob');
    const options = {
      cwd: top,
      dot: true,
      followSymbolicLinks: false,
      suppressErrors: true,
      ignore: ['**/{.git,node_modules,.venv}/**'],
    };
    for await (const name of glob.stream('**', options)) {
      names.push(String(name));
      if (names.length === MAX_FILES_WITHOUT_GIT) break;
    }
  }
  const files = new Map<string, string>();
  for (const name of names) {
    const stat = disk.stat(paths.join(top, name));
    if (stat.kind === 'file') files.set(name, stat.version);
  }
  return files;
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
