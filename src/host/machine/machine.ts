import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment, Machine } from '../../core/base/machine';
import { pathsFor } from '../../core/base/paths';
import { withSharesGuarded } from '../../core/base/shares';
import { realDisk } from '../disk/disk';
import { askIfTracked } from '../git/tracked';

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/**
 * The machine that we run on, with its real disk and clock. `MEMORY_LENS_HOME` and `MEMORY_LENS_MANAGED_DIR` move the
 * state folder and the managed folder.
 */
export function thisMachine(
  env: Environment = process.env,
  home = homedir(),
  mayRunGit = (): boolean => true,
): Machine {
  const machine: Machine = withSharesGuarded({
    disk: realDisk,
    paths: pathsFor(process.platform),
    home: resolve(home),
    env,
    managedDir: resolve(env.MEMORY_LENS_MANAGED_DIR || (MANAGED_DIRS[process.platform] ?? '/etc/claude-code')),
    stateDir: resolve(env.MEMORY_LENS_HOME || join(home, '.memory-lens')),
    now: Date.now,
    isTracked: (path) => askIfTracked(machine, path, mayRunGit()),
    cache: new Map(),
  });
  return machine;
}
