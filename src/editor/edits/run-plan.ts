import { commands, Uri, window, workspace, type TextDocument } from 'vscode';
import { Refusal, type Plan } from '../../core/plan/plan';
import { scopesOf } from '../../core/history/scopes';
import { masked } from '../../core/secrets/secrets';
import type { Snapshot } from '../../core/snapshot';
import { count, listed } from '../../core/words';
import { applyPlan } from '../../host/writing/apply';
import { siteOn, type Site } from '../../host/writing/site';
import { log } from '../log';
import { forNotice, showFailure } from '../messages';
import type { Model } from '../model';

const UNSAVED = 'A file has unsaved changes.';

export const siteOf = (model: Model): Site => ({
  ...siteOn(model.snapshot.setup.machine, (message) => void window.showWarningMessage(forNotice(message))),
  scopes: () => scopesOf(model.look(), true),
});

/** Edits made with no folder open share one history. */
export const projectOf = ({ snapshot }: Model): string => snapshot.setup.project?.root ?? '';

export function requireTrust(): void {
  if (!workspace.isTrusted) throw new Refusal("Memory can't be edited in Restricted Mode. Trust this workspace first.");
}

function unsavedIn({ setup: { machine } }: Snapshot, plan: Plan): TextDocument[] {
  const touched = (path: string): boolean => plan.changes.some((change) => machine.paths.same(change.path, path));
  return workspace.textDocuments.filter(
    ({ isDirty, uri }) =>
      isDirty && uri.scheme === 'file' && (touched(uri.fsPath) || touched(machine.disk.realPath(uri.fsPath))),
  );
}

export async function saveFirst({ setup }: Snapshot, documents: readonly TextDocument[]): Promise<boolean> {
  const names = listed(documents.map(({ uri }) => setup.machine.paths.basename(uri.fsPath)));
  const detail = 'This edit changes the file on disk, so your unsaved changes must be saved first.';
  if (!(await window.showWarningMessage(`Save ${names}?`, { modal: true, detail }, 'Save and Continue'))) return false;
  for (const document of documents) {
    if (!(await document.save())) {
      throw new Refusal(`${setup.label(document.uri.fsPath)} wasn't saved, so nothing was changed.`);
    }
  }
  return true;
}

/** Carries out a plan, asking what it needs to ask. Gives nothing if the user declines. */
export async function runPlan<P extends Plan>(
  model: Model,
  makePlan: (snapshot: Snapshot) => P,
): Promise<{ plan: P; id: string | undefined } | undefined> {
  requireTrust();
  await model.searched();
  const agreed = new Set<string>();
  const planNow = (): P => {
    const snapshot = model.look();
    const plan = makePlan(snapshot);
    return unsavedIn(snapshot, plan).length > 0 ? { ...plan, questions: [UNSAVED] } : plan;
  };
  for (;;) {
    const outcome = await applyPlan(siteOf(model), projectOf(model), planNow, (question) =>
      agreed.has(question),
    ).finally(() => model.look());
    if (outcome.kind === 'applied') {
      log.info(`Edit ${outcome.id ?? 'with no change'}: ${count(outcome.plan.changes.length, 'file')}.`);
      return outcome;
    }
    const { plan, questions } = outcome;
    if (questions.includes(UNSAVED)) {
      if (!(await saveFirst(model.snapshot, unsavedIn(model.snapshot, plan)))) return undefined;
    } else {
      const options = { modal: true, detail: masked(questions.join('\n\n')) };
      if (!(await window.showWarningMessage(forNotice(`${plan.title}?`), options, 'Continue'))) return undefined;
      for (const question of questions) agreed.add(question);
    }
  }
}

/** Says what was done, with a way back and, if there is one, a way to the result. */
export function announce(
  { plan, id }: { plan: Plan; id: string | undefined },
  result?: string,
  more: Readonly<Record<string, () => Promise<void>>> = {},
): void {
  const actions = [...Object.keys(more), ...(id ? ['Undo'] : []), ...(result ? ['Open'] : [])];
  void window
    .showInformationMessage(forNotice([plan.summary, ...plan.remarks].join(' ')), ...actions)
    .then((choice) => {
      more[choice ?? '']?.().catch(showFailure);
      if (choice === 'Undo') void commands.executeCommand('memoryLens.undo', id);
      if (choice === 'Open' && result) void window.showTextDocument(Uri.file(result));
    });
}

/** Carries out a plan and says so. `result` gives the file that the notice offers to open. */
export async function carryOut<P extends Plan>(
  model: Model,
  makePlan: (snapshot: Snapshot) => P,
  result?: (plan: P) => string,
): Promise<P | undefined> {
  const done = await runPlan(model, makePlan);
  if (done) announce(done, result?.(done.plan));
  return done?.plan;
}
