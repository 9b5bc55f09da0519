// Where programs are. They are only ever run by absolute path, since Windows would look in the working folder first.
import type { Machine } from '../../core/base/machine';

type SearchContext = Pick<Machine, 'disk' | 'paths' | 'env'>;

/**
 * The environment variable that lists where to try git before the PATH, in the PATH's format. The editor sets it from
 * `git.path`.
 */
export const GIT_PATH_ENV_VARIABLE = 'MEMORY_LENS_GIT';

/** On macOS this only offers to install the developer tools, or else runs the git that is in one of these folders. */
const MAC_STUB = '/usr/bin/git';
const DEVELOPER_FOLDERS = [
  '/var/db/xcode_select_link',
  '/Applications/Xcode.app/Contents/Developer',
  '/Library/Developer/CommandLineTools',
];

const absolutePathsIn = ({ paths }: SearchContext, list: string): string[] =>
  list.split(paths.delimiter).flatMap((item) => {
    const path = item.replace(/^"(.*)"$/, '$1');
    return paths.isAbsolute(path) ? path : [];
  });

function isProgram({ disk, paths }: SearchContext, path: string): boolean {
  const stat = disk.stat(path);
  return stat.kind === 'file' && (paths.sep !== '/' || (stat.mode & 0o111) !== 0);
}

/** A folder that ends in `node_modules/.bin`. */
const NODE_MODULES_BIN = /[\\/]node_modules[\\/]\.bin[\\/]?$/;

function placesOnPath(machine: SearchContext, name: string): string[] {
  const { env, paths } = machine;
  const list = Object.entries(env).findLast(([key]) => /^path$/i.test(key))?.[1] ?? '/usr/bin:/bin';
  // npm and npx put a repository's own programs on the PATH.
  return absolutePathsIn(machine, list)
    .filter((folder) => !NODE_MODULES_BIN.test(folder))
    .map((folder) => paths.join(folder, paths.sep === '/' ? name : `${name}.exe`));
}

export const findProgramsOnPath = (machine: SearchContext, name: string): string[] =>
  placesOnPath(machine, name).filter((path) => isProgram(machine, path));

export function findGit(machine: SearchContext, platform: string): string | undefined {
  const { env, paths } = machine;
  const developerFolders = [...absolutePathsIn(machine, env.DEVELOPER_DIR ?? ''), ...DEVELOPER_FOLDERS];
  const behindStub = developerFolders.map((folder) => paths.join(folder, MAC_STUB));
  return [...absolutePathsIn(machine, env[GIT_PATH_ENV_VARIABLE] ?? ''), ...placesOnPath(machine, 'git')]
    .flatMap((path) => (platform === 'darwin' && path === MAC_STUB ? behindStub : path))
    .find((path) => isProgram(machine, path));
}
