import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { BudgetProtocol } from '../../protocol/panels';
import type { Change } from '../connection';

export interface Choices {
  readonly ticked: readonly string[];
  /** The lists that show all their rows. */
  readonly unfolded: readonly string[];
  readonly order: 'cost' | 'age' | 'index';
  readonly fit?: BudgetProtocol['query']['fit'];
}

interface Panel {
  readonly choices: Choices;
  readonly choose: Change<Choices>;
  readonly act: (action: BudgetProtocol['action']) => void;
}

export const PanelContext = createContext(undefined as unknown as Panel);

export const usePanel = (): Panel => useContext(PanelContext);
