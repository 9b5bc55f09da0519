// A few of the benchmark's simulations and kills.
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { prepareKills } from '../../support/sync-kills';
import { newRoot } from '../../support/sync-machines';
import { simulateSync } from '../../support/sync-simulation';

const SEED = Number(process.env.SEED ?? 1);

test.concurrent.each([
  [SEED, 'real git'],
  [SEED + 1, 'a remote in memory'],
  [SEED + 2, 'a remote in memory'],
  [SEED + 3, 'a remote in memory'],
])('three machines that sync in the order of seed %i, with %s, lose nothing and agree', async (seed, remote) => {
  expect((await simulateSync(seed, remote === 'real git')).statements).toBeGreaterThan(0);
});

test('a sync that is killed loses nothing, and the next one finishes', async () => {
  const root = newRoot();
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const { steps, kill } = await prepareKills(root);
  for (const share of [0.6, 0.75, 0.9]) expect(await kill({ step: Math.ceil(share * steps) })).toBe(true);
});
