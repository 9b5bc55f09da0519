import picomatch from 'picomatch';
import type { Machine } from '../machine';
import { MAX_PATTERN_LENGTH } from './limits';
import type { SettingsFile } from './settings';

export interface Exclude {
  readonly pattern: string;
  readonly settingsPath: string;
}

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
      matches: matcher(pattern.length > MAX_PATTERN_LENGTH ? [] : spellings(machine, pattern.replaceAll('\\', '/'))),
    })),
  );
  return (path) => excludes.find(({ matches }) => matches(machine.paths.slashed(path)));
}
