import { Disposable, RelativePattern, Uri, workspace } from 'vscode';
import { excludeFile, ownGitDirOf } from '../../core/loading/project';
import { onDidReturn } from '../focus';
import type { Model } from '../model';
import { changesRules } from '../settings';

/** Calls `again` when something other than memory itself may have changed what the checks would find. */
export function watchEvidence(model: Model, dependsOnCode: () => boolean, again: () => void): Disposable {
  let watching: { checkout: string | undefined; watchers: Disposable } | undefined;

  /** A commit, a checkout or a pull writes to the log of HEAD. */
  function followCheckout(): void {
    const { machine, project } = model.snapshot.setup;
    const { paths } = machine;
    const checkout = project?.checkout;
    if (watching && watching.checkout === checkout) return;
    const git = checkout === undefined ? undefined : ownGitDirOf(machine, checkout);
    const files =
      checkout && git
        ? [
            paths.join(git, 'HEAD'),
            paths.join(git, 'logs', 'HEAD'),
            excludeFile(machine, checkout),
            paths.join(checkout, '.gitignore'),
          ]
        : [];
    const watchers = files.map((file) => {
      const watcher = workspace.createFileSystemWatcher(
        new RelativePattern(Uri.file(paths.dirname(file)), paths.basename(file)),
      );
      for (const listen of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) listen(again);
      return watcher;
    });
    watching?.watchers.dispose();
    watching = { checkout, watchers: Disposable.from(...watchers) };
  }

  const codeChanged = (): void => (dependsOnCode() ? again() : undefined);
  followCheckout();
  return Disposable.from(
    { dispose: () => void watching?.watchers.dispose() },
    model.onDidChange(followCheckout),
    workspace.onDidSaveTextDocument(codeChanged),
    workspace.onDidCreateFiles(codeChanged),
    workspace.onDidGrantWorkspaceTrust(again),
    workspace.onDidChangeConfiguration((event) => changesRules(event) && again()),
    onDidReturn(again),
  );
}
