// The findings of a machine that syncs, and their fixes.
import { CHECK_NAMES } from '../../../../src/core/checks/checks';
import { planFixes } from '../../../../src/core/checks/findings/plan-fixes';
import { syncStatusFile } from '../../../../src/core/model/sync-state';
import { checkProject } from '../../../../src/host/checks/check-project';
import { createDiskCache } from '../../../../src/host/state/cache';
import { writeFiles } from '../../../support/files';

export async function findingsOn(w, names = CHECK_NAMES.filter((name) => name.startsWith('sync-'))) {
  const options = {
    cache: createDiskCache(w.context),
    signal: undefined,
    mayRunGit: false,
    wantsAllHints: true,
    progress: () => {},
  };
  return (await checkProject(w.look(), names, options)).findings;
}

export const applyFix = (w, fix, options = {}) => w.apply((now) => planFixes(now, fix.title, [fix]), options);

/** As if a sync had ended with this status. */
export const writeStatus = (w, status) => writeFiles('', { [syncStatusFile(w.look().setup)]: JSON.stringify(status) });
