import { Disposable, workspace } from 'vscode';
import type { EntryRef } from '../../core/edits/entry-ref';
import type { NewMemory } from '../../core/edits/new-memory';
import { planPrune } from '../../core/edits/prune/prune';
import type { Operation } from '../../core/language/entry-at';
import { recoverInterrupted } from '../../host/writing/recover';
import { pickRow, pickRows } from '../memory-view/pick-row';
import { command, showFailure } from '../messages';
import type { Model } from '../model';
import { asRunning } from '../running';
import { hasTrait, type Drop, type Row } from '../tree/row';
import { rowCommand } from '../tree/tree';
import { create, createRule, pickAndCreate } from './create';
import { registerFollowMoves } from './follow-moves';
import { drop, move, promoteAll } from './move';
import { newMemory } from './new-memory';
import { createPreviews, type Previews } from './previews';
import { promote } from './promote';
import { carryOut, requireTrust, siteOf } from './run-plan';
import { registerSettingsEdits } from './settings';
import { changeType, editIndexText, extract, merge, rename } from './topics';
import { redo, undo } from './undo';

/** The edits that other parts of the interface start. */
export interface Edits {
  dispose(): void;
  readonly previews: Previews;
  /** Gives whether it was done. */
  prune(refs: readonly EntryRef[]): Promise<boolean>;
  run(operation: Operation, refs: readonly EntryRef[]): Promise<unknown>;
  rename(ref: EntryRef, name: string): Promise<void>;
  drop(refs: readonly EntryRef[], onto: Drop): Promise<void>;
}

interface EntryCommand {
  /** The rows that it is for. */
  readonly has: (row: Row) => unknown;
  readonly ask: string;
  /** Whether the Command Palette asks for several. */
  readonly isForMany?: true;
  readonly run: (refs: readonly EntryRef[], first: EntryRef) => Promise<unknown>;
}

export function registerEdits(model: Model): Edits {
  const previews = createPreviews();
  const prune = async (refs: readonly EntryRef[]): Promise<boolean> =>
    refs.length > 0 && (await carryOut(model, (snapshot) => planPrune(snapshot, refs))) !== undefined;

  const isTopic = hasTrait('topic');
  const onEntries: Readonly<Record<Operation | 'merge', EntryCommand>> = {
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

  async function run(name: keyof typeof onEntries, refs: readonly EntryRef[]): Promise<unknown> {
    requireTrust();
    return refs[0] && onEntries[name].run(refs, refs[0]);
  }

  const entryCommand = (name: keyof typeof onEntries): Disposable =>
    rowCommand(name, async (rows) => {
      const { has, ask, isForMany } = onEntries[name];
      const pick = async () =>
        isForMany ? pickRows(model, has, `Select ${ask}`) : [await pickRow(model, has, `Select ${ask}`)];
      const chosen = rows.length > 0 ? rows : await pick();
      await run(
        name,
        chosen.flatMap((row) => (row && has(row) ? (row.prune ?? []) : [])),
      );
    });

  if (workspace.isTrusted) recoverInterrupted(siteOf(model)).catch(showFailure);
  const subscriptions = Disposable.from(
    previews,
    ...(Object.keys(onEntries) as (keyof typeof onEntries)[]).map(entryCommand),
    rowCommand('newMemory', ([row]) =>
      newMemory(model, row?.drop?.kind === 'store' ? { storeDir: row.drop.storeDir, section: row.prune } : {}),
    ),
    command('newLinkedMemory', (given: Partial<NewMemory>) => newMemory(model, given)),
    command('create', () => pickAndCreate(model)),
    rowCommand('createInLayer', ([row]) => row?.create && create(model, { kind: row.create })),
    rowCommand('newRule', ([row]) => createRule(model, row?.key === 'global')),
    registerSettingsEdits(model),
    registerFollowMoves(model),
    command('redo', (id?: unknown) => redo(model, typeof id === 'string' ? id : undefined)),
    command('undo', (id?: unknown) => undo(model, previews, typeof id === 'string' ? id : undefined)),
  );
  return {
    previews,
    prune,
    run,
    rename: (ref, name) => rename(model, ref, name),
    drop: (refs, onto) => asRunning(() => drop(model, refs, onto)),
    dispose: () => void subscriptions.dispose(),
  };
}
