import glob from 'fast-glob';
import ignore from 'ignore';
import { readdir, type Dirent } from 'node:fs';
import { readText } from '../core/files';
import type { Start } from '../core/loading/context';
import { findProject } from '../core/loading/project';
import type { Machine } from '../core/machine';

/** Keeps a start in a home folder from walking the whole disk. Folders are visited nearest first. */
const MAX_FOLDERS = 20_000;

const OWN_FILE = /\/(?:\.claude\/(?:CLAUDE\.md|AGENTS\.md|rules)|CLAUDE(?:\.local)?\.md|AGENTS\.md)$/;

type Listed = (error: NodeJS.ErrnoException | null, items: Dirent[]) => void;

/**
 * Dependencies and folders that `.gitignore` names are left out of this overview, though Claude Code loads from them
 * when it reads a file there.
 */
async function instructionFolders(machine: Machine, cwd: string): Promise<string[]> {
  const { paths } = machine;
  const ignored = ignore().add(readText(machine, paths.join(cwd, '.gitignore')) ?? '');
  let budget = MAX_FOLDERS;

  // fast-glob knows no .gitignore, so it is shown those folders as empty.
  const list = (path: string, options: { withFileTypes: true }, done: Listed): void => {
    const relative = paths.slashed(paths.relative(cwd, path));
    const wanted =
      !ignore.isPathValid(relative) || paths.basename(path) === '.claude' || !ignored.ignores(`${relative}/`);
    if (wanted && budget-- > 0) readdir(path, options, done);
    else done(null, []);
  };
  const found = await glob(['**/{CLAUDE.md,CLAUDE.local.md,AGENTS.md}', '**/.claude/rules'], {
    cwd,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ['**/{.git,node_modules}/**', '**/.claude/*/*/**'],
    fs: { readdir: list as typeof readdir },
  });
  return found
    .map((file) => paths.resolve(cwd, `./${file}`.replace(OWN_FILE, '')))
    .filter((folder) => !paths.within(folder, paths.join(cwd, '.claude')));
}

export async function findStart(machine: Machine, folder: string | undefined): Promise<Start> {
  if (folder === undefined) return { folder, folders: [] };
  const { cwd, checkout = cwd } = findProject(machine, folder);
  const tops = new Set([cwd, machine.paths.same(checkout, machine.home) ? cwd : checkout]);
  const found = await Promise.all([...tops].map((top) => instructionFolders(machine, top)));
  return { folder, folders: [...new Set(found.flat())].sort() };
}
