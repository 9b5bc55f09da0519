// Turning sync on and off for a project.
import { projectNameOfOrigin } from '../../core/features/sync/names';
import type { Setup } from '../../core/loading/setup';
import { syncSettingsFile, syncStatusFile } from '../../core/model/sync-state';
import { gitOutputSync } from '../git/git';
import { removePrivate } from '../state/remove';
import type { WriteContext } from '../state/write-context';
import { removeSpentDecisions } from './records';

/** What the remote would know a project by. Gives nothing if it has no `origin`, so that the user must name it. */
export function findProjectName({ machine, project }: Setup): string | undefined {
  const origin =
    project?.checkout && gitOutputSync(machine, project.checkout, ['config', '--get', 'remote.origin.url']);
  return origin ? projectNameOfOrigin(origin) : undefined;
}

/** Memory stays as it is, on this machine and on the remote. */
export function turnSyncOff(context: WriteContext, setup: Setup): void {
  for (const file of [syncSettingsFile(setup), syncStatusFile(setup)]) removePrivate(context, file);
  removeSpentDecisions(context);
}
