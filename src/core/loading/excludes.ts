import picomatch from 'picomatch';
import type { Machine } from '../base/machine';
import { isMatchable } from './matchable';
import type { SettingsFile } from './settings';

export interface Exclude {
  readonly pattern: string;
  readonly settingsPath: string;
}

/** Unlike in `.gitignore`, matching tries every way to share a path among single stars and groups too. */
const MAX_CHOICES = 8;

const isSafe = (pattern: string): boolean =>
  isMatchable(pattern) && (pattern.match(/\*+|[{(+]/g)?.length ?? 0) <= MAX_CHOICES && !/[)}]\+/.test(pattern);

/** An absolute pattern also matches by the real path of its fixed leading folders. */
function spellings({ paths, disk }: Machine, pattern: string): string[] {
  if (!paths.isAbsolute(pattern)) return [pattern];
  const folder = /^[^*?{[]*(?=\/)/.exec(pattern)?.[0];
  return folder ? [pattern, paths.slashed(disk.realPath(folder)) + pattern.slice(folder.length)] : [pattern];
}

function matcher(patterns: string[]): (path: string) => boolean {
  try {
    return picomatch(patterns, { dot: true, windows: false });
  } catch {
    return () => false;
  }
}

/** Gives the `claudeMdExcludes` pattern that keeps a path from loading. */
export function excluder(machine: Machine, files: readonly SettingsFile[]): (path: string) => Exclude | undefined {
  const excludes = files.flatMap(({ path, values }) =>
    (values.claudeMdExcludes ?? []).map((pattern) => ({
      pattern,
      settingsPath: path,
      matches: matcher(isSafe(pattern) ? spellings(machine, pattern.replaceAll('\\', '/')) : []),
    })),
  );
  return (path) => excludes.find(({ matches }) => matches(machine.paths.slashed(path)));
}
