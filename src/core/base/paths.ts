import { posix, win32, type PlatformPath } from 'node:path';

/** A platform's path rules, so that Windows and macOS paths can be handled on any machine. */
export interface PathUtils extends Pick<
  PlatformPath,
  'basename' | 'delimiter' | 'dirname' | 'extname' | 'isAbsolute' | 'join' | 'relative' | 'resolve' | 'sep'
> {
  /** Equal for two spellings of one path. Links are not resolved. */
  key(path: string): string;
  same(a: string, b: string): boolean;
  /** Whether `path` is `folder` or lies below it. */
  within(path: string, folder: string): boolean;
  /** `folder` and its parents, outermost first, without the file system's root. */
  chain(folder: string): string[];
  /** With forward slashes, as patterns and Markdown links spell it. */
  slashed(path: string): string;
}

export function pathUtilsFor(platform: string): PathUtils {
  const native = platform === 'win32' ? win32 : posix;
  const foldsCase = platform === 'win32' || platform === 'darwin';
  const key = (path: string): string => (foldsCase ? native.normalize(path).normalize().toLowerCase() : path);
  const chain = (folder: string): string[] => {
    const parent = native.dirname(folder);
    return parent === folder ? [] : [...chain(parent), folder];
  };
  return {
    ...native,
    key,
    chain,
    same: (a, b) => key(a) === key(b),
    within: (path, folder) =>
      key(path + native.sep).startsWith(key(folder.endsWith(native.sep) ? folder : folder + native.sep)),
    slashed: (path) => path.split(native.sep).join('/'),
  };
}

/**
 * A path as messages show it: relative to the start folder if it is in the project, from `~` if it is in the home
 * folder, and otherwise whole.
 */
export function shortPath(
  { paths, home }: { paths: PathUtils; home: string },
  path: string,
  project?: { readonly cwd: string; readonly checkout: string | undefined },
): string {
  const isNear = (folder: string | undefined): boolean =>
    folder !== undefined && !paths.same(folder, home) && paths.within(path, folder);
  if (project && (isNear(project.cwd) || isNear(project.checkout))) {
    return paths.slashed(paths.relative(project.cwd, path)) || '.';
  }
  return paths.within(path, home) ? paths.slashed(paths.join('~', paths.relative(home, path))) : path;
}
