import picomatch from 'picomatch';
import type { Machine } from '../base/machine';
import { isSafeIgnorePattern } from './matchable';
import type { SettingsFile } from './settings';

/** A pattern of `claudeMdExcludes`, with the settings file that has it. */
export interface ExcludePattern {
  readonly pattern: string;
  readonly settingsPath: string;
}

/** This matcher tries every way to divide a path among a pattern's stars and groups, so many of them take too long. */
const MAX_CHOICES = 8;

/** A run of stars, the start of a group, or a `+`: each gives the matcher a choice. */
const WILDCARD_OR_GROUP = /\*+|[{(+]/g;

/** A group with a `+` after it, such as `(a|b)+`. */
const REPEATED_GROUP = /[)}]\+/;

/** Whether a pattern of `claudeMdExcludes` is safe to match paths against. Any other matches nothing. */
export const isSafeExcludePattern = (pattern: string): boolean =>
  isSafeIgnorePattern(pattern) &&
  (pattern.match(WILDCARD_OR_GROUP)?.length ?? 0) <= MAX_CHOICES &&
  !REPEATED_GROUP.test(pattern);

/** The folders that a pattern starts with, up to the last slash before its first wildcard. */
const FIXED_FOLDERS = /^[^*?{[]*(?=\/)/;

/** An absolute pattern also matches by the real path of its fixed leading folders. */
function spellings({ paths, disk }: Machine, pattern: string): string[] {
  if (!paths.isAbsolute(pattern)) return [pattern];
  const folder = FIXED_FOLDERS.exec(pattern)?.[0];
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
export function excludePatternFinder(
  machine: Machine,
  files: readonly SettingsFile[],
): (path: string) => ExcludePattern | undefined {
  const excludes = files.flatMap(({ path, values }) =>
    (values.claudeMdExcludes ?? []).map((pattern) => ({
      pattern,
      settingsPath: path,
      matches: matcher(isSafeExcludePattern(pattern) ? spellings(machine, pattern.replaceAll('\\', '/')) : []),
    })),
  );
  return (path) => excludes.find(({ matches }) => matches(machine.paths.slashed(path)));
}
