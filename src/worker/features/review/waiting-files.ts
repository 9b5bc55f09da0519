// The diff of an instruction file that a sync has brought.
import { requireWaitingFile } from '../../../core/checks/sync/plan-waiting-file';
import { NO_FILE, textContent, type FileContent } from '../../../core/plan/plan';
import { editor } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import { addCommand } from '../../ui/commands';
import { showFileDiff } from '../../ui/diffs';

/** How the title of that diff starts. */
const DIFF_TITLE = 'Waiting change';

const contentOf = (text: string | null): FileContent => (text === null ? NO_FILE : textContent(text));

export const closeWaitingDiff = (): Promise<void> => editor.closeDiff(DIFF_TITLE);

export function registerWaitingFiles(model: SnapshotModel): void {
  addCommand('showWaitingFile', (id: string) => {
    const { setup } = model.refresh();
    const { path, before, after } = requireWaitingFile(setup, id);
    const title = `${DIFF_TITLE} to ${setup.machine.paths.basename(path)}`;
    return showFileDiff(title, { path, before: contentOf(before), after: contentOf(after) });
  });
}
