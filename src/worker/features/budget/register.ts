import { commands, Disposable, Uri, ViewColumn } from 'vscode';
import { idOf } from '../../../core/base/ids';
import { budgetOf, readingCost, type Budget } from '../../../core/features/budget/budget';
import { forecastPrune } from '../../../core/features/budget/forecast';
import { type Handles } from '../../../core/features/handles';
import { nearerLimit, shareOf } from '../../../core/loading/limits';
import { ownStores, type ProjectStore, type Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import { budgetMessages, type BudgetProtocol } from '../../../protocol/panels';
import type { ActiveFileTracker } from '../../services/active-file';
import { command } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Edits } from '../../ui/edits/edits';
import { createPanel, stillThere, type Panel } from '../../../editor/features/panels/register';
import { storeCommand, titleCommand } from '../../../editor/features/views/tree';
import { createFitter } from './fit';

interface Sources {
  readonly model: Model;
  readonly activeFile: ActiveFileTracker;
  readonly edits: Edits;
  /** Opens the graph of a store. */
  readonly showGraph: (store: string) => void;
}

export function registerBudget(extension: Uri, { model, activeFile, edits, showGraph }: Sources): Disposable {
  /** Another project's store that the panel was opened for. */
  let external: string | undefined;
  const fitter = createFitter(model, edits.previews);
  let last: { snapshot: Snapshot; budget: Budget; handles: Handles } | undefined;

  function current(): NonNullable<typeof last> {
    const { snapshot } = model;
    const handles: Handles = new Map();
    return last?.snapshot === snapshot
      ? last
      : (last = { snapshot, handles, budget: budgetOf(snapshot, handles, external) });
  }

  const panel: Panel<BudgetProtocol> = createPanel<BudgetProtocol>(extension, {
    name: 'budget',
    title: 'Memory Budget',
    messages: budgetMessages,
    parts({ ticked, fit }) {
      const { snapshot, budget, handles } = current();
      const reading = activeFile.reading();
      return {
        budget,
        reading: reading ? readingCost(snapshot.setup, reading, handles) : null,
        forecast: ticked.length > 0 ? { ...forecastPrune(snapshot, ticked, handles), ticked } : null,
        proposal: fit ? fitter.propose(fit) : null,
      };
    },
    async act(action) {
      // Ids are looked up in what the panel was last sent, so that they mean what the user saw.
      const handleOf = (id: string) => last?.handles.get(id);
      if (action.kind === 'startupText') await showWhatClaudeSees();
      else if (action.kind === 'fitDiff') await fitter.showDiff();
      else if (action.kind === 'fit') {
        if ((await fitter.apply()) && panel.isOpen) panel.notify({ kind: 'fitted' });
      } else if (action.kind === 'prune') {
        const refs = action.ids.map((id) => stillThere(handleOf(id)?.prune));
        if ((await edits.prune(refs)) && panel.isOpen) panel.notify({ kind: 'pruned' });
      } else if (action.kind === 'graph') showGraph(action.id);
      else await panel.openBeside(stillThere(handleOf(action.id)?.place));
    },
  });

  /** With what the panel says that the active file adds. */
  function showWhatClaudeSees(): Thenable<unknown> {
    const reading = activeFile.reading();
    return commands.executeCommand('memoryLens.showWhatClaudeSees', reading?.adds.length ? reading.path : undefined);
  }

  function show(kind: 'store' | 'fit', dir: string | undefined): void {
    if (external !== dir) [external, last] = [dir, undefined];
    panel.show();
    if (dir === undefined) panel.update();
    else panel.notify({ kind, id: idOf(dir) });
  }

  return Disposable.from(
    panel,
    model.keepOpenWhile((dir) => panel.isOpen && dir === external),
    model.onDidChange(() => panel.update()),
    activeFile.onDidChangeFile(() => panel.update()),
    titleCommand('openBudget', (dir) => show('store', dir)),
    storeCommand('openStoreBudget', (dir) => show('store', dir)),
    storeCommand('fitToBudget', (given) => {
      const share = ({ store }: ProjectStore): number =>
        store?.index ? shareOf(store.index.cut, nearerLimit(store.index.cut)) : 0;
      const dir =
        given ??
        ownStores(model.refresh())
          .toSorted((a, b) => share(b) - share(a))
          .find(share)?.dir;
      if (dir === undefined) throw new Refusal('There is no index here to fit.');
      show('fit', dir);
    }),
    command('whatLoadsForFile', (uri?: unknown) => {
      if (uri instanceof Uri && uri.scheme === 'file') activeFile.choose(uri);
      if (activeFile.file === undefined) throw new Refusal('Open a file first, to see what Claude Code loads for it.');
      panel.show(ViewColumn.Beside);
      panel.notify({ kind: 'reading' });
    }),
  );
}
