// Runs a property on generated files in memory, and with SHRINK set cuts a failing input down to what it needs.
import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { Refusal } from '../../src/core/plan/plan';
import { gitFolder } from '../support/files';
import { memoryMachine } from '../support/memory-machine';
import { viewOf } from './checker';
import { generate, HOME, OLD_MEMORY, REPO } from './generator';

const SEED = Number(process.env.SEED ?? 1);
const START = {
  folder: REPO,
  folders: [],
  externalStores: [{ dir: OLD_MEMORY, name: 'old', projects: [], remark: '' }],
};

export const isUsers = (file) => file.endsWith('.md') && !file.startsWith(`${HOME}/.memory-lens/`);

/** Some files, with the product's snapshot of them and the checker's view. */
export function stateOf(files) {
  let [snapshot, view] = [undefined, undefined];
  return {
    files,
    get snapshot() {
      return (snapshot ??= takeSnapshot(memoryMachine({ ...gitFolder(REPO), ...files }), START, () => true));
    },
    get view() {
      return (view ??= viewOf(
        Object.fromEntries(Object.entries(files).filter(([file]) => isUsers(file))),
        this.snapshot,
      ));
    },
  };
}

export function applied({ files }, { changes }) {
  const next = { ...files };
  for (const { path, after } of changes) {
    next[path] = after.kind === 'file' ? Buffer.from(after.bytes).toString() : null;
  }
  return stateOf(Object.fromEntries(Object.entries(next).filter(([, text]) => text !== null)));
}

/** The outcome of a plan for the last of some states. Unless it asks, `faultsIn` judges the state that it leaves. */
export function judged(plan, steps, faultsIn, about = '') {
  const note = `${plan.title} ${about}`;
  if (plan.questions.length > 0) return { outcome: 'asks', note: `${note} ${JSON.stringify(plan.questions)}` };
  const after = applied(steps.at(-1), plan);
  return { outcome: 'done', note, faults: faultsIn(after), steps: [...steps, after] };
}

/** Ends a run whose files have nothing that the operation applies to. */
class NothingToChoose extends Error {}

/** Chooses by a hash of each item's name, so that the choice stays the same while other items are cut away. */
function chooser(seed) {
  let turn = 0;
  return (items, nameOf = (item) => JSON.stringify(item)) => {
    if (items.length === 0) throw new NothingToChoose();
    turn++;
    const ranks = items.map((item) =>
      createHash('md5')
        .update(`${seed} ${turn} ${nameOf(item)}`)
        .digest('hex'),
    );
    return items[ranks.indexOf(ranks.toSorted()[0])];
  };
}

function attempt(property, files, seed) {
  try {
    return property(stateOf(files), chooser(seed));
  } catch (error) {
    if (error instanceof NothingToChoose) return { outcome: 'idle' };
    if (error instanceof Refusal) return { outcome: 'refused', note: error.message };
    throw error;
  }
}

/** Leaves out files, and then blocks, for as long as the same fault shows. */
function smallest(property, files, seed, fault) {
  const fails = (fewer) => attempt(property, fewer, seed).faults?.includes(fault);
  let least = files;
  for (const file of Object.keys(files)) {
    const fewer = Object.fromEntries(Object.entries(least).filter(([other]) => other !== file));
    if (fails(fewer)) least = fewer;
  }
  for (const file of Object.keys(least)) {
    const blocks = least[file].split(/(?<=\n\r?\n)/);
    for (let at = blocks.length - 1; at >= 0; at--) {
      const fewer = { ...least, [file]: blocks.toSpliced(at, 1).join('') };
      if (!fails(fewer)) continue;
      least = fewer;
      blocks.splice(at, 1);
    }
  }
  return least;
}

function describeFailure(property, files, seed, fault) {
  const least = process.env.SHRINK ? smallest(property, files, seed, fault) : files;
  const { note, faults, steps } = attempt(property, least, seed);
  const changed = steps.flatMap((state, at) =>
    Object.keys({ ...steps[at - 1]?.files, ...state.files })
      .filter((file) => isUsers(file) && state.files[file] !== steps[at - 1]?.files[file])
      .filter((file) => process.env.SHRINK || steps.some((other) => other.files[file] !== state.files[file]))
      .map((file) => `  ${at} ${file.split('/').slice(-3).join('/')} ${JSON.stringify(state.files[file])}`),
  );
  return [`Run ${seed}, ${note}: ${faults.join('; ')}`, ...changed].join('\n');
}

/**
 * `property(state, choose)` gives an `outcome` of `done` or `asks`, with its `faults` and the states of its `steps`.
 * At least the share `done` of all runs must be carried out without a question, so that none passes by asking or refusing.
 */
export function forAll(property, { runs = 15, done = 0.7, ...options } = {}) {
  const seeds = Array.from({ length: runs * Number(process.env.TIMES ?? 1) }, (_, at) => SEED * 10_000 + at);
  const results = seeds.map((seed) => ({ seed, ...attempt(property, generate(seed, options), seed) }));
  const failures = results.filter(({ faults }) => faults?.length > 0);
  const kinds = new Map(failures.map((one) => [one.faults[0].split(':')[0], one]));
  const described = [...kinds.values()].map(({ seed, faults }) =>
    describeFailure(property, generate(seed, options), seed, faults[0]),
  );
  if (failures.length > 0) expect.fail(`${failures.length} of ${seeds.length} runs fail.\n${described.join('\n')}`);

  const tried = results.filter(({ outcome }) => outcome !== 'idle');
  const stopped = tried.filter(({ outcome }) => outcome !== 'done').map(({ seed, note }) => `Run ${seed}: ${note}`);
  expect(tried.length).toBeGreaterThan(seeds.length / 2);
  expect(1 - stopped.length / tried.length, stopped.slice(0, 12).join('\n')).toBeGreaterThanOrEqual(done);
}
