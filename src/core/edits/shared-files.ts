// Which files a team shares through git, and which of those that they name a fresh clone may lack.
import type { Setup } from '../loading/setup';
import { visibleToGit } from './git-ignore';

/** A path in the home folder, or a name such as `CLAUDE.local.md` or `notes.local`. */
const PERSONAL_PATH = /^~[/\\]|[^/\\]\.local(?:\.[^/\\]*)?$/;

/** Whether a file lies in the project's checkout, and is committed or could be. */
export function isSharedThroughGit({ machine, project }: Setup, path: string): boolean {
  const realPath = machine.disk.realPath(path);
  if (project?.checkout === undefined || !machine.paths.within(realPath, project.checkout)) return false;
  return visibleToGit(machine, realPath) || machine.isTracked(realPath) === true;
}

/** Whether only some people have a file, since it is personal or git ignores it. `written` is how a text names it. */
export function mayBeAbsentInClone({ machine, project }: Setup, written: string, path: string): boolean {
  if (PERSONAL_PATH.test(written)) return true;
  if (project?.checkout === undefined) return false;
  const { paths, disk } = machine;
  const target = paths.resolve(paths.dirname(path), disk.linkTarget(path) ?? path);
  // A pattern such as `out/` only matches a folder, and what is absent could be one.
  const asFolder = paths.extname(path) === '' ? [paths.join(path, 'file')] : [];
  return [path, target, ...asFolder].some((one) => !visibleToGit(machine, one));
}
