// What the worker and its two background threads do, called as they call it.
import fs from 'node:fs';
import path from 'node:path';
import { CHECK_NAMES } from '../../src/core/checks/checks';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { checkProject } from '../../src/host/checks/check-project';
import { changedBetween, withReadSet } from '../../src/host/disk/read-set';
import { MACHINE_JOBS } from '../../src/host/jobs/machine-jobs';
import { createRealMachine } from '../../src/host/machine/machine';
import { findStartLocation } from '../../src/host/machine/start';
import { createDiskCache } from '../../src/host/state/cache';
import { createWriteContext } from '../../src/host/state/write-context';
import { readTranscripts } from '../../src/host/transcripts/transcripts';
import { atBothSizes, median, timed } from './figures';
import { benchMachine } from './machine';

const QUERIES = [
  'b',
  'the',
  'bababa',
  'handleUnit42',
  'src/area3/part5',
  'cobaba dababa never',
  'type:user febaba',
  'no such words anywhere',
];

async function benchSearch(place, show) {
  const list = () => MACHINE_JOBS.catalog({ ...place, machine: { ...place.machine, cache: new Map() } });
  show('listing all projects', await timed(5, list));
  show('reading everything for search', await timed(1, () => MACHINE_JOBS.fill(place)));
  const answers = [];
  for (const text of QUERIES) {
    answers.push(median(await timed(5, () => MACHINE_JOBS.search(place, { text, limit: 50 }))));
  }
  show(`a search, over ${QUERIES.length} queries`, answers);
  MACHINE_JOBS.forget();
}

async function benchTranscripts(setup, checkOptions, folder, show) {
  const files = fs.readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  const stream = async () => {
    for (const name of files) {
      await fs.createReadStream(path.join(folder, name), { highWaterMark: 1 << 20 }).forEach(Boolean);
    }
  };
  const streaming = show('streaming the transcripts', (await timed(4, stream)).slice(1));
  const read = () => readTranscripts(setup, [], checkOptions);
  const readAnew = () =>
    readTranscripts(setup, [], { ...checkOptions, cache: { ...checkOptions.cache, read: () => undefined } });
  show('first read of transcripts', await timed(3, readAnew), 'ms', { streaming });
  show('later reads of transcripts', await timed(7, read));
}

export const benchWorkers = () =>
  atBothSizes(async (scale, show) => {
    const { home, repo, memory, transcripts, env } = benchMachine(scale);
    const machine = createRealMachine(env, home);
    const start = await findStartLocation(machine, repo);
    const look = (own = machine) => takeSnapshot(own, start, () => false);
    const checkOptions = {
      cache: createDiskCache(createWriteContext(machine, console.log)),
      mayRunGit: true,
      progress() {},
      signal: undefined,
    };
    await benchSearch(
      { machine, env, start, consented: [], isTrusted: true, wantsAllHints: false, otherConfigDirs: [] },
      show,
    );
    await benchTranscripts(look().setup, checkOptions, transcripts, show);

    // The worker and the thread of the checks each take a snapshot.
    const host = createRealMachine(env, home);
    let [, readSet] = withReadSet(host, look);
    await checkProject(look(), CHECK_NAMES, checkOptions);
    for (const [what, name] of [
      ['one topic', fs.readdirSync(memory).at(-1)],
      ['the index', 'MEMORY.md'],
    ]) {
      const file = path.join(memory, name);
      const text = fs.readFileSync(file, 'utf8');
      const [models, findings, confirmed] = [[], [], []];
      for (const more of [1, 2, 3, 4, 5, 6, 0]) {
        fs.writeFileSync(file, text + '\nOne more line of text, with `src/area1/part1/unit1.ts` in it.\n'.repeat(more));
        const began = performance.now();
        changedBetween(readSet, ([, readSet] = withReadSet(host, look))[1]);
        models.push(performance.now() - began);
        await checkProject(look(), CHECK_NAMES, checkOptions, () => findings.push(performance.now() - began));
        confirmed.push(performance.now() - began);
      }
      show(`${what} saved, to the model`, models);
      show(`${what} saved, to the model and findings`, findings);
      show(`${what} saved, to findings with git and the code read again`, confirmed);
    }
  });
