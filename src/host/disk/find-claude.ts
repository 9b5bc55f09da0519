import type { Setup } from '../../core/loading/setup';
import { findProgramsOnPath } from './programs';

/** On Windows npm puts a batch file on the PATH, which only a shell can run. This is the program that it starts. */
const BEHIND_BATCH_FILE = 'node_modules/@anthropic-ai/claude-code/bin/claude';

/** The user's Claude Code, on the PATH or where its installers put it. One that the project brings is never taken. */
export function findClaude({ machine, project }: Pick<Setup, 'machine' | 'project'>): string | undefined {
  const { paths, disk, home } = machine;
  const installed = [paths.join(home, '.local', 'bin'), paths.join(home, '.claude', 'local')];
  // A project that holds the home folder holds the user's own programs too.
  const tops = (project ? [project.root, project.checkout ?? project.cwd] : [])
    .map((top) => disk.realPath(top))
    .filter((top) => !paths.within(disk.realPath(home), top));
  const isInProject = (path: string): boolean =>
    [path, paths.dirname(path)].some((one) => tops.some((top) => paths.within(disk.realPath(one), top)));
  return [
    ...findProgramsOnPath(machine, 'claude'),
    ...(paths.sep === '/' ? [] : findProgramsOnPath(machine, BEHIND_BATCH_FILE)),
    ...findProgramsOnPath({ disk, paths, env: { PATH: installed.join(paths.delimiter) } }, 'claude'),
  ].find((path) => !isInProject(path));
}
