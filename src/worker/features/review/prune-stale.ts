import { QuickPickItemKind, window, type Disposable, type QuickPickItem } from 'vscode';
import { approximately, count, dotted } from '../../../core/base/words';
import { pruneCandidates, type Candidate } from '../../../core/checks/shared/candidates';
import { planPrune } from '../../../core/edits/prune/prune';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal, type Plan } from '../../../core/plan/plan';
import { command, forNotice, forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import { carryOut, requireTrust } from '../../ui/edits/run-plan';
import { caveats } from './view';

const TITLE = 'Prune stale entries';

type Item = QuickPickItem & { readonly candidate?: Candidate };

function itemsOf({ snapshot: { setup } }: Model, candidates: readonly Candidate[]): Item[] {
  const group = (label: string, own: readonly Candidate[]): Item[] => [
    ...(own.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }] : []),
    ...own.map((candidate) => {
      const { finding, removes } = candidate;
      return {
        candidate,
        label: forPicker(removes.text.replace(/^the /, 'The ')),
        description: forPicker(
          dotted(
            `${approximately(removes.tokens)} tokens, read ${removes.atStart ? 'at start' : 'when opened'}`,
            setup.machine.paths.basename(finding.path),
          ),
        ),
        detail: forPicker(finding.message),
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

const candidatesOf = (items: readonly Item[]): Candidate[] => items.flatMap(({ candidate }) => candidate ?? []);

function planFor(snapshot: Snapshot, chosen: readonly Candidate[]): Plan {
  const [refs, excerpts] = [chosen.flatMap((one) => one.refs), chosen.flatMap((one) => one.excerpts)];
  return planPrune(snapshot, refs, excerpts);
}

/** The figures are the plan's, since findings can overlap, and lines from past the cut take the place of those that go. */
function titleFor({ snapshot }: Model, chosen: readonly Item[]): string {
  if (chosen.length === 0) return TITLE;
  try {
    const { entries, tokensSaved } = planFor(snapshot, candidatesOf(chosen)).report;
    const saving = tokensSaved > 0 && `saves ${approximately(tokensSaved)} tokens at start`;
    return dotted(`Prune ${count(entries, 'stale entry', 'stale entries')}`, saving);
  } catch (error) {
    if (error instanceof Refusal) return forPicker(error.message);
    throw error;
  }
}

/** Opens at once, and fills when the checks have run on the disk as it is now. */
function pick(model: Model, reviews: Reviews): Promise<readonly Candidate[]> {
  const picker = window.createQuickPick<Item>();
  Object.assign(picker, {
    title: TITLE,
    placeholder: 'Checking…',
    busy: true,
    canSelectMany: true,
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  return new Promise<readonly Candidate[]>((resolve) => {
    picker.onDidHide(() => resolve([]));
    picker.onDidAccept(() => picker.busy || resolve(candidatesOf(picker.selectedItems)));
    picker.onDidChangeSelection((chosen) => (picker.title = titleFor(model, chosen)));
    picker.show();
    void reviews.resume().then(() => {
      const items = itemsOf(model, pruneCandidates(reviews.findings));
      const notes = caveats({ ...reviews.state, provenance: undefined });
      if (items.length === 0) {
        void window.showInformationMessage(
          forNotice(['The checks that ran found nothing to prune.', ...notes].join(' ')),
        );
        return resolve([]);
      }
      const selectedItems = items.filter(({ candidate }) => candidate?.isTicked);
      Object.assign(picker, {
        items,
        selectedItems,
        busy: false,
        title: titleFor(model, selectedItems),
        placeholder: notes[0] ?? 'Tick what should go to the archive',
      });
    });
  }).finally(() => picker.dispose());
}

export const registerPruneStale = (model: Model, reviews: Reviews): Disposable =>
  command('pruneStale', async () => {
    requireTrust();
    model.refresh();
    const chosen = await pick(model, reviews);
    if (chosen.length > 0) await carryOut(model, (snapshot) => planFor(snapshot, chosen));
  });
