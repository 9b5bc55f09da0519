import type { Setup } from '../../core/loading/setup';
import type { SnapshotModel } from './model';

const POLL_MS = 250;

/**
 * Calls `onChange` when one of a few files or folders changes, comes or goes. A watcher would lose what happens while
 * it starts, and that may take seconds.
 */
export function pollPaths(model: SnapshotModel, pathsOf: (setup: Setup) => string[], onChange: () => void): void {
  let paths = pathsOf(model.snapshot.setup);
  const versionsNow = (): string =>
    paths
      .map((path) => model.snapshot.setup.machine.disk.stat(path))
      .map((stat) => (stat.kind === 'file' || stat.kind === 'folder' ? stat.version : ''))
      .join();
  let versions = versionsNow();
  setInterval(() => {
    const before = versions;
    versions = versionsNow();
    if (versions !== before) onChange();
  }, POLL_MS);
  model.onDidChange(() => (paths = pathsOf(model.snapshot.setup)));
}
