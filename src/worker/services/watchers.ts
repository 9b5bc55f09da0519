import { basename } from 'node:path';
import { Disposable, RelativePattern, Uri, workspace } from 'vscode';
import type { Paths } from '../../core/base/paths';
import type { ReadSet } from '../../host/disk/read-set';

/** Events just after a watcher is made can be lost, so the disk is looked at once more this much later. */
const WARM_UP_MS = 1000;

export interface Watchers {
  dispose(): void;
  /** Watches what the last reading depended on, and nothing else. Transcripts, which grow all the time, never count. */
  follow(folders: ReadSet['folders']): void;
}

export function createWatchers(paths: Paths, lookAgain: () => void): Watchers {
  const watchers = new Map<string, Disposable>();
  let current: ReadSet['folders'] = new Map();
  let warmUp: NodeJS.Timeout | undefined;

  const stop = (folder: string): void => {
    watchers.get(folder)?.dispose();
    watchers.delete(folder);
  };

  function watch(folder: string): Disposable {
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.file(folder), '*'));
    const cameOrWent = ({ fsPath }: Uri): void => {
      const name = basename(fsPath);
      const interest = current.get(folder);
      if (
        !interest ||
        !(
          interest.files.has(name) ||
          interest.names.has(name) ||
          (interest.listed && !name.startsWith('.memory-lens-'))
        )
      ) {
        return;
      }
      // A watcher dies with its folder, even if another takes that name at once.
      for (const other of watchers.keys()) if (paths.within(other, fsPath)) stop(other);
      lookAgain();
    };
    watcher.onDidCreate(cameOrWent);
    watcher.onDidDelete(cameOrWent);
    watcher.onDidChange((uri) => {
      const interest = current.get(folder);
      if (interest?.files.has(basename(uri.fsPath))) lookAgain();
      else if (interest?.names.has(basename(uri.fsPath))) cameOrWent(uri);
    });
    return watcher;
  }

  return {
    follow(folders) {
      current = folders;
      for (const folder of watchers.keys()) if (!folders.has(folder)) stop(folder);
      for (const folder of folders.keys()) {
        if (watchers.has(folder)) continue;
        watchers.set(folder, watch(folder));
        clearTimeout(warmUp);
        warmUp = setTimeout(lookAgain, WARM_UP_MS);
      }
    },
    dispose() {
      clearTimeout(warmUp);
      for (const folder of watchers.keys()) stop(folder);
    },
  };
}

/** Reports instruction files that come or go anywhere in the workspace. */
export function watchNested(search: () => void): Disposable {
  return Disposable.from(
    ...['**/{CLAUDE.md,CLAUDE.local.md,AGENTS.md,.claude}', '**/.claude/rules'].map((pattern) => {
      const watcher = workspace.createFileSystemWatcher(pattern, false, true, false);
      const changed = ({ path }: Uri): void => {
        if (!path.includes('/node_modules/')) search();
      };
      watcher.onDidCreate(changed);
      watcher.onDidDelete(changed);
      return watcher;
    }),
  );
}
