// `move` and `fit`, which change where entries stand.
import { formatList } from '../core/base/words';
import { findEntry, parseEntryRef, type EntryRef } from '../core/edits/entry-ref';
import { planFitToBudget } from '../core/edits/fit/fit';
import { planMoveEntries } from '../core/edits/move/move';
import { planMoveInstructions, planMoveToSkill } from '../core/edits/move/move-instruction';
import { FIT_STEPS } from '../core/loading/limits';
import { autoMemoryOf, currentProjectStores, type Snapshot } from '../core/model/snapshot';
import { Refusal, type Plan } from '../core/plan/plan';
import { edit, planner, type EditOptions } from './edit';
import type { MoveTarget } from './targets';

interface MoveOptions extends EditOptions {
  readonly to: MoveTarget;
  readonly section?: string;
  readonly paths?: string[];
  readonly description?: string;
}

/** The folder of a subagent's store, or without a name that of auto memory. */
function storeDirOf(snapshot: Snapshot, subagent: string | undefined): string {
  const stores = currentProjectStores(snapshot);
  const found = subagent === undefined ? autoMemoryOf(snapshot) : stores.find((one) => one.subagent?.name === subagent);
  if (found) return found.dir;
  if (subagent === undefined) throw new Refusal('This folder has no auto memory.');
  const names = stores.flatMap((one) => one.subagent?.name ?? []);
  const known = names.length > 0 ? ` Those with one are ${formatList(names, 10)}.` : '';
  throw new Refusal(`No subagent named ${subagent} has a store here.${known}`);
}

/** The folder of the committed store that is nearest to the start folder. */
function committedStoreDirOf({ stores }: Snapshot): string {
  const found = stores.findLast(({ kind }) => kind === 'committed');
  if (!found) throw new Refusal('This project has no .claude/memory, or that is its auto memory.');
  return found.dir;
}

function planMove(snapshot: Snapshot, ref: EntryRef, { to, section, paths, description = '' }: MoveOptions): Plan {
  const entry = findEntry(snapshot, ref);
  if (to.kind === 'index' || to.kind === 'store' || to.kind === 'committed') {
    if (entry.kind === 'instruction') {
      throw new Refusal('An instruction moves to project, agents, local, global, rule:NAME or skill:NAME.');
    }
    if (to.kind === 'index') return planMoveEntries(snapshot, [ref], entry.store.dir, to.place);
    const dir = to.kind === 'store' ? storeDirOf(snapshot, to.subagent) : committedStoreDirOf(snapshot);
    return planMoveEntries(snapshot, [ref], dir);
  }
  if (entry.kind !== 'instruction') {
    throw new Refusal(
      'A memory moves to top, end, auto, committed or agent:NAME. To make it an instruction, use promote.',
    );
  }
  if (to.kind === 'skill') return planMoveToSkill(snapshot, [ref], { name: to.name, description });
  const wanted = section === undefined ? undefined : { title: section };
  return planMoveInstructions(snapshot, [ref], to.kind === 'rule' ? { ...to, paths } : to, wanted);
}

export const move = (text: string, options: MoveOptions): Promise<void> =>
  edit(options, (context) =>
    planner(
      context,
      options,
      (snapshot) => parseEntryRef(snapshot, text),
      (snapshot, ref) => planMove(snapshot, ref, options),
    ),
  );

export const fit = (options: EditOptions & { agent?: string; archive?: boolean }): Promise<void> =>
  edit(options, (context) =>
    planner(
      context,
      options,
      (snapshot) => storeDirOf(snapshot, options.agent),
      (snapshot, dir) => planFitToBudget(snapshot, dir, options.archive ? FIT_STEPS : undefined),
    ),
  );
