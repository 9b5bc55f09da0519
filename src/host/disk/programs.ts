// Where programs are. They are only ever run by absolute path, since Windows would look in the working folder first.
import type { Machine } from '../../core/base/machine';

type Surroundings = Pick<Machine, 'disk' | 'paths' | 'env'>;

/** The places to try for git before the PATH, listed as in the PATH. The editor sets it from `git.path`. */
export const GIT_VARIABLE = 'MEMORY_LENS_GIT';

/** On macOS this only offers to install the developer tools, or else runs the git that is in one of these folders. */
const MAC_STUB = '/usr/bin/git';
const DEVELOPER_FOLDERS = [
  '/var/db/xcode_select_link',
  '/Applications/Xcode.app/Contents/Developer',
  '/Library/Developer/CommandLineTools',
];

const listIn = ({ paths }: Surroundings, list: string): string[] =>
  list.split(paths.delimiter).flatMap((item) => {
    const path = item.replace(/^"(.*)"$/, '$1');
    return paths.isAbsolute(path) ? path : [];
  });

function isProgram({ disk, paths }: Surroundings, path: string): boolean {
  const stat = disk.stat(path);
  return stat.kind === 'file' && (paths.sep !== '/' || (stat.mode & 0o111) !== 0);
}

function placesOnPath(machine: Surroundings, name: string): string[] {
  const { env, paths } = machine;
  const list = Object.entries(env).findLast(([key]) => /^path$/i.test(key))?.[1] ?? '/usr/bin:/bin';
  // npm and npx put a repository's own programs on the PATH.
  return listIn(machine, list)
    .filter((folder) => !/[\\/]node_modules[\\/]\.bin[\\/]?$/.test(folder))
    .map((folder) => paths.join(folder, paths.sep === '/' ? name : `${name}.exe`));
}

export const onPath = (machine: Surroundings, name: string): string[] =>
  placesOnPath(machine, name).filter((path) => isProgram(machine, path));

export function findGit(machine: Surroundings, platform: string): string | undefined {
  const { env, paths } = machine;
  const developerFolders = [...listIn(machine, env.DEVELOPER_DIR ?? ''), ...DEVELOPER_FOLDERS];
  const behindStub = developerFolders.map((folder) => paths.join(folder, MAC_STUB));
  return [...listIn(machine, env[GIT_VARIABLE] ?? ''), ...placesOnPath(machine, 'git')]
    .flatMap((path) => (platform === 'darwin' && path === MAC_STUB ? behindStub : path))
    .find((path) => isProgram(machine, path));
}
