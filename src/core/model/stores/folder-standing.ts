import { listSorted, readText } from '../../base/files';
import type { Machine } from '../../base/machine';
import { findProject } from '../../loading/project';

/** What has become of a project's folder. A `superseded` one is there, but Claude Code uses another store for it. */
export type Standing = 'present' | 'superseded' | 'unreachable' | 'worktree' | 'gone';

const USUAL_MOUNT = /^\/(?:Volumes|mnt|net|(?:run\/)?media(?:\/[^/]+)?)\/[^/]+|^.*\/(?:CloudStorage|gvfs)\/[^/]+/;

function mountPointsOf(machine: Machine, path: string): string[] {
  const listed = (readText(machine, '/etc/fstab') ?? '')
    .split('\n')
    .flatMap((line) => /^\s*[^#\s]\S*\s+(\/\S+)/.exec(line)?.[1]?.replaceAll('\\040', ' ') ?? []);
  const usual = machine.paths.chain(path).filter((folder) => USUAL_MOUNT.exec(folder)?.[0] === folder);
  return [...listed.filter((point) => machine.paths.within(path, point)), ...usual];
}

/** A folder is only gone if the drive that held it is there to show that. */
function isOutOfReach(machine: Machine, path: string): boolean {
  const { paths, disk } = machine;
  const chain = paths.chain(path);
  const [top = path] = chain;
  const drive = paths.sep === '/' ? top : paths.dirname(top);
  if (disk.stat(drive).kind !== 'folder' || chain.some((folder) => disk.stat(folder).kind === 'failed')) return true;
  const isBare = (folder: string): boolean => listSorted(machine, folder).length === 0;
  const missing = chain.filter((folder) => disk.stat(folder).kind === 'missing');
  return mountPointsOf(machine, path).some(isBare) || (missing.length > 1 && isBare(paths.dirname(missing[0] ?? path)));
}

export function standingOf(machine: Machine, path: string): Standing {
  if (machine.disk.stat(path).kind === 'folder') {
    return machine.paths.same(findProject(machine, path).root, path) ? 'present' : 'superseded';
  }
  if (isOutOfReach(machine, path)) return 'unreachable';
  return /[/\\.-]worktrees[/\\]/.test(path) ? 'worktree' : 'gone';
}
