// Three machines change one store and sync it in an order that a seed decides. They must end with the same store, and
// with every statement that nobody removed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { SyncFailure } from '../../src/host/sync/failure';
import { seeded } from './seeded';
import { gitRemote, machineIn, newRoot, remoteInMemory } from './sync-machines';

const STEPS = 30;
const INDEX = 'MEMORY.md';

const NOUNS = 'cart invoice queue cache build release worker schema router bucket report ledger mailer parser'.split(
  ' ',
);
const VERBS = 'needs follows blocks updates replaces checks feeds guards'.split(' ');

/** Each statement ends with a number of its own, as in "The cart needs the queue in step 12." */
const STATEMENT = /The \w+ \w+ the \w+ in step \d+\./g;
const SECRET = /ghp_\w+/g;

const statementsIn = (text = ''): string[] => text.match(STATEMENT) ?? [];

function simulation(seed: number, root: string, remote) {
  // Seeds that lie close together would start alike.
  const random = seeded(Math.imul(seed, 0x9e3779b1));
  const pick = <T>(all: T[]): T => all[Math.floor(random() * all.length)];
  const machines = [0, 3, -3].map((daysAhead, at) => ({
    ...machineIn(root, `home${at}`, remote, daysAhead),
    at,
    isOffline: false,
  }));
  const expected = new Set<string>();
  const secrets: string[] = [];
  const log: string[] = [];
  let number = 0;

  function statement() {
    const text = `The ${pick(NOUNS)} ${pick(VERBS)} the ${pick(NOUNS)} in step ${++number}.`;
    expected.add(text);
    return text;
  }
  function secret() {
    const letters = Array.from({ length: 36 }, () =>
      pick([...'abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789']),
    );
    secrets.push(`ghp_${letters.join('')}`);
    return secrets.at(-1);
  }
  const forget = (text: string) => statementsIn(text).forEach((one) => expected.delete(one));
  const topicsOf = (machine) => Object.keys(machine.store()).filter((name) => name !== INDEX);
  const indexLinesOf = (machine) => machine.store()[INDEX].split('\n');
  const indexLineOf = (machine, file) => indexLinesOf(machine).find((line) => line.includes(`(${file})`));

  /** Two machines may give a new topic the same name. */
  function freeStem(machine) {
    const stem = `${pick(NOUNS)}-${pick(['notes', 'plan'])}`;
    return topicsOf(machine).includes(`${stem}.md`) ? `${stem}-of-${++number}` : stem;
  }
  const add = (machine, more = '') =>
    machine.add(
      freeStem(machine),
      `${statement()} ${statement()}\n\n- ${statement()}\n- ${statement()}\n${more}`,
      statement(),
    );
  function reword(machine, file: string, within = machine.store()[file]) {
    const old = pick(statementsIn(within));
    if (!old) return;
    expected.delete(old);
    machine.change(file, (text) => text.replace(old, statement()));
  }
  function redact(machine) {
    for (const [file, text] of Object.entries<string>(machine.store())) {
      if (text.includes('ghp_')) machine.write(file, text.replace(SECRET, '[REDACTED]'));
    }
  }

  /** `beforePush` and `afterPush` run around its first push. */
  async function sync(machine, { beforePush = async () => {}, afterPush = () => {} } = {}) {
    let isFirst = true;
    async function fetch(...args) {
      if (machine.isOffline) throw new SyncFailure('offline', 'Offline.');
      const fetched = await remote.fetch(...args);
      async function push(commit) {
        if (!isFirst) return fetched.push(commit);
        isFirst = false;
        await beforePush();
        await fetched.push(commit);
        afterPush();
      }
      return { ...fetched, push };
    }
    try {
      const result = await machine.sync({ fetch });
      return result.status.deletions.length > 0 ? await machine.sync({ fetch, deletions: 'delete' }) : result;
    } catch (error) {
      if (error.kind !== 'offline') throw error;
    }
  }
  function loseConnection() {
    throw new SyncFailure('offline', 'The answer never came.');
  }

  /** Each step with its weight. `file` is one of the machine's topics. */
  const steps: [name: string, weight: number, run: (machine, file: string) => unknown][] = [
    ['add', 3, (machine) => add(machine)],
    ['append', 3, (machine, file) => machine.change(file, (text) => `${text}- ${statement()}\n`)],
    ['reword', 4, (machine, file) => reword(machine, file)],
    ['reword the line', 2, (machine, file) => reword(machine, INDEX, indexLineOf(machine, file) ?? '')],
    ['note', 1, (machine) => machine.change(INDEX, (text) => `${text}- ${statement()}\n`)],
    ['rename', 3, (machine, file) => machine.rename(file, `${freeStem(machine)}.md`)],
    ['prune', 2, (machine, file) => (forget(machine.store()[file] + indexLineOf(machine, file)), machine.prune(file))],
    ['add a secret', 1, (machine) => add(machine, `- Use ${secret()} here.\n`)],
    ['append a secret', 1, (machine, file) => machine.change(file, (text) => `${text}- Use ${secret()} here.\n`)],
    ['note a secret', 1, (machine) => machine.change(INDEX, (text) => `${text}- Use ${secret()} here.\n`)],
    ['redact', 1, redact],
    ['go offline or online', 2, (machine) => (machine.isOffline = !machine.isOffline)],
    ['sync', 8, (machine) => sync(machine)],
    ['sync, and lose the answer', 1, (machine) => sync(machine, { afterPush: loseConnection })],
    ['sync during another', 2, (machine) => sync(machine, { beforePush: () => sync(machines[(machine.at + 1) % 3]) })],
  ];
  const weighted = steps.flatMap((step) => Array.from({ length: step[1] }, () => step));

  async function play() {
    for (let count = 0; count < 3; count++) add(machines[0]);
    for (const machine of machines) await sync(machine);
    while (log.length < STEPS) {
      const machine = pick(machines);
      const file = pick(topicsOf(machine));
      const [name, , run] = file ? pick(weighted) : steps[0];
      log.push(`${machine.at}: ${name} (${file})`);
      await run(machine, file);
    }
    for (const machine of machines) {
      machine.isOffline = false;
      redact(machine);
    }
    for (const machine of [...machines, ...machines.slice(0, 2)]) await sync(machine);
  }

  async function check() {
    const [store, ...others] = machines.map((machine) => machine.store());
    for (const other of others) assert.deepEqual(other, store, 'The stores differ.');
    const text = Object.values(store).join('\n');
    const lost = [...expected].filter((one) => !text.includes(one));
    assert.deepEqual(lost, [], 'Statements were lost.');
    const lines = store[INDEX].split('\n').filter((line) => line !== '' && !line.includes('[REDACTED]'));
    assert.deepEqual(lines, [...new Set(lines)], 'An index line is doubled.');
    const listed = [...store[INDEX].matchAll(/\]\(([^()]+)\)/g)].map(([, name]) => name);
    assert.deepEqual(listed.sort(), topicsOf(machines[0]).sort(), 'The index must list each topic once, and no other.');
    assert.doesNotMatch(text, /^(?:<{7}|={7}|>{7})/m);
    const objects = remote.objects();
    assert.ok(!secrets.some((one) => objects.includes(one)), 'The remote has a secret.');
    const { arrivals, sent, status } = await sync(machines[2]);
    assert.deepEqual([arrivals, [...sent.keys()], status.heldBack], [[], [], []], 'The sync has not come to rest.');
    return { statements: expected.size, secrets: secrets.length, conflicts: status.conflicts.length };
  }
  return { play, check, describe: () => `${log.join('\n')}\n${JSON.stringify(machines[0].store(), null, 1)}` };
}

/** Runs one simulation, with real git or with a remote in memory. It rejects with the seed and the steps if it fails. */
export async function simulateSync(seed: number, withGit: boolean) {
  const root = newRoot();
  const { play, check, describe } = simulation(seed, root, withGit ? gitRemote(root) : remoteInMemory());
  try {
    await play();
    return await check();
  } catch (error) {
    const more = error.actual === undefined ? '' : `\n${JSON.stringify([error.actual, error.expected], null, 1)}`;
    throw new Error(`Seed ${seed}: ${error.message}${more}\n${describe()}`, { cause: error });
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
