import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment, Machine } from '../core/machine';
import { pathsFor } from '../core/paths';
import { realDisk } from './disk';

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function thisMachine(env: Environment = process.env, home = homedir()): Machine {
  return {
    disk: realDisk,
    paths: pathsFor(process.platform),
    home: resolve(home),
    env,
    managedDir: resolve(env.MEMORY_LENS_MANAGED_DIR || (MANAGED_DIRS[process.platform] ?? '/etc/claude-code')),
    stateDir: resolve(env.MEMORY_LENS_HOME || join(home, '.memory-lens')),
    now: Date.now,
    cache: new Map(),
  };
}
