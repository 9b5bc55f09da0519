import type { EntryRef } from '../../../core/edits/entry-ref';
import { planPrune } from '../../../core/edits/prune/prune';
import type { Operation } from '../../../core/features/language/entry-at';
import type { Model } from '../../services/model';
import { asRunning } from '../../services/running';
import { hasTrait, type Drop, type Row } from '../row';
import { drop, move, promoteAll } from './move';
import { createPreviews, type Previews } from '../../../editor/features/previews/register';
import { promote } from './promote';
import { carryOut, requireTrust } from './run-plan';
import { changeType, editIndexText, extract, merge, rename } from './topics';

/** The edits that other parts of the interface start. */
export interface Edits {
  dispose(): void;
  readonly previews: Previews;
  /** The commands that work on the selected rows, by their ids. */
  readonly entryCommands: Readonly<Record<EntryCommandName, EntryCommand>>;
  /** Gives whether it was done. */
  prune(refs: readonly EntryRef[]): Promise<boolean>;
  run(name: EntryCommandName, refs: readonly EntryRef[]): Promise<unknown>;
  rename(ref: EntryRef, name: string): Promise<void>;
  drop(refs: readonly EntryRef[], onto: Drop): Promise<void>;
}

export type EntryCommandName = Operation | 'merge';

interface EntryCommand {
  /** The rows that it is for. */
  readonly has: (row: Row) => unknown;
  readonly ask: string;
  /** Whether the Command Palette asks for several. */
  readonly isForMany?: true;
  readonly run: (refs: readonly EntryRef[], first: EntryRef) => Promise<unknown>;
}

export function createEdits(model: Model): Edits {
  const previews = createPreviews();
  const prune = async (refs: readonly EntryRef[]): Promise<boolean> =>
    refs.length > 0 && (await carryOut(model, (snapshot) => planPrune(snapshot, refs))) !== undefined;

  const isTopic = hasTrait('topic');
  const entryCommands: Edits['entryCommands'] = {
    prune: { has: (row) => row.prune, ask: 'the entries to prune', isForMany: true, run: prune },
    promote: {
      has: (row) => row.promote,
      ask: 'the entry to promote',
      run: (refs, ref) => (refs.length > 1 ? promoteAll(model, refs) : promote(model, previews, ref)),
    },
    move: { has: hasTrait('movable'), ask: 'the entries to move', isForMany: true, run: (refs) => move(model, refs) },
    rename: { has: isTopic, ask: 'the topic to rename', run: (_, ref) => rename(model, ref) },
    changeType: { has: isTopic, ask: 'the topics to change', isForMany: true, run: (refs) => changeType(model, refs) },
    editIndexText: { has: isTopic, ask: 'the topic to change', run: (_, ref) => editIndexText(model, ref) },
    merge: { has: isTopic, ask: 'the topics to merge', isForMany: true, run: (refs) => merge(model, refs) },
    extract: { has: hasTrait('extractable'), ask: 'the note to extract', run: (_, ref) => extract(model, ref) },
  };

  async function run(name: EntryCommandName, refs: readonly EntryRef[]): Promise<unknown> {
    requireTrust();
    return refs[0] && entryCommands[name].run(refs, refs[0]);
  }

  return {
    previews,
    entryCommands,
    prune,
    run,
    rename: (ref, name) => rename(model, ref, name),
    drop: (refs, onto) => asRunning(() => drop(model, refs, onto)),
    dispose: () => previews.dispose(),
  };
}
