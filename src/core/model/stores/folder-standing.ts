import { listFolderSorted, readText } from '../../base/files';
import type { Machine } from '../../base/machine';
import { findProject } from '../../loading/project';

/** What has become of a project's folder. A `superseded` one is there, but Claude Code uses another store for it. */
export type ProjectFolderStatus = 'present' | 'superseded' | 'unreachable' | 'worktree' | 'gone';

/** Where drives are usually mounted, such as `/Volumes/Work`, `/media/me/usb` or `…/CloudStorage/Dropbox`. */
const USUAL_MOUNT = /^\/(?:Volumes|mnt|net|(?:run\/)?media(?:\/[^/]+)?)\/[^/]+|^.*\/(?:CloudStorage|gvfs)\/[^/]+/;

/** A line of `/etc/fstab` that is no comment. The group is its mount point. */
const FSTAB_LINE = /^\s*[^#\s]\S*\s+(\/\S+)/;

function mountPointsOf(machine: Machine, path: string): string[] {
  const listed = (readText(machine, '/etc/fstab') ?? '')
    .split('\n')
    .flatMap((line) => FSTAB_LINE.exec(line)?.[1]?.replaceAll('\\040', ' ') ?? []);
  const usual = machine.paths.chain(path).filter((folder) => USUAL_MOUNT.exec(folder)?.[0] === folder);
  return [...listed.filter((point) => machine.paths.within(path, point)), ...usual];
}

/** Whether a folder may only be missing because its drive isn't mounted or can't be read. */
function isOutOfReach(machine: Machine, path: string): boolean {
  const { paths, disk } = machine;
  const chain = paths.chain(path);
  const [top = path] = chain;
  const drive = paths.sep === '/' ? top : paths.dirname(top);
  if (disk.stat(drive).kind !== 'folder' || chain.some((folder) => disk.stat(folder).kind === 'failed')) return true;
  const isEmpty = (folder: string): boolean => listFolderSorted(machine, folder).length === 0;
  const missing = chain.filter((folder) => disk.stat(folder).kind === 'missing');
  return (
    mountPointsOf(machine, path).some(isEmpty) || (missing.length > 1 && isEmpty(paths.dirname(missing[0] ?? path)))
  );
}

/** A path through a folder such as `worktrees`, `.worktrees` or `app-worktrees`. */
const IN_WORKTREES_FOLDER = /[/\\.-]worktrees[/\\]/;

export function projectFolderStatusOf(machine: Machine, path: string): ProjectFolderStatus {
  if (machine.disk.stat(path).kind === 'folder') {
    return machine.paths.same(findProject(machine, path).root, path) ? 'present' : 'superseded';
  }
  if (isOutOfReach(machine, path)) return 'unreachable';
  return IN_WORKTREES_FOLDER.test(path) ? 'worktree' : 'gone';
}
