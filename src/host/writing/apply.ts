import { setTimeout } from 'node:timers/promises';
import { contentAt, Refusal, sameContent, type Change, type Plan } from '../../core/plan/plan';
import { planUndo, type Applied } from '../../core/plan/undo';
import { shortPath } from '../../core/paths';
import { byScope, claimVersions, takeVersions } from './history';
import {
  begin,
  commit,
  discard,
  isPending,
  pendingRecord,
  undoable,
  withContents,
  type JournalRecord,
} from './journal';
import { carryOut, MovedOn, rescue, scratchFor, settle, stage, type Write } from './replace-file';
import { bestEffort, inTurns, type Site } from './site';
import { withLock } from './state-folder';

const MAX_PLANS = 8;

/** Long enough for a writer that read a file before our change to have replaced it. */
const SETTLE_MS = 40;

export type Outcome<P extends Plan> =
  | { readonly kind: 'applied'; readonly plan: P; readonly id: string | undefined }
  | { readonly kind: 'asks'; readonly plan: P; readonly questions: readonly string[] };

const writesFor = ({ token }: JournalRecord, changes: readonly Change[]): Write[] =>
  changes.map((change, at) => ({ change, ...scratchFor(change.path, token, at) }));

function removeScratch({ fs }: Site, { token, changes }: JournalRecord): void {
  for (const file of changes.flatMap(({ path }, at) => Object.values(scratchFor(path, token, at)))) {
    bestEffort(() => fs.rmSync(file, { force: true }));
  }
}

/** Only empty folders go. */
function removeFolders({ fs }: Site, folders: readonly string[] = []): void {
  for (const folder of folders.toReversed()) bestEffort(() => fs.rmdirSync(folder));
}

function finish(site: Site, record: JournalRecord, whole: boolean): void {
  removeScratch(site, record);
  if (record.undoes && whole) removeFolders(site, undoable(site.machine, record.project, record.undoes)?.folders);
  commit(site, record, whole);
}

/** Takes back the changes that were made. If that fails too, the plan is filed so that undo can do it later. */
function rollBack(site: Site, record: JournalRecord, applied: Applied, made: ReadonlySet<string>): boolean {
  try {
    removeScratch(site, record);
    const changes = applied.changes.filter(({ path }) => made.has(path));
    for (const change of planUndo(site.machine, { ...applied, changes }, true).changes) {
      const at = record.changes.findIndex(({ path }) => path === change.path);
      carryOut(site, { change, ...scratchFor(change.path, record.token, at) });
    }
  } catch {
    finish(site, record, false);
    return false;
  }
  removeScratch(site, record);
  removeFolders(site, record.folders);
  discard(site);
  return true;
}

const halfDone = ({ title }: JournalRecord): string =>
  `${title} is only partly done. No text is lost, and Undo takes it back.`;

/** Deals with a plan whose process died. It touches only files that hold what the journal says they would. */
function recover(site: Site): void {
  const { machine } = site;
  const record = pendingRecord(machine);
  if (!record) return;
  const applied = withContents(machine, record);
  const writes = writesFor(record, applied.changes);
  for (const { change, aside } of writes) {
    const displaced = contentAt(machine, aside);
    if (!sameContent(displaced, change.before) && !sameContent(displaced, change.after)) {
      rescue(site, change.path, displaced);
    }
  }
  const holding = (side: 'before' | 'after'): Change[] =>
    applied.changes.filter((change) => sameContent(contentAt(machine, change.path), change[side]));
  const [made, waiting] = [holding('after'), holding('before')];

  if (made.length === writes.length) {
    finish(site, record, true);
    site.notify(`${record.title} was interrupted, and is now finished.`);
  } else if (made.length + waiting.length < writes.length) {
    finish(site, record, false);
    site.notify(`An edit was interrupted, and its files have changed since. ${halfDone(record)}`);
  } else if (rollBack(site, record, applied, new Set(made.map(({ path }) => path)))) {
    site.notify(`${record.title} was interrupted, and has been taken back.`);
  } else site.notify(`An edit was interrupted. ${halfDone(record)}`);
}

