import { batchCalls } from '../../../core/base/batched';
import { codexCost, type CodexCost } from '../../../core/features/budget/codex-costs';
import type { PanelTargetsById } from '../../../core/features/panel-targets';
import { withReadSet } from '../../../host/disk/read-set';
import type { ActiveFileTracker } from '../../services/active-file';
import type { SnapshotModel } from '../../services/model';
import { createWatchers } from '../../services/watchers';

interface Panel {
  isOpen(): boolean;
  update(): void;
}

/**
 * Gives a function that reads what Codex loads, and has the panel updated when that changes. The snapshot doesn't hold
 * Codex's files, so they have watchers of their own, which end with the first change after the panel is closed.
 */
export function createCodexReader(
  model: SnapshotModel,
  activeFile: ActiveFileTracker,
  panel: Panel,
): (handles: PanelTargetsById) => CodexCost | null {
  const onChange = batchCalls(() => (panel.isOpen() ? panel.update() : watch(new Map())));
  const watch = createWatchers(model.snapshot.setup.machine.paths, onChange);
  return (handles) => {
    const { setup } = model.snapshot;
    const [cost, { folders }] = withReadSet(setup.machine, (machine) =>
      codexCost({ ...setup, machine }, activeFile.file, handles),
    );
    watch(folders);
    return cost;
  };
}
