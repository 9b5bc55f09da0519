import { Disposable, RelativePattern, Uri, workspace } from 'vscode';
import type { WorkerConnection } from '../../services/worker';

const INSTRUCTION_FILES = ['**/{CLAUDE.md,CLAUDE.local.md,AGENTS.md,.claude}', '**/.claude/rules'];

/** Watches the folders that the worker names, and the whole workspace for instruction files that come or go. */
export function registerWatchers({ worker, serve }: WorkerConnection): Disposable {
  const byFolder = new Map<string, Disposable>();
  serve({
    watch(folder) {
      const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.file(folder), '*'));
      watcher.onDidCreate(({ fsPath }) => worker.fileChanged(folder, fsPath, true));
      watcher.onDidDelete(({ fsPath }) => worker.fileChanged(folder, fsPath, true));
      watcher.onDidChange(({ fsPath }) => worker.fileChanged(folder, fsPath, false));
      byFolder.set(folder, watcher);
    },
    unwatch(folder) {
      byFolder.get(folder)?.dispose();
      byFolder.delete(folder);
    },
  });

  function cameOrWent({ path }: Uri): void {
    if (!path.includes('/node_modules/')) void worker.instructionFilesChanged();
  }
  const inWorkspace = INSTRUCTION_FILES.map((pattern) => {
    const watcher = workspace.createFileSystemWatcher(pattern, false, true, false);
    watcher.onDidCreate(cameOrWent);
    watcher.onDidDelete(cameOrWent);
    return watcher;
  });
  return new Disposable(() => void Disposable.from(...inWorkspace, ...byFolder.values()).dispose());
}
