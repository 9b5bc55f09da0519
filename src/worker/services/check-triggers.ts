import { gitExcludeFile, ownGitDirOf } from '../../core/loading/project';
import type { Setup } from '../../core/loading/setup';
import { proposalsFolder } from '../../core/model/proposals';
import type { SnapshotModel } from './model';
import { onDidActOnFiles, onDidChangeWindow, onDidFocusWindow } from './window';

/** These few paths are polled, since a watcher loses what happens while it starts, and that may take seconds. */
const POLL_MS = 250;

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

/** A proposal that arrives or is decided changes its folder, which need not exist yet. */
const polledPathsOf = (setup: Setup): string[] => [...gitFilesOf(setup), proposalsFolder(setup, 'waiting')];

/** Calls `again` when something other than memory itself may have changed what the checks would find. */
export function watchCheckInputs(model: SnapshotModel, dependsOnCode: () => boolean, again: () => void): void {
  let files = polledPathsOf(model.snapshot.setup);
  const versionsNow = (): string =>
    files
      .map((file) => model.snapshot.setup.machine.disk.stat(file))
      .map((stat) => (stat.kind === 'file' || stat.kind === 'folder' ? stat.version : ''))
      .join();
  let versions = versionsNow();
  setInterval(() => {
    const before = versions;
    versions = versionsNow();
    if (versions !== before) again();
  }, POLL_MS);

  model.onDidChange(() => (files = polledPathsOf(model.snapshot.setup)));
  onDidActOnFiles(({ kind }) => {
    if ((kind === 'saved' || kind === 'created') && dependsOnCode()) again();
  });
  onDidChangeWindow(({ isTrusted, settings }) => [isTrusted, settings.disabledRules, settings.allHints], again);
  onDidFocusWindow(again);
}
