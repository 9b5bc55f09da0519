// The edits that work on entries, wherever they are started: in a view, a panel or the text editor.
import type { EntryRef } from '../../../core/edits/entry-ref';
import { planPrune } from '../../../core/edits/prune/prune';
import type { Model } from '../../services/model';
import { hasTrait, type Row } from '../row';
import { move, promoteAll } from './move';
import { promote } from './promote';
import { carryOut, requireTrust } from './run-plan';
import { changeType, editIndexText, extract, merge, rename } from './topics';

/** A command that edits the selected entries. */
export interface EntryCommand {
  /** Whether it applies to a row. */
  readonly has: (row: Row) => unknown;
  /** For one in the Command Palette, which has no row and so asks for the entries. */
  readonly picker?: { readonly placeholder: string; readonly canPickMany: boolean };
  readonly run: (model: Model, refs: readonly EntryRef[], first: EntryRef) => Promise<unknown>;
}

/** Gives whether it was done. */
export async function prune(model: Model, refs: readonly EntryRef[]): Promise<boolean> {
  return refs.length > 0 && (await carryOut(model, (snapshot) => planPrune(snapshot, refs))) !== undefined;
}

/** By their ids in package.json, without `memoryLens.` */
export const ENTRY_COMMANDS = {
  prune: {
    has: (row) => row.prune,
    picker: { placeholder: 'Select the entries to prune', canPickMany: true },
    run: prune,
  },
  promote: {
    has: (row) => row.promote,
    picker: { placeholder: 'Select the entry to promote', canPickMany: false },
    run: (model, refs, first) => (refs.length > 1 ? promoteAll(model, refs) : promote(model, first)),
  },
  move: { has: hasTrait('movable'), run: move },
  rename: { has: hasTrait('topic'), run: (model, _, first) => rename(model, first) },
  changeType: { has: hasTrait('topic'), run: changeType },
  editIndexText: { has: hasTrait('topic'), run: (model, _, first) => editIndexText(model, first) },
  merge: { has: hasTrait('topic'), run: merge },
  extract: { has: hasTrait('extractable'), run: (model, _, first) => extract(model, first) },
} satisfies Record<string, EntryCommand>;

export async function runEntryCommand(model: Model, { run }: EntryCommand, refs: readonly EntryRef[]): Promise<void> {
  requireTrust();
  if (refs[0]) await run(model, refs, refs[0]);
}
