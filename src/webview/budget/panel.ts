import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { BudgetProtocol } from '../../protocol/panels';
import type { StateUpdater } from '../connection';

/** What the user has chosen in the Budget panel. It outlasts a reload of the window. */
export interface BudgetViewState {
  /** The ids of the entries that are ticked for pruning. */
  readonly ticked: readonly string[];
  /** The lists that show all their rows. */
  readonly unfolded: readonly string[];
  readonly order: 'cost' | 'age' | 'index';
  /** The store for which Fit to Budget is open, and the steps that are chosen. */
  readonly fit?: BudgetProtocol['query']['fit'];
}

interface Panel {
  readonly choices: BudgetViewState;
  readonly choose: StateUpdater<BudgetViewState>;
  readonly act: (action: BudgetProtocol['action']) => void;
}

export const BudgetPanelContext = createContext(undefined as unknown as Panel);

export const useBudgetPanel = (): Panel => useContext(BudgetPanelContext);
