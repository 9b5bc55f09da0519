// One core's share of the sync's simulations. Its arguments are the seeds, and it reports how each run ended.
import { simulateSync } from '../support/sync-simulation';

/** Real git takes several times as long as a remote in memory. */
const RUNS_FOR_EACH_WITH_GIT = 20;

/** A run mostly waits for its writes to settle. */
const RUNS_AT_ONCE = 4;

const seeds = process.argv.slice(2).map(Number);

async function runRemaining() {
  for (let seed = seeds.shift(); seed !== undefined; seed = seeds.shift()) {
    const withGit = seed % RUNS_FOR_EACH_WITH_GIT === 0;
    const end = await simulateSync(seed, withGit).catch((error) => ({ failure: error.message }));
    process.send({ ...end, withGit });
  }
}

for (let count = 0; count < RUNS_AT_ONCE; count++) void runRemaining();
