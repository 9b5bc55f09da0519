import { commands, Disposable } from 'vscode';
import { count, dotted, formatNumber, listed } from '../../../core/base/words';
import { isEdit, type Finding } from '../../../core/checks/shared/finding';
import { RULE_NAMES, RULES, TASKS } from '../../../core/checks/shared/rules';
import { describeSkipped } from '../../../core/checks/shared/skipped';
import type { Changed } from '../../../core/features/history/changes';
import type { Setup } from '../../../core/loading/setup';
import type { KeptAnswer } from '../../services/kept-answer';
import { command } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Reviews, ReviewState } from '../../services/checker';
import { enabledRules } from '../../services/settings';
import { changeRows } from '../../ui/rows/change-rows';
import type { Row } from '../../ui/row';
import { createTree } from '../../../editor/features/views/tree';

/** Changing a title bar's buttons closes the open menu of any view, so only a run that goes on gets Cancel Checks. */
const CANCEL_AFTER_MS = 2000;

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

function findingRow({ machine, label }: Setup, finding: Finding): Row {
  const { id, rule, severity, path, line, subject, message, text, fixes, isKept } = finding;
  const [first] = fixes;
  const { task, word } = RULES[rule];
  const name = machine.paths.basename(path);
  const evidence = message.startsWith(`${subject} `) ? message.slice(subject.length + 1) : message;
  const direct =
    first && (isEdit(first.action) || first.action.kind === 'fit')
      ? first.action.kind === 'prune'
        ? 'prunesFinding'
        : 'fixesFinding'
      : undefined;
  return {
    key: id,
    label: subject,
    description: dotted(task !== 'stale' && !subject.includes(word) && word, evidence, !subject.endsWith(name) && name),
    icon: isKept ? 'check' : ICONS[severity],
    tone: isKept ? 'quiet' : severity === 'hint' ? undefined : severity,
    place: { path, line },
    finding,
    traits: isKept
      ? ['kept']
      : [...(direct ? [direct] : []), ...(!direct || fixes.length > 1 ? ['hasFixes'] : []), 'keepable'],
    hover: () => ({
      title: message,
      facts: [
        dotted(`${label(path)}, line ${line + 1}`, rule),
        first && `Fix: ${first.title}${first.removes ? `. It archives ${first.removes.text}` : ''}`,
      ],
      text: text && `    ${text.slice(0, 400)}`,
    }),
  };
}

function rowsOf(setup: Setup, findings: readonly Finding[]): Row[] {
  const group = (key: string, label: string, own: readonly Finding[], expanded: boolean): Row[] =>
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
    ...Object.entries(TASKS).flatMap(([task, label]) =>
      group(
        task,
        label,
        open.filter(({ rule }) => RULES[rule].task === task),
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
export function caveats({ review, isEarly, isCancelled, failure, provenance }: ReviewState): string[] {
  const off = RULE_NAMES.length - enabledRules().length;
  return [
    failure !== undefined && `The checks failed: ${failure}.`,
    isCancelled && 'Cancelled, so stale paths, scripts and symbols are not checked. Select Check Again to go on.',
    ...(review?.skipped.map(describeSkipped) ?? []),
    off > 0 && `${count(off, 'check is', 'checks are')} turned off.`,
    !isEarly &&
      Boolean(review?.files) &&
      provenance !== undefined &&
      provenance.since === undefined &&
      'No transcripts tell when Claude last used a memory.',
  ].filter((sentence) => typeof sentence === 'string');
}

function messageOf(state: ReviewState, findings: readonly Finding[]): string {
  const { review, isEarly, step, failure } = state;
  const isWaiting = (isEarly || !review) && failure === undefined;
  const nothing =
    review?.files === 0
      ? 'There is no memory to check.'
      : `The checks that ran found nothing in ${count(review?.files ?? 0, 'file')}.`;
  const lead = isWaiting ? `${step ?? 'Checking'}…` : findings.length === 0 && failure === undefined ? nothing : '';
  return [lead, ...caveats(state)].join(' ').trim();
}

export function registerReviewView(model: Model, reviews: Reviews, changes: KeptAnswer<Changed[]>): Disposable {
  const tree = createTree('memoryLens.review', () => {
    const { setup } = model.snapshot;
    return [
      ...changeRows(changes.value ?? [], setup.machine.now()),
      ...rowsOf(setup, reviews.state.review?.findings ?? []),
    ];
  });
  const { view } = tree;
  let cancelTimer: NodeJS.Timeout | undefined;

  function followRun(isRunning: boolean): void {
    const offerCancel = (): void => void commands.executeCommand('setContext', 'memoryLens.reviewing', isRunning);
    if (isRunning) {
      cancelTimer ??= setTimeout(offerCancel, CANCEL_AFTER_MS);
      return;
    }
    clearTimeout(cancelTimer);
    cancelTimer = undefined;
    offerCancel();
  }

  function draw(): void {
    const { state, findings } = reviews;
    const serious = findings.filter(({ severity }) => severity !== 'hint').length;
    const changed = changes.value?.length ?? 0;
    const parts = [
      ...(serious > 0 ? [count(serious, 'memory problem')] : []),
      ...(changed > 0 ? [count(changed, 'change')] : []),
    ];
    view.badge = parts.length > 0 ? { value: serious + changed, tooltip: `${listed(parts)} to review` } : undefined;
    view.description = state.step && `${state.step}…`;
    const historyFailure = changes.failure && `History isn't being kept. ${changes.failure}`;
    tree.setMessage([messageOf(state, findings), historyFailure].join(' ').trim());
    followRun(state.step !== undefined);
    tree.redraw();
  }

  draw();
  return Disposable.from(
    tree,
    reviews.onDidChange(draw),
    changes.onDidChange(draw),
    command('checkAgain', () => model.search().then(() => reviews.resume())),
    command('cancelChecks', () => reviews.cancel()),
  );
}
