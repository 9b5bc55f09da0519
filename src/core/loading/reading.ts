import type { LoadedContext } from './context';
import { filesTriggeredByRead, type OnDemandFile } from './on-demand';
import { decidingPattern } from './rule-scope';

interface ExplainedFile extends OnDemandFile {
  /** A few words on why it loads or doesn't. */
  readonly why: string;
}

/** What Claude Code adds when Claude reads one file, and the rules that it leaves out. */
export interface OnReadExplanation {
  readonly path: string;
  /** Reading a file outside the start folder adds nothing. */
  readonly outside: boolean;
  /** In load order. */
  readonly adds: readonly ExplainedFile[];
  readonly misses: readonly ExplainedFile[];
}

export function explainLoadsOnRead({ setup, startup, onDemand }: LoadedContext, opened: string): OnReadExplanation {
  const { paths, disk } = setup.machine;
  const cwd = setup.project?.cwd;
  // An editor may know the start folder through a link, and Claude Code knows it by its real path.
  const path = cwd === undefined || paths.within(opened, cwd) ? opened : disk.realPath(opened);
  if (cwd === undefined || !paths.within(path, cwd)) return { path: opened, outside: true, adds: [], misses: [] };

  const explain = (found: OnDemandFile, loads: boolean): ExplainedFile => {
    const { folder = cwd, scope } = found.trigger;
    const place = `${setup.label(folder)}/`;
    if (!scope) return { ...found, why: `the file is in ${place}` };
    if (!paths.within(path, folder)) return { ...found, why: `only for files in ${place}` };
    const pattern = decidingPattern(scope, paths.slashed(paths.relative(folder, path)), loads);
    if (loads) return { ...found, why: `matches ${pattern ?? scope.patterns.join(', ')}` };
    return { ...found, why: pattern ? `left out by ${pattern}` : `doesn't match ${scope.patterns.join(', ')}` };
  };
  const adds = filesTriggeredByRead(setup, startup, path);
  const settled = new Set([path, ...adds.map(({ file }) => file.path)].map((one) => paths.key(one)));
  return {
    path,
    outside: false,
    adds: adds.map((found) => explain(found, true)),
    misses: onDemand
      .filter(({ file, trigger }) => trigger.scope && !settled.has(paths.key(file.path)))
      .map((found) => explain(found, false)),
  };
}
