// The edits that work on entries, wherever they are started: in a view, a panel or the text editor.
import type { EntryRef } from '../../../core/edits/entry-ref';
import { planPrune } from '../../../core/edits/prune/prune';
import type { SnapshotModel } from '../../services/model';
import { hasMenuTrait, type TreeRow } from '../row';
import { askAndMoveEntries } from './move';
import { promoteEntries } from './promote';
import { requireTrust, runPlanAndNotify } from './run-plan';
import { changeTopicType, editIndexText, extractToTopic, mergeTopics, renameTopic } from './topics';

/** A command that edits the selected entries. */
export interface EntryCommand {
  /** Whether it applies to a row. It then gets the row's entry, which is the one that `row.prune` names. */
  readonly has: (row: TreeRow) => unknown;
  /** For one in the Command Palette, which has no row and so asks for the entries. */
  readonly picker?: { readonly placeholder: string; readonly canPickMany: boolean };
  readonly run: (model: SnapshotModel, refs: readonly EntryRef[], first: EntryRef) => Promise<unknown>;
}

/** Gives whether it was done. */
export async function pruneEntries(model: SnapshotModel, refs: readonly EntryRef[]): Promise<boolean> {
  return refs.length > 0 && (await runPlanAndNotify(model, (snapshot) => planPrune(snapshot, refs))) !== undefined;
}

/** By their ids in package.json, without `memoryLens.` */
export const ENTRY_COMMANDS = {
  prune: {
    has: (row) => row.prune,
    picker: { placeholder: 'Select the entries to prune', canPickMany: true },
    run: pruneEntries,
  },
  promote: {
    has: (row) => row.promote,
    picker: { placeholder: 'Select the entry to promote', canPickMany: false },
    run: (model, refs) => promoteEntries(model, refs),
  },
  move: { has: hasMenuTrait('movable'), run: askAndMoveEntries },
  rename: { has: hasMenuTrait('topic'), run: (model, _, first) => renameTopic(model, first) },
  changeType: { has: hasMenuTrait('topic'), run: changeTopicType },
  editIndexText: { has: hasMenuTrait('topic'), run: (model, _, first) => editIndexText(model, first) },
  merge: { has: hasMenuTrait('topic'), run: mergeTopics },
  extract: { has: hasMenuTrait('extractable'), run: (model, _, first) => extractToTopic(model, first) },
} satisfies Record<string, EntryCommand>;

export async function runEntryCommand(
  model: SnapshotModel,
  { run }: EntryCommand,
  refs: readonly EntryRef[],
): Promise<void> {
  requireTrust();
  if (refs[0]) await run(model, refs, refs[0]);
}
