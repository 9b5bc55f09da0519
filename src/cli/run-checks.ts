import type { Machine } from '../core/base/machine';
import { CHECK_NAMES, type CheckName } from '../core/checks/checks';
import type { Snapshot } from '../core/model/snapshot';
import { checkProject, type CheckResult } from '../host/checks/check-project';
import { createDiskCache } from '../host/state/cache';
import type { CheckOptions } from '../host/state/check-options';
import { createWriteContext } from '../host/state/write-context';
import { warn } from './output';
import { snapshotHere } from './snapshot-here';

interface RunOptions {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly allHints?: boolean;
  readonly onlyFindings?: boolean;
}

/** A command in a terminal may run git, shows no progress and can't be cancelled. A dry run doesn't even write a cache. */
export function checkOptionsFor(machine: Machine, { dryRun, allHints, onlyFindings }: RunOptions = {}): CheckOptions {
  const cache = createDiskCache(createWriteContext(machine, warn));
  return {
    cache: dryRun ? { ...cache, write: () => undefined } : cache,
    signal: undefined,
    mayRunGit: true,
    wantsAllHints: allHints,
    wantsOnlyFindings: onlyFindings === true,
    progress: () => undefined,
  };
}

/** Runs these checks in the current folder. */
export async function runChecksHere(
  options: RunOptions,
  checks: readonly CheckName[] = CHECK_NAMES,
): Promise<{ snapshot: Snapshot; result: CheckResult }> {
  const snapshot = await snapshotHere(options);
  return { snapshot, result: await checkProject(snapshot, checks, checkOptionsFor(snapshot.setup.machine, options)) };
}
