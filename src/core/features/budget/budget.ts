import { describeTrigger } from '../../loading/on-demand';
import type { OnReadExplanation } from '../../loading/reading';
import type { Setup } from '../../loading/setup';
import { currentProjectStores, isStoreShown, type ProjectStore, type Snapshot } from '../../model/snapshot';
import type { PanelTargetsById } from '../panel-targets';
import { fileCost, fileCostWithoutSections, type FileCost } from './file-costs';
import { indexBudget, type IndexBudget } from './index-budget';

/** The cost of a file that loads only when Claude reads certain files. */
export interface OnDemandFileCost extends FileCost {
  /** When it loads, or why it does or doesn't. */
  readonly why: string;
}

/** What memory costs for one start folder, and how full its indexes are. */
export interface Budget {
  /** The name of the start folder. */
  readonly folder: string | undefined;
  readonly tokens: number;
  readonly startup: readonly FileCost[];
  readonly onDemand: readonly OnDemandFileCost[];
  readonly indexes: readonly IndexBudget[];
  /** The variable that keeps every file from loading. */
  readonly allOff: string | undefined;
}

const hasNoMeters = ({ subagent, store }: ProjectStore): boolean => subagent !== undefined && !store?.index;

/** What the Budget panel shows. `external` is the folder of another project's store to show first. */
export function budgetOf(snapshot: Snapshot, handles: PanelTargetsById, external?: string): Budget {
  const { setup } = snapshot;
  const startup = snapshot.startup.map((file) => fileCost(setup, file, handles));
  const own = currentProjectStores(snapshot)
    .filter(isStoreShown)
    .sort((a, b) => Number(hasNoMeters(a)) - Number(hasNoMeters(b)));
  return {
    folder: setup.project && setup.machine.paths.basename(setup.project.cwd),
    tokens: startup.reduce((sum, { tokens }) => sum + tokens, 0),
    startup,
    onDemand: snapshot.onDemand.map(({ file, trigger }) => ({
      ...fileCostWithoutSections(setup, file, handles),
      why: `when Claude reads ${describeTrigger(trigger, setup)}`,
    })),
    indexes: [...snapshot.stores.filter((one) => one.external && one.dir === external), ...own].map((one) =>
      indexBudget(snapshot, one, handles),
    ),
    allOff: setup.allOff,
  };
}

/** What loads, and at what cost, when Claude reads one particular file. */
export interface FileReadCost {
  readonly name: string;
  /** Whether the file lies outside the folder that Claude starts in. */
  readonly outside: boolean;
  readonly adds: readonly OnDemandFileCost[];
  /** The rules that don't apply to it. */
  readonly misses: readonly OnDemandFileCost[];
}

export function costOfReadingFile(
  setup: Setup,
  { path, outside, adds, misses }: OnReadExplanation,
  handles: PanelTargetsById,
): FileReadCost {
  const costs = (verdicts: OnReadExplanation['adds']): OnDemandFileCost[] =>
    verdicts.map(({ file, why }) => ({ ...fileCostWithoutSections(setup, file, handles), why }));
  return { name: setup.label(path), outside, adds: costs(adds), misses: costs(misses) };
}
