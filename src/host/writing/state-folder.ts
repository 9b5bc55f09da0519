import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../core/plan/plan';
import { readTextFile } from '../../core/files';
import type { Machine } from '../../core/machine';
import { shortPath } from '../../core/paths';
import { causeOf, codeOf } from '../errors';
import { bestEffort, touching, writePrivate, type Site } from './site';

const FORMAT = 1;

/** A holder renews its lock every second, so one this old belongs to a process that died. */
const STALE_LOCK_MS = 5000;

const formatFile = ({ stateDir }: Machine): string => join(stateDir, 'format');

/** Whether the state folder has been set up. Refuses one that can't be read, or that this version would misread. */
export function hasState(machine: Machine): boolean {
  const read = readTextFile(machine, formatFile(machine));
  if (read.kind === 'missing') return false;
  if (read.kind === 'failed') {
    throw new Refusal(`Can't read ${shortPath(machine, formatFile(machine))}: ${read.cause}.`);
  }
  if (read.value.text.trim() === String(FORMAT)) return true;
  throw new Refusal(
    `${shortPath(machine, machine.stateDir)} has a format that this version of Memory Lens doesn't know, and was left alone. Update Memory Lens.`,
  );
}

export function prepareState(site: Site): void {
  const { machine, fs } = site;
  const { stateDir } = machine;
  if (hasState(machine)) return;
  touching(site, stateDir, () => fs.mkdirSync(stateDir, { recursive: true, mode: 0o700 }));
  bestEffort(() => fs.readdirSync(stateDir).length === 0 && fs.chmodSync(stateDir, 0o700));
  writePrivate(site, formatFile(machine), `${FORMAT}\n`);
}

/** Runs `work` while no other window or command line edits. */
export async function withLock<T>(site: Site, work: () => Promise<T> | T): Promise<T> {
  prepareState(site);
  const release = await acquire(site.machine);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

async function acquire(machine: Machine, deadline = Date.now() + 30_000): Promise<() => Promise<void>> {
  // Loading it installs signal handlers, which a process that only reads has no use for.
  const { lock } = await import('proper-lockfile');
  try {
    return await lock(machine.stateDir, {
      lockfilePath: join(machine.stateDir, 'lock'),
      stale: STALE_LOCK_MS,
      update: 1000,
      // Every write checks its file first, so losing the lock costs no data. The default would end the process.
      onCompromised: () => undefined,
    });
  } catch (error) {
    const busy = codeOf(error) === 'ELOCKED';
    if (busy && Date.now() < deadline) return setTimeout(50).then(() => acquire(machine, deadline));
    const cause = busy ? 'another Memory Lens is still editing' : causeOf(error);
    throw new Refusal(`Can't lock ${shortPath(machine, machine.stateDir)}: ${cause}.`);
  }
}
