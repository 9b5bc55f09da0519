import { count, formatList, formatNumber, joinWithDots } from '../../../core/base/words';
import { CHECK_NAMES, checkNamed } from '../../../core/checks/checks';
import type { Finding } from '../../../core/checks/findings/finding';
import { describeSkippedChecks } from '../../../core/checks/findings/skipped';
import { CHECK_GROUPS } from '../../../core/checks/shared/check';
import { isEdit, type Fix } from '../../../core/checks/shared/report';
import type { UnseenFileChange } from '../../../core/features/history/changes';
import type { Setup } from '../../../core/loading/setup';
import type { Checker, CheckerState } from '../../services/checker';
import { editor } from '../../services/editor';
import type { LatestResult } from '../../services/latest-result';
import type { SnapshotModel } from '../../services/model';
import { enabledChecks } from '../../services/settings';
import { addCommand } from '../../ui/commands';
import { menuTraitsOf, type TreeRow } from '../../ui/row';
import { changeRows } from '../../ui/rows/change-rows';
import { createView } from '../../ui/views';

/** Changing a title bar's buttons closes the open menu of any view, so only a run that goes on gets Cancel Checks. */
const CANCEL_AFTER_MS = 2000;

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

/** The words that give a finding's row its buttons. A first fix that edits has a button of its own. */
function buttonsFor(fixes: readonly Fix[]): string[] {
  const action = fixes[0]?.action;
  const isDirect = action !== undefined && (isEdit(action) || action.kind === 'fit');
  return menuTraitsOf({
    prunesFinding: action?.kind === 'prune',
    fixesFinding: isDirect && action.kind !== 'prune',
    hasFixes: !isDirect || fixes.length > 1,
    keepable: true,
  });
}

function findingRow({ machine, label }: Setup, finding: Finding): TreeRow {
  const { id, check, severity, path, line, subject, message, text, fixes, isKept } = finding;
  const [first] = fixes;
  const { group, word } = checkNamed(check);
  const name = machine.paths.basename(path);
  const evidence = message.startsWith(`${subject} `) ? message.slice(subject.length + 1) : message;
  const tone = severity === 'hint' ? undefined : severity;
  return {
    key: id,
    label: subject,
    description: joinWithDots(
      group !== 'stale' && !subject.includes(word) && word,
      evidence,
      !subject.endsWith(name) && name,
    ),
    icon: isKept ? 'check' : ICONS[severity],
    tone: isKept ? 'quiet' : tone,
    place: { path, line },
    finding,
    traits: isKept ? ['kept'] : buttonsFor(fixes),
    hover: () => ({
      title: message,
      facts: [
        joinWithDots(`${label(path)}, line ${line + 1}`, check),
        first && `Fix: ${first.title}${first.removes ? `. It archives ${first.removes.text}` : ''}`,
      ],
      text: text && `    ${text.slice(0, 400)}`,
    }),
  };
}

function rowsOf(setup: Setup, findings: readonly Finding[]): TreeRow[] {
  const group = (key: string, label: string, own: readonly Finding[], expanded: boolean): TreeRow[] =>
    own.length > 0
      ? [
          {
            key,
            label,
            expanded,
            description: formatNumber(own.length),
            children: () => own.map((one) => findingRow(setup, one)),
          },
        ]
      : [];
  const open = findings.filter(({ isKept }) => !isKept);
  return [
    ...Object.entries(CHECK_GROUPS).flatMap(([task, label]) =>
      group(
        task,
        label,
        open.filter(({ check }) => checkNamed(check).group === task),
        true,
      ),
    ),
    ...group(
      'kept',
      'Kept',
      findings.filter(({ isKept }) => isKept),
      false,
    ),
  ];
}

/** What the list doesn't cover. It never says more than that the checks which ran found nothing. */
export function describeWhatWasNotChecked({
  result,
  isPartial,
  isCancelled,
  failure,
  provenance,
}: CheckerState): string[] {
  const off = CHECK_NAMES.length - enabledChecks().length;
  return [
    failure !== undefined && `The checks failed: ${failure}.`,
    isCancelled && 'Cancelled, so stale paths, scripts and symbols are not checked. Select Check Again to go on.',
    ...(result?.skipped.map(describeSkippedChecks) ?? []),
    off > 0 && `${count(off, 'check is', 'checks are')} turned off.`,
    !isPartial &&
      Boolean(result?.files) &&
      provenance !== undefined &&
      provenance.since === undefined &&
      'No transcripts tell when Claude last used a memory.',
  ].filter((sentence) => typeof sentence === 'string');
}

function summaryOf({ result, isPartial, step, failure }: CheckerState, findings: readonly Finding[]): string {
  if (failure !== undefined) return '';
  if (isPartial || !result) return `${step ?? 'Checking'}…`;
  if (findings.length > 0) return '';
  if (result.files === 0) return 'There is no memory to check.';
  return `The checks that ran found nothing in ${count(result.files, 'file')}.`;
}

export function registerReviewView(
  model: SnapshotModel,
  checker: Checker,
  changes: LatestResult<UnseenFileChange[]>,
): void {
  const view = createView('review', () => {
    const { setup } = model.snapshot;
    return [
      ...changeRows(changes.value ?? [], setup.machine.now()),
      ...rowsOf(setup, checker.state.result?.findings ?? []),
    ];
  });
  let cancelTimer: NodeJS.Timeout | undefined;

  function followRun(isRunning: boolean): void {
    const offerCancel = (): void => void editor.setContext('checking', isRunning);
    if (isRunning) {
      cancelTimer ??= setTimeout(offerCancel, CANCEL_AFTER_MS);
      return;
    }
    clearTimeout(cancelTimer);
    cancelTimer = undefined;
    offerCancel();
  }

  function draw(): void {
    const { state, findings } = checker;
    const serious = findings.filter(({ severity }) => severity !== 'hint').length;
    const changed = changes.value?.length ?? 0;
    const parts = [
      ...(serious > 0 ? [count(serious, 'memory problem')] : []),
      ...(changed > 0 ? [count(changed, 'change')] : []),
    ];
    const badge =
      parts.length > 0 ? { value: serious + changed, tooltip: `${formatList(parts)} to review` } : undefined;
    void editor.setViewHeader('review', { badge, description: state.step && `${state.step}…` });
    const historyFailure = changes.failure && `History isn't being kept. ${changes.failure}`;
    view.setMessage([summaryOf(state, findings), ...describeWhatWasNotChecked(state), historyFailure].join(' ').trim());
    followRun(state.step !== undefined);
    view.redraw();
  }

  draw();
  checker.onDidChange(draw);
  changes.onDidChange(draw);
  addCommand('checkAgain', () => model.search().then(() => checker.resume()));
  addCommand('cancelChecks', () => checker.cancel());
}
