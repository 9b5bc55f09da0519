// Taking back the changes that other programs made, while our own edits since then stay.
import { exists } from '../../base/files';
import { count, titleOrEntryCount } from '../../base/words';
import { rewriteIndex } from '../../edits/index-lines';
import { removeListingsEdit, topicListsOf } from '../../edits/listings';
import { changesFromPageEdits } from '../../edits/page-edits';
import { planPrune } from '../../edits/prune/prune';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import { topicsInIndex } from '../../model/reach';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { flattenIndexItems } from '../../model/stores/index-items';
import { contentAsText } from '../../plan/diff';
import { threeWayMerge } from '../../plan/merge';
import { contentAt, type FileChange, type FileContent, type Plan } from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { combinePlans, validatePlan } from '../../plan/validate';
import { storedTextByHash, type UnseenFileChange } from './changes';
import { historyOfScope, type FileVersion } from './records';
import { isTopic, replacement, requireVersionContent, withIndexLines, withOldLines } from './restore';

/** A file without some changes, or nothing where later edits changed the same lines. */
function contentWithoutChanges(
  setup: Setup,
  { path, runs }: UnseenFileChange,
  now: FileContent,
): FileContent | undefined {
  return runs.reduceRight<FileContent | undefined>(
    (text, { was, object }) =>
      text &&
      threeWayMerge(
        { path, role: 'source' },
        requireVersionContent(setup, path, object),
        requireVersionContent(setup, path, was),
        text,
      ),
    now,
  );
}

/**
 * Reverting an index must not undo the changes to topics that aren't reverted with it: a new topic keeps its line, and
 * a deleted one stays without. Gives the changes that the reverted index needs for that.
 */
function indexChangesForKeptTopics(
  snapshot: Snapshot,
  reverted: Snapshot,
  { scope, base }: UnseenFileChange,
  group: readonly UnseenFileChange[],
): FileChange[] {
  const { setup } = snapshot;
  const old = findStoreByFolder(snapshot, scope)?.store;
  const store = findStoreByFolder(reverted, scope)?.store;
  const [list] = store ? topicListsOf(store, new Set()) : [];
  if (!old?.index || !store || !list) return [];
  const listedNow = new Set(
    flattenIndexItems(old.index.items).flatMap(({ listings }) => listings.map(({ link }) => link.path)),
  );
  const { files } = historyOfScope(setup.machine, scope);
  const inHistory = (path: string): string =>
    setup.machine.paths.join(scope, setup.machine.paths.relative(store.dir, path));
  const staysDeleted = (path: string): boolean =>
    !listedNow.has(path) &&
    !exists(reverted.setup.machine, path) &&
    files.get(inHistory(path))?.some(({ object, id }) => object === null && id > (base?.id ?? '')) === true;
  const [tidied] = changesFromPageEdits(setup, [
    removeListingsEdit(store, list, ({ link }) => staysDeleted(link.path)),
  ]);

  const stillListed = topicsInIndex(store, true);
  const isNew = ({ was, by, id }: FileVersion): boolean => was === null && by !== 'first' && id > (base?.id ?? '');
  const added = [...store.topics.keys()]
    .filter((path) => listedNow.has(path) && !stillListed.has(path))
    .map((path) => ({
      path: inHistory(path),
      was: null,
    }))
    .filter(({ path }) => files.get(path)?.some(isNew) && !group.some((one) => one.path === path));
  const text = withOldLines(
    setup,
    scope,
    old.index.outline.source,
    tidied ? contentAsText(tidied.after) : list.page.source,
    added,
  );
  return [rewriteIndex(setup, store, text)];
}

/** Takes back changes to files that stay or that come back. */
function planRevertEdits(
  snapshot: Snapshot,
  changed: readonly UnseenFileChange[],
  group: readonly UnseenFileChange[],
  removesLater: readonly string[],
): Plan {
  const { setup } = snapshot;
  const { machine, label } = setup;
  const steps = changed.map((one) => ({ one, after: contentWithoutChanges(setup, one, contentAt(machine, one.path)) }));
  const replaced = steps.map(({ one, after }) =>
    replacement(setup, one, after ?? requireVersionContent(setup, one.path, one.versions[0].was), one.base),
  );
  const deletions = changed
    .filter((one) => one.kind === 'deleted' && isTopic(setup, one))
    .flatMap(({ versions }) => versions.at(-1) ?? []);
  const reverted = withIndexLines(snapshot, replaced, deletions);
  const indexes = changed.filter(({ path, scope }) => path === machine.paths.join(scope, INDEX_FILE_NAME));
  const kept = indexes.flatMap((one) =>
    indexChangesForKeptTopics(snapshot, snapshotAfter(snapshot, reverted), one, group),
  );

  const overwritten = steps.filter(({ after }) => !after).map(({ one }) => one.path);
  const removed = changed.filter((one) => group.length > 1 && one.kind === 'added' && !indexes.includes(one));
  const files = changed.map(({ path }) => path);
  return validatePlan(snapshot, {
    title: '',
    summary: '',
    changes: squashChanges(reverted, kept),
    intent: {
      takesBack: changed.flatMap(({ path, runs }) =>
        runs.map(({ was, object }) => ({
          path,
          older: storedTextByHash(machine, was),
          newer: storedTextByHash(machine, object),
        })),
      ),
      rewords: overwritten.map((path) => ({ path })),
      removesLater,
      switches: files,
      names: files,
    },
    questions: [
      ...overwritten.map((path): ConfirmationQuestion => ({ kind: 'overwrites-later-edit', file: label(path) })),
      ...removed.map(({ path }): ConfirmationQuestion => ({ kind: 'removes-file', file: label(path) })),
    ],
  });
}

/** Takes back what others changed, and keeps our own edits since. A topic that they added goes to the archive. */
export function planRevertChanges(snapshot: Snapshot, changed: readonly UnseenFileChange[]): Plan {
  const { setup } = snapshot;
  const { paths } = setup.machine;
  const added = changed.filter((one) => one.kind === 'added' && isTopic(setup, one));
  const others = changed.filter((one) => !added.includes(one));
  const refs = added.flatMap(({ scope, path }) => {
    const storeDir = findStoreByFolder(snapshot, scope)?.dir ?? scope;
    return { kind: 'topic', storeDir, path: paths.join(storeDir, paths.relative(scope, path)) } as const;
  });
  const edits = planRevertEdits(
    snapshot,
    others,
    changed,
    refs.map(({ path }) => path),
  );
  const pruned = refs.length > 0 ? [planPrune(edits.report.after, refs)] : [];
  const what = changed.length === 1 ? titleOrEntryCount(changed) : count(changed.length, 'change');
  const plan = combinePlans(snapshot, [edits, ...pruned], { title: `Revert ${what}`, summary: `Reverted ${what}.` });
  const archived = `${count(refs.length, 'added topic is', 'added topics are')} in the archive.`;
  return { ...plan, remarks: refs.length > 0 ? [archived] : [] };
}
