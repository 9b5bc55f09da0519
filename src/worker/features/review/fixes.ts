import type { Decision } from '../../../core/checks/findings/decisions';
import type { Finding } from '../../../core/checks/findings/finding';
import { firstFixesOf, planFixes } from '../../../core/checks/findings/plan-fixes';
import { planKeepForTeam } from '../../../core/checks/findings/plan-silence';
import { isEdit, type Fix } from '../../../core/checks/shared/report';
import { permanentDeletionOfSecrets } from '../../../core/features/archive/permanent-deletion';
import { planKeepFindings, planKeepUnpromoted, planStillTrue } from '../../../core/features/history/keep';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal, type Plan } from '../../../core/plan/plan';
import type { Checker } from '../../services/checker';
import { editor } from '../../services/editor';
import { maskForPicker, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addCommand, addRowCommand, runCommand } from '../../ui/commands';
import { deleteForGood } from '../../ui/edits/delete-for-good';
import { applyKeepPlan } from '../../ui/edits/keep';
import { notifyEditDone, runPlan, runPlanAndNotify } from '../../ui/edits/run-plan';
import { onDidUndoOrRedo } from '../../ui/edits/undo';
import { useCommittedStore } from '../../ui/edits/use-committed-store';
import { pickOne } from '../../ui/pickers';
import type { TreeRow } from '../../ui/row';
import { closeWaitingDiff } from './waiting-files';

const ICONS = { open: 'edit', compare: 'diff', budget: 'dashboard', fit: 'fold', sync: 'sync', copy: 'copy' };

function iconOf({ action }: Fix): string {
  if (!isEdit(action)) return ICONS[action.kind];
  return action.kind === 'prune' ? 'trash' : 'wrench';
}

const findingsOf = (rows: readonly TreeRow[]): Finding[] =>
  rows.flatMap(({ finding, decision }) => decision?.findings ?? finding ?? []);

/** The commands that apply a finding's fix, or keep the finding. */
export function registerFixes(model: SnapshotModel, checker: Checker): void {
  async function apply({ check, path, line, column, endColumn }: Finding, { title, action }: Fix): Promise<void> {
    const selection = { line, column, endColumn };
    if (action.kind === 'use-committed-store' && !action.shares) {
      await useCommittedStore(model, action.storeDir);
      await checker.refresh();
    } else if (isEdit(action)) {
      const done = await runPlan(model, (snapshot) => planFixes(snapshot, title, [{ title, action }]));
      const redactions = check === 'secret' && action.kind === 'replace' ? action.replacements : [];
      const [redacted] = redactions;
      const sources = redactions.map((one) => one.path);
      const secret = redacted?.lines.slice(redacted.from, redacted.to);
      const purge = (text: string) => () =>
        deleteForGood(model, 'the redacted secret', permanentDeletionOfSecrets([text], sources));
      if (done) notifyEditDone(done, undefined, secret === undefined ? {} : { 'Delete for Good…': purge(secret) });
      if (done && action.kind === 'decide-file') await closeWaitingDiff();
      await checker.refresh();
    } else if (action.kind === 'sync') {
      await runCommand('syncNow');
      await checker.refresh();
    } else if (action.kind === 'open') {
      await editor.openText(path, { selection });
    } else if (action.kind === 'compare') {
      const { other } = action;
      await editor.openText(path, { selection, group: 'first' });
      await editor.openText(other.path, {
        selection: { line: other.line, column: 0, endColumn: 10_000 },
        group: 'second',
      });
    } else if (action.kind === 'budget' || action.kind === 'fit') {
      await runCommand(action.kind === 'fit' ? 'fitToBudget' : 'openBudget', action.storeDir);
    } else {
      await editor.copy(action.text);
      void showInfo(`Copied "${action.text}". Run it in the folder that Claude starts in.`);
    }
  }

  async function choose(finding: Finding): Promise<Fix | undefined> {
    const items = finding.fixes.map((fix) => ({
      fix,
      label: `$(${iconOf(fix)}) ${maskForPicker(fix.title)}`,
      detail: fix.removes && maskForPicker(`Archives ${fix.removes.text}`),
    }));
    return (await pickOne({ title: maskForPicker(finding.message), placeholder: 'Select a fix', items }))?.fix;
  }

  async function applyToAll({ findings, cause }: Decision): Promise<void> {
    const title = cause?.fixTitle;
    if (title === undefined) return;
    await runPlanAndNotify(model, (snapshot) => planFixes(snapshot, title, firstFixesOf(findings)));
    await checker.refresh();
  }

  async function hide(makePlan: (snapshot: Snapshot) => Plan): Promise<void> {
    await applyKeepPlan(model, makePlan);
    return checker.refresh();
  }

  const keep = (findings: readonly Finding[], isKept: boolean): Promise<void> =>
    hide((snapshot) => planKeepFindings(snapshot, findings, isKept));

  /** The findings among the rows are kept, or else the suggestions to promote. */
  function keepRows(rows: readonly TreeRow[]): Promise<void> {
    if (!rows[0]?.promotable) return keep(findingsOf(rows), true);
    const topics = rows.flatMap(({ promotable }) => promotable ?? []);
    return hide((snapshot) => planKeepUnpromoted(snapshot, topics));
  }

  async function keepForTeam(findings: readonly Finding[]): Promise<void> {
    await runPlanAndNotify(model, (snapshot) => planKeepForTeam(snapshot, findings));
    await checker.refresh();
  }

  /** A row's own button acts on that row alone, since the fixes of several differ. */
  async function applyFirstFix([row]: readonly TreeRow[]): Promise<void> {
    const fix = row?.finding?.fixes[0];
    if (row?.decision) await applyToAll(row.decision);
    else if (row?.finding && fix) await apply(row.finding, fix);
  }

  onDidUndoOrRedo(() => checker.refresh());
  addRowCommand('applyFix', applyFirstFix);
  addRowCommand('pruneFinding', applyFirstFix);
  addRowCommand('chooseFix', async ([row]) => {
    const fix = row?.finding && (await choose(row.finding));
    if (row?.finding && fix) await apply(row.finding, fix);
  });
  addRowCommand('keep', keepRows);
  addRowCommand('keepForTeam', (rows) => keepForTeam(findingsOf(rows)));
  addRowCommand('stopKeeping', (rows) => keep(findingsOf(rows), false));
  addRowCommand('stillTrue', (rows) => {
    const topics = rows.flatMap(({ doubtful }) => doubtful ?? []);
    return hide((snapshot) => planStillTrue(snapshot, topics));
  });
  // For quick fixes, which name a finding by its id and a fix by its place. Keep has none.
  addCommand('runFix', (id: unknown, which: unknown) => {
    const finding = checker.findings.find((one) => one.id === id);
    if (!finding) throw new Refusal('That finding is gone, so nothing was done.');
    if (which === 'team') return keepForTeam([finding]);
    const fix = finding.fixes[Number(which)];
    return fix ? apply(finding, fix) : keep([finding], true);
  });
}