async function write(site: Site, project: string, plan: Plan): Promise<string> {
  const moved = plan.changes.find(({ path, before }) => !sameContent(contentAt(site.machine, path), before));
  if (moved) throw new MovedOn(site, moved.path);

  // History tells what others did to these files from what we do now. An edit never fails for its sake.
  const own = plan.changes.filter(({ role }) => role !== 'archive');
  bestEffort(() => {
    for (const { scope, paths } of byScope(
      site,
      site.scopes?.() ?? [],
      own.map(({ path }) => path),
    )) {
      takeVersions(site, scope, { only: paths });
    }
  });

  const added: string[] = [];
  /** A plan that changed nothing leaves no copies, which nothing would name and which may have filled the disk. */
  const giveUp = (error: unknown): never => {
    for (const path of added) bestEffort(() => site.fs.rmSync(path, { force: true }));
    throw error;
  };
  const record = await begin(site, project, plan, added).catch(giveUp);
  const writes = writesFor(record, plan.changes);
  const made = new Set<string>();
  try {
    // With everything staged first, a full disk or a read-only folder stops the plan before it changes anything.
    await inTurns(writes, (one) => stage(site, one, one.change.after));
    await inTurns(writes, (one) => {
      carryOut(site, one);
      made.add(one.change.path);
    });
  } catch (error) {
    // A file whose replacement failed halfway counts as changed, unless another writer's version won.
    if (!(error instanceof MovedOn)) for (const { last, change } of writes) if (last) made.add(change.path);
    if (rollBack(site, record, withContents(site.machine, record), made)) {
      if (writes.some(({ last }) => last)) throw error;
      giveUp(error);
    }
    throw new Refusal(`${error instanceof Error ? error.message : ''} ${halfDone(record)}`, { cause: error });
  }
  await setTimeout(SETTLE_MS);
  for (const one of writes) settle(site, one);
  finish(site, record, true);
  removeFolders(site, plan.vacates);
  bestEffort(() =>
    claimVersions(site, site.scopes?.() ?? [], 'lens', new Map(own.map(({ path, after }) => [path, after]))),
  );
  return record.id;
}

/**
 * Makes a plan and carries it out, unless it has questions that are not `agreed`.
 * `makePlan` must read the disk afresh: it runs under the lock, and again whenever a file moves on.
 */
export function applyPlan<P extends Plan>(
  site: Site,
  project: string,
  makePlan: () => P,
  agreed: (question: string) => boolean,
): Promise<Outcome<P>> {
  return withLock(site, async () => {
    recover(site);
    for (let attempt = 1; ; attempt++) {
      const plan = makePlan();
      const questions = plan.questions.filter((question) => !agreed(question));
      if (questions.length > 0) return { kind: 'asks', plan, questions };
      try {
        const idle = plan.changes.length === 0 && !plan.undoes;
        return { kind: 'applied', plan, id: idle ? undefined : await write(site, project, plan) };
      } catch (error) {
        if (!(error instanceof MovedOn) || attempt === MAX_PLANS) throw error;
        site.machine.cache.clear();
      }
    }
  });
}

/** For the extension's start. Takes no lock and writes nothing unless a plan is pending. */
export async function recoverInterrupted(site: Site): Promise<void> {
  if (isPending(site.machine)) await withLock(site, () => recover(site));
}

/** The plan that takes back the edit `id`, or else the project's latest. */
export function planJournalUndo(
  { machine }: Site,
  project: string,
  options: { id?: string | undefined; skipConflicts?: boolean | undefined },
): Plan {
  const record = undoable(machine, project, options.id);
  if (record) return planUndo(machine, withContents(machine, record), options.skipConflicts);
  const where = project ? ` in ${shortPath(machine, project)}` : '';
  throw new Refusal(
    options.id
      ? 'That edit has been undone already, or its text was deleted for good.'
      : `There is nothing to undo${where}.`,
  );
}
