import ignore from 'ignore';
import { readText } from '../base/files';
import type { Machine } from '../base/machine';
import { lineEndOf } from '../base/text';
import { safeIgnorePatterns } from '../loading/matchable';
import { findCheckoutRoot, gitExcludeFile } from '../loading/project';
import type { Setup } from '../loading/setup';
import { machineAfterChanges } from '../plan/overlay';
import { readFileToEdit, textFileChange, type FileChange } from '../plan/plan';

/** Whether a file lies in a checkout whose own ignore files let git see it. Git itself is not run. */
export function visibleToGit(machine: Machine, path: string): boolean {
  const { paths } = machine;
  const checkout = findCheckoutRoot(machine, paths.dirname(path));
  if (checkout === undefined) return false;
  const folders = paths.chain(paths.dirname(path)).filter((folder) => paths.within(folder, checkout));
  const weakestFirst = [
    { folder: checkout, file: gitExcludeFile(machine, checkout) },
    ...folders.map((folder) => ({ folder, file: paths.join(folder, '.gitignore') })),
  ];
  const verdicts = weakestFirst.map(({ folder, file }) =>
    ignore({ ignorecase: false, allowRelativePaths: true })
      .add(safeIgnorePatterns(readText(machine, file)))
      .test(paths.slashed(paths.relative(folder, path))),
  );
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored !== true;
}

/** The characters that mean something in a gitignore pattern. */
const GITIGNORE_SPECIAL = /[[\]*?\\]/g;

/** Matches a text that is empty or ends with a line break. */
const EMPTY_OR_ENDS_LINE = /(?:^|[\r\n])$/;

function withPattern(setup: Setup, file: string, folder: string, path: string): FileChange {
  const { paths } = setup.machine;
  const before = readFileToEdit(setup, file);
  const text = before?.text ?? '';
  const pattern = `/${paths.slashed(paths.relative(folder, path)).replace(GITIGNORE_SPECIAL, '\\$&')}`;
  const end = lineEndOf(text);
  return textFileChange(
    setup,
    file,
    'ignore',
    before,
    `${text}${EMPTY_OR_ENDS_LINE.test(text) ? '' : end}${pattern}${end}`,
  );
}

/**
 * The changes that make git ignore a personal file. They use the repository's own exclude list, which the team never
 * sees. If a `.gitignore` overrides that list, they add to the `.gitignore` beside the file instead.
 */
export function ignoreInGit(setup: Setup, path: string): FileChange[] {
  const { machine } = setup;
  const checkout = findCheckoutRoot(machine, machine.paths.dirname(path));
  if (checkout === undefined || !visibleToGit(machine, path) || machine.isTracked(path)) return [];
  const change = withPattern(setup, gitExcludeFile(machine, checkout), checkout, path);
  if (!visibleToGit(machineAfterChanges(machine, [change]), path)) return [change];
  const folder = machine.paths.dirname(path);
  return [withPattern(setup, machine.paths.join(folder, '.gitignore'), folder, path)];
}
