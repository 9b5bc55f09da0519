import { idOf } from '../../../core/base/ids';
import { budgetOf, readingCost, type Budget } from '../../../core/features/budget/budget';
import { forecastPrune } from '../../../core/features/budget/forecast';
import { type Handles } from '../../../core/features/handles';
import { nearerLimit, shareOf } from '../../../core/loading/limits';
import { ownStores, type ProjectStore, type Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import { budgetMessages, type BudgetProtocol } from '../../../protocol/panels';
import type { ActiveFileTracker } from '../../services/active-file';
import { editor } from '../../services/editor';
import type { Model } from '../../services/model';
import { command, storeCommand } from '../../ui/commands';
import { prune } from '../../ui/edits/edits';
import { createPanel, requireStillThere, type Panel } from '../../ui/panels';
import { createFitter } from './fit';

interface Sources {
  readonly model: Model;
  readonly activeFile: ActiveFileTracker;
  /** Opens the graph of a store. */
  readonly showGraph: (store: string) => void;
}

/** The Budget panel's content and actions, and the commands that open it. */
export function registerBudget({ model, activeFile, showGraph }: Sources): void {
  /** Another project's store that the panel was opened for. */
  let external: string | undefined;
  const fitter = createFitter(model);
  let last: { snapshot: Snapshot; budget: Budget; handles: Handles } | undefined;

  function current(): NonNullable<typeof last> {
    const { snapshot } = model;
    if (last?.snapshot === snapshot) return last;
    const handles: Handles = new Map();
    last = { snapshot, handles, budget: budgetOf(snapshot, handles, external) };
    return last;
  }

  const panel: Panel<BudgetProtocol> = createPanel<BudgetProtocol>({
    name: 'budget',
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
        const refs = action.ids.map((id) => requireStillThere(handleOf(id)?.prune));
        if ((await prune(model, refs)) && panel.isOpen) panel.notify({ kind: 'pruned' });
      } else if (action.kind === 'graph') showGraph(action.id);
      else await panel.openBeside(requireStillThere(handleOf(action.id)?.place));
    },
  });

  /** With what the panel says that the active file adds. */
  function showWhatClaudeSees(): Promise<void> {
    const reading = activeFile.reading();
    return editor.showStartupText(reading?.adds.length ? reading.path : '');
  }

  function show(kind: 'store' | 'fit', dir: string | undefined): void {
    if (external !== dir) last = undefined;
    external = dir;
    panel.show();
    if (dir === undefined) panel.update();
    else panel.notify({ kind, id: idOf(dir) });
  }

  model.keepOpenWhile((dir) => panel.isOpen && dir === external);
  model.onDidChange(() => panel.update());
  activeFile.onDidChangeFile(() => panel.update());
  command('openBudget', (dir?: unknown) => show('store', typeof dir === 'string' ? dir : undefined));
  storeCommand('openStoreBudget', (dir) => show('store', dir));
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
  });
  command('whatLoadsForFile', (given?: { file?: string }) => {
    if (given?.file !== undefined) activeFile.choose(given.file);
    if (activeFile.file === undefined) throw new Refusal('Open a file first, to see what Claude Code loads for it.');
    panel.show(true);
    panel.notify({ kind: 'reading' });
  });
}
