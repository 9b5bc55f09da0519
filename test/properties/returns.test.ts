// Restore, Revert and following a move, which start from what an earlier change left.
import { test } from 'vitest';
import { hashOf } from '../../src/core/base/ids';
import { contentPathForHash } from '../../src/core/base/objects';
import { planUpdateLinksAfterMoves } from '../../src/core/edits/move/update-links';
import { planRestoreFromArchive } from '../../src/core/features/archive/restore';
import { planRevertChanges } from '../../src/core/features/history/revert';
import { archiveFiles } from '../../src/core/model/archived-entries';
import { faultsOf, faultsOfTakingBack } from './checker';
import { withForeignEdit } from './foreign-edits';
import { BOT_MEMORY, MEMORY } from './generator';
import { OPERATIONS, topicsIn } from './operations';
import { storeOf } from './reading';
import { applied, forAll, isUsers, judged, stateOf } from './run';

const PRUNES = ['prune a topic', 'prune a note or an instruction', 'prune statements'];

/** The items under one that was pruned have moved out, and stay there, so only the nearest item is compared. */
const placeOf = ({ key, file, kind, parents }) =>
  [
    key,
    file,
    kind,
    ...parents.filter((one) => one.kind !== 'item' || one === parents.at(-1)).map(({ keys }) => keys[0]),
  ].join();

test('restoring brings back what was pruned, and leaves all else', () =>
  forAll(
    (start, choose) => {
      const { plan, removes } = OPERATIONS[choose(PRUNES)](start, choose);
      const pruned = applied(start, plan);
      const before = choose([true, false]) ? pruned : withForeignEdit(start, pruned, choose, 9000);
      const restore = planRestoreFromArchive(before.snapshot, archiveFiles(before.snapshot.setup.machine));
      return judged(restore, [start, before], (after) => {
        const present = new Set(after.view.statements.map(({ key }) => key));
        const loads = removes.filter((key) => start.view.loads.has(key) && before === pruned);
        // A topic that someone has listed again keeps their line.
        const isRelisted = before.view.statements.some(({ key }) => removes.includes(key));
        const wanted = start.view.statements.filter(
          ({ key, file }) => removes.includes(key) && !(isRelisted && file.endsWith('/MEMORY.md')),
        );
        const missing = wanted
          .map(({ key }) => key)
          .filter((key) => !present.has(key))
          .map((key) => `missing: ${key}`);
        const places = new Set(after.view.statements.map(placeOf));
        const misplaced = (before === pruned ? wanted : [])
          .filter((one) => present.has(one.key) && !places.has(placeOf(one)))
          .map((one) => `misplaced ${one.kind}: ${one.key}`);
        const oldFlaws = [...start.view.pages.values()].flatMap(({ flaws }) => flaws);
        const faults = faultsOf(before.view, after.view, { loads }, restore.report);
        return [...missing, ...misplaced, ...faults.filter((fault) => !oldFlaws.includes(fault))];
      });
    },
    { runs: 30 },
  ));

/** The changes from one state to another as history lists them, and the files in which it keeps their texts. */
function recorded(older, newer) {
  const objects = {};
  const kept = (text) => {
    if (text === undefined) return null;
    objects[contentPathForHash(older.snapshot.setup.machine, hashOf(text))] = text;
    return hashOf(text);
  };
  const files = Object.keys({ ...older.files, ...newer.files }).filter(isUsers);
  const changed = files
    .filter((path) => older.files[path] !== newer.files[path])
    .map((path) => {
      const run = { was: kept(older.files[path]), object: kept(newer.files[path]) };
      const scope = storeOf(older.view.pages, path) ?? path;
      const kind = (!run.was && 'added') || (!run.object && 'deleted') || 'edited';
      const versions = [{ ...run, id: '1', path, scope, by: 'other' }];
      return { path, scope, kind, title: path, versions, runs: [run], pastCut: [] };
    });
  return { changed, objects };
}

test('reverting a change keeps what was written after it', () =>
  forAll(
    (start, choose) => {
      const names = [...PRUNES, 'reorder an index', 'merge topics', 'change index text', 'add a memory'];
      const changedState = applied(start, OPERATIONS[choose(names)](start, choose).plan);
      const { changed, objects } = recorded(start, changedState);
      // A topic that Revert finds added goes to the archive whole, so nothing is written into one.
      const later = withForeignEdit(start, changedState, choose, 9000, (file) => file in start.files);
      const before = stateOf({ ...later.files, ...objects });
      const revert = planRevertChanges(before.snapshot, changed);
      const edit = { older: start.view, newer: changedState.view };
      return judged(revert, [start, changedState, before], (after) =>
        faultsOfTakingBack(edit, before.view, after.view, revert.report),
      );
    },
    { runs: 20, done: 0.5 },
  ));

test('references follow a topic that was renamed or moved outside the product', () =>
  forAll((start, choose) => {
    const from = choose(topicsIn(start, MEMORY, BOT_MEMORY));
    const to = `${storeOf(start.view.pages, from)}/${choose(['renamed.md', 'deep/er/moved.md', '移動.md'])}`;
    const { [from]: text, ...others } = start.files;
    const moved = stateOf({ ...others, [to]: text });
    const plan = planUpdateLinksAfterMoves(moved.snapshot, [{ from, to }]);
    return judged(plan, [start, moved], (after) => faultsOf(start.view, after.view, { newPaths: [[from, to]] }));
  }));
