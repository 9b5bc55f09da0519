// Two machines edit a generated store, with the product's plans and as Claude does, and the results are merged.
import { expect, test } from 'vitest';
import { parseEntryRef } from '../../../../src/core/edits/entry-ref';
import { planFitToBudget } from '../../../../src/core/edits/fit/fit';
import { planMoveEntries } from '../../../../src/core/edits/move/move';
import { planPromote } from '../../../../src/core/edits/promote/promote';
import { planPrune } from '../../../../src/core/edits/prune/prune';
import { planEditIndexText } from '../../../../src/core/edits/topics/change-topic';
import { planRenameTopic } from '../../../../src/core/edits/topics/rename';
import { takeSnapshot } from '../../../../src/core/model/snapshot';
import { flattenIndexItems } from '../../../../src/core/model/stores/index-items';
import { readStore } from '../../../../src/core/model/stores/store';
import { isConflictOpen } from '../../../../src/core/model/sync-decisions';
import { Refusal } from '../../../../src/core/plan/plan';
import { generate, MEMORY, REPO } from '../../../properties/generator';
import { gitFolder } from '../../../support/files';
import { memoryMachine } from '../../../support/memory-machine';
import { seeded } from '../../../support/seeded';
import { topic } from '../../../support/world';
import { mergeOnce, mergesAfterKill } from './merging';

const RUNS = Number(process.env.RUNS ?? 40);
const FIRST_SEED = 1000 * Number(process.env.SEED ?? 1);

const inStore = (files) =>
  Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) =>
      path.startsWith(`${MEMORY}/`) ? [[path.slice(MEMORY.length + 1), text]] : [],
    ),
  );
const machineWith = (store) =>
  memoryMachine({
    ...gitFolder(REPO),
    ...Object.fromEntries(Object.entries(store).map(([name, text]) => [`${MEMORY}/${name}`, text])),
  });

function afterPlan(store, makePlan) {
  const snapshot = takeSnapshot(machineWith(store), { folder: REPO, folders: [] }, () => true);
  try {
    const { changes } = makePlan(snapshot, (name) => parseEntryRef(snapshot, `${MEMORY}/${name}`));
    const written = changes.map(({ path, after }) => [path, after.bytes && Buffer.from(after.bytes).toString()]);
    const all = { ...store, ...inStore(Object.fromEntries(written)) };
    return Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined));
  } catch (error) {
    if (error instanceof Refusal) return store;
    throw error;
  }
}

const appended = (text = '', more) => `${text.trimEnd()}\n${more}\n`;

/** Every word of a generated store occurs once, and so does each that `word` gives. */
function editsOf(store, pick, word) {
  const names = Object.keys(store);
  const [name, other] = [1, 2].map(() => pick(names.filter((one) => one !== 'MEMORY.md')));
  const file = pick([name, 'MEMORY.md']);
  const line = pick([...store['MEMORY.md'].split('\n').keys()]) + 1;
  const old = pick(store[file].match(/(?<!name: .*)w\d+w/g) ?? ['w0w']);
  const fresh = pick(['new', 'New', 'more']);
  const rewrite = () => ({ ...store, [file]: store[file].replace(old, word()) });
  return [
    rewrite,
    rewrite,
    rewrite,
    () => ({ ...store, [file]: appended(store[file], pick([`- Use ${word()} now.`, `\nNever ${word()} again.`])) }),
    () => ({ ...store, [file]: appended(store[file], `\n## Part ${word()}\n\n- Use ${word()} now.`) }),
    () => ({
      ...store,
      [`${fresh}.md`]: store[`${fresh}.md`] ?? topic(fresh, `Use ${word()} ${word()}.`),
      'MEMORY.md': appended(store['MEMORY.md'], store[`${fresh}.md`] ? '' : `\n- [New](${fresh}.md) — ${word()}`),
    }),
    () => afterPlan(store, (now, ref) => planPrune(now, [ref(name)])),
    () => afterPlan(store, (now, ref) => planPrune(now, [ref(`MEMORY.md:${line}`)])),
    () => afterPlan(store, (now, ref) => planPromote(now, { ref: ref(name), to: { kind: 'project' } }, [])),
    () => afterPlan(store, (now, ref) => planRenameTopic(now, ref(name), pick(['A title', 'other.md', 'third.md']))),
    () => afterPlan(store, (now, ref) => planEditIndexText(now, ref(name), `Says ${word()}`)),
    () =>
      afterPlan(store, (now, ref) => planMoveEntries(now, [ref(name)], MEMORY, { kind: 'before', ref: ref(other) })),
    () => afterPlan(store, (now) => planFitToBudget(now, MEMORY)),
  ];
}

function versionsFor(seed) {
  const random = seeded(Math.imul(seed, 2654435761));
  const pick = (items) => items[Math.floor(random() * items.length)];
  let words = 10_000;
  const base = inStore(generate(seed, { isCut: seed % 10 === 0 }));
  const edited = () => [1, 2, 3].reduce((store) => pick(editsOf(store, pick, () => `w${words++}w`))(), base);
  return [base, edited(), edited()];
}

const wordsOf = (store) => new Set(Object.values(store).join('\n').match(/w\d+w/g));

/** How often the index lists each topic. */
function listingCounts(store) {
  const listings = flattenIndexItems(readStore(machineWith(store), MEMORY).index.items).flatMap((one) => one.listings);
  const names = listings.map(({ link }) => link.path.slice(MEMORY.length + 1));
  return Object.fromEntries(names.map((name) => [name, names.filter((one) => one === name).length]));
}

test.for(Array.from({ length: RUNS }, (_, at) => FIRST_SEED + at))('a merge keeps its rules, with seed %i', (seed) => {
  const [base, local, remote] = versionsFor(seed);
  const options = { keepsDeleted: seed % 7 === 0 };
  const { files, conflicts, renamedHere, renamedThere } = mergeOnce(base, local, remote, options);
  const again = mergesAfterKill(base, local, remote, files, options);
  const story = JSON.stringify({ base, local, remote, files, again });

  const [old, ours, theirs, kept] = [base, local, remote, files].map(wordsOf);
  const wanted = [...ours, ...theirs].filter((word) => !old.has(word) || (ours.has(word) && theirs.has(word)));
  expect(
    wanted.filter((word) => !kept.has(word)),
    story,
  ).toEqual([]);

  const [here, there] = [
    [local, renamedHere],
    [remote, renamedThere],
  ].map(([store, renamed]) =>
    Object.fromEntries(Object.entries(listingCounts(store)).map(([name, count]) => [renamed[name] ?? name, count])),
  );
  const counts = listingCounts(files);
  const isWrong = (name) =>
    name in files
      ? counts[name] > Math.max(1, here[name] ?? 0, there[name] ?? 0) || (here[name] && there[name] && !counts[name])
      : name in counts;
  expect(Object.keys({ ...files, ...counts }).filter(isWrong), story).toEqual([]);

  expect(new Set(Object.keys(files).map((name) => name.toLowerCase())).size).toBe(Object.keys(files).length);
  expect(
    conflicts.filter((one) => !isConflictOpen(one, files[one.path])),
    story,
  ).toEqual([]);
  expect(again, story).toEqual({
    notPushed: files,
    pushed: files,
    notWritten: files,
  });
});
