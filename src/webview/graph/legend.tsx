import type { VNode } from 'preact';
import { formatNumber } from '../../core/base/words';
import type { GraphNode, GraphNodeStatus } from '../../core/features/graph/graph';
import { withItemToggled, type StateUpdater } from '../connection';
import type { GraphViewState } from './filtered-graph';
import { NodeIcon } from './node-icon';
import { NODE_STYLES, topicTypeLabel } from './node-styles';

interface Props {
  readonly nodes: readonly GraphNode[];
  readonly choices: GraphViewState;
  readonly choose: StateUpdater<GraphViewState>;
}

const STANDINGS: readonly GraphNodeStatus[] = ['listed', 'gathered', 'cut', 'unlisted', 'dangling', 'instruction'];

/** Sorts types by name, with "no type" last. */
function byTypeName(a: string, b: string): number {
  if (a === '') return 1;
  if (b === '') return -1;
  return a.localeCompare(b);
}

/** Says what colours and shapes mean, and filters by them. A chosen one stays even when nothing has it. */
export function Legend({ nodes, choices, choose }: Props): VNode {
  const filterButton = (
    node: Pick<GraphNode, 'standing' | 'type'>,
    name: string,
    size: number,
    pressed: boolean,
    onClick: () => void,
  ) =>
    (size > 0 || pressed) && (
      <button key={name} type="button" aria-pressed={pressed} title={`Filter by "${name}"`} onClick={onClick}>
        <NodeIcon node={node} />
        {name} <span class="amount">{formatNumber(size)}</span>
      </button>
    );
  const flagged = nodes.filter(({ isFlagged }) => isFlagged).length;
  const types = [...new Set([...nodes.flatMap(({ type }) => type ?? []), ...choices.types])].sort(byTypeName);
  return (
    <div class="legend">
      {types.length > 0 && (
        <div role="group" aria-label="Filter by type, shown as colour">
          {types.map((type) =>
            filterButton(
              { standing: 'listed', type },
              topicTypeLabel(type),
              nodes.filter((node) => node.type === type).length,
              choices.types.includes(type),
              () => choose((old) => ({ types: withItemToggled(old.types, type) })),
            ),
          )}
        </div>
      )}
      <div role="group" aria-label="Filter by place, shown as shape">
        {STANDINGS.map((standing) =>
          filterButton(
            { standing, type: '' },
            NODE_STYLES[standing].name,
            nodes.filter((node) => node.standing === standing).length,
            choices.standings.includes(standing),
            () => choose((old) => ({ standings: withItemToggled(old.standings, standing) })),
          ),
        )}
      </div>
      {(flagged > 0 || choices.onlyFlagged) && (
        <button
          type="button"
          aria-pressed={choices.onlyFlagged}
          title="Filter by whether the checks found something"
          onClick={() => choose((old) => ({ onlyFlagged: !old.onlyFlagged }))}
        >
          <span class="flag" />
          to review <span class="amount">{formatNumber(flagged)}</span>
        </button>
      )}
      <span class="quiet">Size shows tokens</span>
    </div>
  );
}
