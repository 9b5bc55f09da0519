import type { Machine } from '../../base/machine';

/**
 * The real paths that `path` has had, if it or a folder on its way has become a symbolic link, and the one it has now.
 * History goes by real paths, so it may know a file or a store by any of them.
 */
export function pastAndPresentRealPaths({ paths, disk }: Machine, path: string): string[] {
  const withLinksUpTo = (part: string): string =>
    paths.join(disk.realPath(paths.dirname(part)), paths.relative(paths.dirname(part), path));
  return [...new Set([disk.realPath(path), ...paths.chain(path).map(withLinksUpTo).reverse()])];
}

/** Where a recorded path is today. If the file itself is a link, that is not followed. */
export const currentRealPath = ({ paths, disk }: Machine, path: string): string =>
  paths.join(disk.realPath(paths.dirname(path)), paths.basename(path));
