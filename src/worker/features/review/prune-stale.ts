import { count, formatTokenEstimate, joinWithDots } from '../../../core/base/words';
import { pruneCandidates, type PruneCandidate } from '../../../core/checks/findings/candidates';
import { planPrune } from '../../../core/edits/prune/prune';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal, type Plan } from '../../../core/plan/plan';
import type { PickerContent, PickItem } from '../../../protocol/dialogs';
import type { Checker } from '../../services/checker';
import { maskForPicker, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addCommand } from '../../ui/commands';
import { requireTrust, runPlanAndNotify } from '../../ui/edits/run-plan';
import { pickMany } from '../../ui/pickers';
import { describeWhatWasNotChecked } from './view';

const TITLE = 'Prune stale entries';

type Item = PickItem & { readonly candidate?: PruneCandidate };

function itemsOf({ snapshot: { setup } }: SnapshotModel, candidates: readonly PruneCandidate[]): Item[] {
  const group = (label: string, own: readonly PruneCandidate[]): Item[] => [
    ...(own.length > 0 ? [{ label, isSeparator: true }] : []),
    ...own.map((candidate) => {
      const { finding, removes } = candidate;
      return {
        candidate,
        picked: candidate.isTicked,
        label: maskForPicker(removes.text.replace(/^the /, 'The ')),
        description: maskForPicker(
          joinWithDots(
            `${formatTokenEstimate(removes.tokens)} tokens, read ${removes.atStart ? 'at start' : 'when opened'}`,
            setup.machine.paths.basename(finding.path),
          ),
        ),
        detail: maskForPicker(finding.message),
      };
    }),
  ];
  return [
    ...group(
      'hard evidence',
      candidates.filter(({ isTicked }) => isTicked),
    ),
    ...group(
      'your call',
      candidates.filter(({ isTicked }) => !isTicked),
    ),
  ];
}

const candidatesOf = (items: readonly Item[]): PruneCandidate[] => items.flatMap(({ candidate }) => candidate ?? []);

function planFor(snapshot: Snapshot, chosen: readonly PruneCandidate[]): Plan {
  const refs = chosen.flatMap((one) => one.refs);
  const excerpts = chosen.flatMap((one) => one.excerpts);
  return planPrune(snapshot, refs, excerpts);
}

/** The figures are the plan's, since findings can overlap, and lines from past the cut take the place of those that go. */
function titleFor({ snapshot }: SnapshotModel, chosen: readonly Item[]): string {
  if (chosen.length === 0) return TITLE;
  try {
    const { entries, tokensSaved } = planFor(snapshot, candidatesOf(chosen)).report;
    const saving = tokensSaved > 0 && `saves ${formatTokenEstimate(tokensSaved)} tokens at start`;
    return joinWithDots(`Prune ${count(entries, 'stale entry', 'stale entries')}`, saving);
  } catch (error) {
    if (error instanceof Refusal) return maskForPicker(error.message);
    throw error;
  }
}

/** Opens at once, and fills when the checks have run on the disk as it is now. */
async function pick(model: SnapshotModel, checker: Checker): Promise<PruneCandidate[]> {
  async function load(): Promise<PickerContent<Item> | undefined> {
    await checker.resume();
    const items = itemsOf(model, pruneCandidates(checker.findings));
    const notes = describeWhatWasNotChecked(checker.state);
    if (items.length === 0) {
      void showInfo(['The checks that ran found nothing to prune.', ...notes].join(' '));
      return undefined;
    }
    const ticked = items.filter(({ picked }) => picked);
    return { items, title: titleFor(model, ticked), placeholder: notes[0] ?? 'Tick what should go to the archive' };
  }
  const chosen = await pickMany<Item>({
    title: TITLE,
    placeholder: 'Checking…',
    items: [],
    matchOnDetail: true,
    staysOpen: true,
    load,
    titleFor: (ticked) => titleFor(model, ticked),
  });
  return candidatesOf(chosen ?? []);
}

export const registerPruneStale = (model: SnapshotModel, checker: Checker): void =>
  addCommand('pruneStale', async () => {
    requireTrust();
    model.refresh();
    const chosen = await pick(model, checker);
    if (chosen.length > 0) await runPlanAndNotify(model, (snapshot) => planFor(snapshot, chosen));
  });
