import { QuickPickItemKind, window, type Disposable, type QuickPickItem } from 'vscode';
import { pruneCandidates, type Candidate } from '../../core/checks/candidates';
import { planPrune } from '../../core/edits/prune/prune';
import { approximately, count, dotted } from '../../core/words';
import { carryOut, requireTrust } from '../edits/run-plan';
import { command, forNotice, forPicker } from '../messages';
import type { Model } from '../model';
import type { Reviews } from './reviews';
import { caveats } from './view';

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
            `saves ${approximately(removes.tokens)} tokens ${removes.atStart ? 'at start' : 'when opened'}`,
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

function titleFor(chosen: readonly Item[]): string {
  const saved = chosen.reduce(
    (sum, { candidate }) => sum + (candidate?.removes.atStart ? candidate.removes.tokens : 0),
    0,
  );
  return dotted(
    `Prune ${count(chosen.length, 'stale entry', 'stale entries')}`,
    saved > 0 && `saves ${approximately(saved)} tokens at start`,
  );
}

/** Opens at once, and fills when the checks have run on the disk as it is now. */
function pick(model: Model, reviews: Reviews): Promise<readonly Candidate[]> {
  const picker = window.createQuickPick<Item>();
  Object.assign(picker, {
    title: 'Prune stale entries',
    placeholder: 'Checking…',
    busy: true,
    canSelectMany: true,
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  return new Promise<readonly Candidate[]>((resolve) => {
    picker.onDidHide(() => resolve([]));
    picker.onDidAccept(() => picker.busy || resolve(picker.selectedItems.flatMap(({ candidate }) => candidate ?? [])));
    picker.onDidChangeSelection((chosen) => (picker.title = titleFor(chosen)));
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
        title: titleFor(selectedItems),
        placeholder: notes[0] ?? 'Tick what should go to the archive',
      });
    });
  }).finally(() => picker.dispose());
}

export const registerPruneStale = (model: Model, reviews: Reviews): Disposable =>
  command('pruneStale', async () => {
    requireTrust();
    model.look();
    const chosen = await pick(model, reviews);
    const [refs, excerpts] = [chosen.flatMap((one) => one.refs), chosen.flatMap((one) => one.excerpts)];
    if (chosen.length > 0) await carryOut(model, (snapshot) => planPrune(snapshot, refs, excerpts));
  });
