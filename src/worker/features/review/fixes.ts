import { commands, Disposable, env, Range, Uri, ViewColumn, window } from 'vscode';
import { isEdit, type Finding, type Fix } from '../../../core/checks/shared/finding';
import { planEdit } from '../../../core/checks/shared/plan-fix';
import { tracesOfSecrets } from '../../../core/features/archive/traces';
import { planKeepFindings } from '../../../core/features/history/keep';
import { Refusal } from '../../../core/plan/plan';
import { command, forNotice, forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import { deleteForGood } from '../../ui/edits/delete-for-good';
import { runKeep } from '../../ui/edits/keep';
import { announce, runPlan } from '../../ui/edits/run-plan';
import { onDidUndoOrRedo } from '../../ui/edits/undo';
import { rowCommand } from '../../../editor/features/views/tree';

const ICONS = { open: 'edit', compare: 'diff', budget: 'dashboard', fit: 'fold', copy: 'copy' };

const iconOf = ({ action }: Fix): string =>
  isEdit(action) ? (action.kind === 'prune' ? 'trash' : 'wrench') : ICONS[action.kind];

export function registerFixes(model: Model, reviews: Reviews): Disposable {
  async function apply({ rule, path, line, column, endColumn }: Finding, { title, action }: Fix): Promise<void> {
    const selection = new Range(line, column, line, endColumn);
    if (isEdit(action)) {
      const done = await runPlan(model, (snapshot) => planEdit(snapshot, title, action));
      const [redacted] = rule === 'secret' && action.kind === 'replace' ? action.replacements : [];
      const purge =
        redacted &&
        (() =>
          deleteForGood(
            model,
            'the redacted secret',
            tracesOfSecrets([redacted.lines.slice(redacted.from, redacted.to)]),
          ));
      if (done) announce(done, undefined, purge && { 'Delete for Good…': purge });
      await reviews.refresh();
    } else if (action.kind === 'open') await window.showTextDocument(Uri.file(path), { selection });
    else if (action.kind === 'compare') {
      const { other } = action;
      await window.showTextDocument(Uri.file(path), { selection, viewColumn: ViewColumn.One });
      await window.showTextDocument(Uri.file(other.path), {
        selection: new Range(other.line, 0, other.line, 10_000),
        viewColumn: ViewColumn.Two,
      });
    } else if (action.kind === 'budget' || action.kind === 'fit') {
      await commands.executeCommand(
        action.kind === 'fit' ? 'memoryLens.fitToBudget' : 'memoryLens.openBudget',
        action.storeDir,
      );
    } else {
      await env.clipboard.writeText(action.text);
      void window.showInformationMessage(
        forNotice(`Copied "${action.text}". Run it in the folder that Claude starts in.`),
      );
    }
  }

  async function choose(finding: Finding): Promise<Fix | undefined> {
    const items = finding.fixes.map((fix) => ({
      fix,
      label: `$(${iconOf(fix)}) ${forPicker(fix.title)}`,
      detail: fix.removes && forPicker(`Archives ${fix.removes.text}`),
    }));
    return (await window.showQuickPick(items, { title: forPicker(finding.message), placeHolder: 'Select a fix' }))?.fix;
  }

  async function keep(findings: readonly Finding[], isKept: boolean): Promise<void> {
    await runKeep(model, (snapshot) => planKeepFindings(snapshot, findings, isKept));
    return reviews.refresh();
  }

  /** A row's own button acts on that row alone, since the fixes of several differ. */
  const onFinding = (
    name: string,
    pick: (finding: Finding) => Promise<Fix | undefined> | Fix | undefined,
  ): Disposable =>
    rowCommand(name, async ([row]) => {
      const fix = row?.finding && (await pick(row.finding));
      if (row?.finding && fix) await apply(row.finding, fix);
    });

  return Disposable.from(
    onDidUndoOrRedo(() => reviews.refresh()),
    onFinding('applyFix', ({ fixes }) => fixes[0]),
    onFinding('pruneFinding', ({ fixes }) => fixes[0]),
    onFinding('chooseFix', choose),
    rowCommand('keep', (rows) =>
      keep(
        rows.flatMap(({ finding }) => finding ?? []),
        true,
      ),
    ),
    rowCommand('stopKeeping', (rows) =>
      keep(
        rows.flatMap(({ finding }) => finding ?? []),
        false,
      ),
    ),
    // For quick fixes, which name a finding by its id and a fix by its place.
    command('runFix', (id: unknown, which: unknown) => {
      const finding = reviews.findings.find((one) => one.id === id);
      if (!finding) throw new Refusal('That finding is gone, so nothing was done.');
      const fix = finding.fixes[Number(which)];
      return fix ? apply(finding, fix) : keep([finding], true);
    }),
  );
}
