import { setImmediate, setTimeout } from 'node:timers/promises';
import { shortPath } from '../../core/base/paths';
import type { Snapshot } from '../../core/model/snapshot';
import { Refusal, sameContent, type Plan } from '../../core/plan/plan';
import type { Question } from '../../core/plan/questions';
import { planUndo } from '../../core/plan/undo';
import { withLock } from '../state/state-folder';
import { bestEffort, inTurns, type WriteContext } from '../state/write-context';
import { byScope, claimVersions, takeVersions } from './history';
import { begin, discard, isStillPending, undoable, withContents } from './journal';
import { abandon, finish, halfDone, recover, removeFolders, rollBack, writesFor } from './recover';
import { remindIfRedaction } from './redactions';
import { carryOut, ConcurrentWriteError, read, settle, stage, type Write } from './replace-file';
import { requireSteadyIndexes } from './steady-indexes';

const MAX_PLANS = 8;

/** Long enough for a writer that read a file before our change to have replaced it. */
const SETTLE_MS = 40;
const MAX_SETTLES = 10;

const TOO_LATE =
  'That redaction can no longer be undone, since the secret has been deleted for good. The next Undo takes back the edit before it.';

export type Outcome<P extends Plan> =
  | { readonly kind: 'applied'; readonly plan: P; readonly id: string | undefined }
  | { readonly kind: 'asks'; readonly plan: P; readonly questions: readonly Question[] };

/** Looks at the files until all changes have held for a moment. A change that another writer has overruled leaves `made`. */
async function settleAll(context: WriteContext, writes: readonly Write[], made: Set<string>, requireTurn: () => void) {
  let unsettled = writes;
  for (let round = 1; unsettled[0]; round++) {
    if (round > MAX_SETTLES) throw new ConcurrentWriteError(context, unsettled[0].change.path);
    await setTimeout(SETTLE_MS);
    requireTurn();
    unsettled = unsettled.filter((one) => {
      const outcome = settle(context, one);
      if (outcome !== 'lost') return outcome === 'redone';
      made.delete(one.change.path);
      throw new ConcurrentWriteError(context, one.change.path);
    });
  }
}

async function write(context: WriteContext, project: string, plan: Plan): Promise<string> {
  const moved = plan.changes.find(({ path, before }) => !sameContent(read(context, path), before));
  if (moved) throw new ConcurrentWriteError(context, moved.path);

  // History tells what others did to these files from what we do now. An edit never fails for its sake.
  const own = plan.changes.filter(({ role }) => role !== 'archive');
  bestEffort(() => {
    for (const { scope, paths } of byScope(
      context,
      context.scopes?.() ?? [],
      own.map(({ path }) => path),
    )) {
      takeVersions(context, scope, { only: paths });
    }
  });

  const added: string[] = [];
  /** A plan that changed nothing leaves no copies, which nothing would name and which may have filled the disk. */
  const giveUp = (error: unknown): never => {
    for (const path of added) bestEffort(() => context.fs.rmSync(path, { force: true }));
    throw error;
  };
  const record = await begin(context, project, plan, added).catch(giveUp);
  const writes = writesFor(record, plan.changes);
  const made = new Set<string>();
  const requireTurn = (): void => {
    if (!isStillPending(context.machine, record)) throw new Refusal('Another Memory Lens has taken over.');
  };
  try {
    remindIfRedaction(context, record, plan.changes);
    // With everything staged first, a full disk or a read-only folder stops the plan before it changes anything.
    await inTurns(writes, (one) => stage(context, one, one.change.after));
    await inTurns(writes, (one) => {
      requireTurn();
      carryOut(context, one);
      made.add(one.change.path);
    });
    await settleAll(context, writes, made, requireTurn);
    requireTurn();
  } catch (error) {
    // A file whose replacement failed halfway counts as changed, unless another writer's version won.
    if (!(error instanceof ConcurrentWriteError)) {
      for (const { last, change } of writes) if (last) made.add(change.path);
    }
    if (!isStillPending(context.machine, record)) throw abandon(context, record, made);
    if (rollBack(context, record, made)) {
      discard(context);
      if (writes.some(({ last }) => last)) throw error;
      giveUp(error);
    }
    finish(context, record, false);
    throw new Refusal(`${error instanceof Error ? error.message : ''} ${halfDone(record)}`, { cause: error });
  }
  finish(context, record, true);
  removeFolders(context, plan.vacates);
  bestEffort(() =>
    claimVersions(context, context.scopes?.() ?? [], 'lens', new Map(own.map(({ path, after }) => [path, after]))),
  );
  return record.id;
}

/**
 * Makes a plan and carries it out, unless it has questions that are not `agreed`.
 * `makePlan` must read the disk afresh: it runs under the lock, and again whenever a file moves on.
 */
export function applyPlan<P extends Plan>(
  context: WriteContext,
  project: string,
  makePlan: () => P,
  agreed: (question: Question) => boolean,
): Promise<Outcome<P>> {
  return withLock(context, async () => {
    recover(context);
    const indexes = new Map<string, string>();
    for (let attempt = 1; ; attempt++) {
      const began = Date.now();
      const plan = makePlan();
      const questions = plan.questions.filter((question) => !agreed(question));
      if (questions.length > 0) return { kind: 'asks', plan, questions };
      try {
        requireSteadyIndexes(context, plan, began, indexes);
        const idle = plan.changes.length === 0 && !plan.undoes;
        return { kind: 'applied', plan, id: idle ? undefined : await write(context, project, plan) };
      } catch (error) {
        if (!(error instanceof ConcurrentWriteError) || attempt === MAX_PLANS) throw error;
        context.machine.cache.clear();
        await setImmediate();
      }
    }
  });
}

/** The plan that takes back the edit `id`, or else the project's latest. */
export function planJournalUndo(
  snapshot: Snapshot,
  project: string,
  options: { id?: string | undefined; skipConflicts?: boolean | undefined },
): Plan {
  const { machine } = snapshot.setup;
  const record = undoable(machine, project, options.id);
  if (record) {
    const plan = planUndo(snapshot, withContents(machine, record), options.skipConflicts);
    return record.isPermanent ? { ...plan, summary: TOO_LATE } : plan;
  }
  const where = project ? ` in ${shortPath(machine, project)}` : '';
  throw new Refusal(
    options.id
      ? 'That edit has been undone already, or its text was deleted for good.'
      : `There is nothing to undo${where}.`,
  );
}
