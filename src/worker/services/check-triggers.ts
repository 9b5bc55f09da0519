import { gitExcludeFile, ownGitDirOf } from '../../core/loading/project';
import type { Setup } from '../../core/loading/setup';
import { proposalsFolder } from '../../core/model/proposals';
import { syncFolder, syncStatusFile } from '../../core/model/sync-state';
import type { SnapshotModel } from './model';
import { pollPaths } from './poll';
import { onDidActOnFiles, onDidChangeWindow, onDidFocusWindow } from './window';

/** A commit, a checkout or a pull writes to the log of HEAD, or else to the list of ref tables. */
function gitFilesOf({ machine, project }: Setup): string[] {
  const checkout = project?.checkout;
  const git = checkout && ownGitDirOf(machine, checkout);
  if (!checkout || !git) return [];
  return [
    ...['HEAD', 'logs/HEAD', 'reftable/tables.list'].map((name) => machine.paths.join(git, name)),
    gitExcludeFile(machine, checkout),
    machine.paths.join(checkout, '.gitignore'),
  ];
}

/** A proposal or an instruction file that is decided changes a folder, which need not exist yet. */
const polledPathsOf = (setup: Setup): string[] => [
  ...gitFilesOf(setup),
  proposalsFolder(setup, 'waiting'),
  syncStatusFile(setup),
  syncFolder(setup.machine, 'decided'),
];

/** Calls `again` when something other than memory itself may have changed what the checks would find. */
export function watchCheckInputs(model: SnapshotModel, dependsOnCode: () => boolean, again: () => void): void {
  pollPaths(model, polledPathsOf, again);
  onDidActOnFiles(({ kind }) => {
    if ((kind === 'saved' || kind === 'created') && dependsOnCode()) again();
  });
  onDidChangeWindow(({ isTrusted, settings }) => [isTrusted, settings.disabledRules, settings.allHints], again);
  onDidFocusWindow(again);
}
