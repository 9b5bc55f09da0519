import { render, type VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { GraphProtocol } from '../../protocol/panels';
import '../base.css';
import { useExtensionQuery, usePersistedState } from '../connection';
import { InlineMessage } from '../controls';
import { GraphCanvas } from './canvas';
import { NodeDetailsPane } from './details';
import { filterGraph, type FilteredGraph, type GraphViewState } from './filtered-graph';
import './graph.css';
import { Legend } from './legend';
import { NodeList } from './list';
import './memory.css';
import { GraphToolbar, NO_FILTERS } from './toolbar';

const Empty = ({ scene: { graph } }: { scene: FilteredGraph }): VNode => (
  <div class="empty">
    <h2>{graph.store === undefined ? 'No folder is open' : 'No topics yet'}</h2>
    <p class="quiet">
      {graph.store === undefined
        ? 'Open a folder to see the graph of its memory.'
        : 'Ask Claude Code to remember something. Each memory that it writes appears here, with its links to the others.'}
    </p>
  </div>
);

/** The Graph panel's page. It sends the user's choices to the extension, and shows the answer. */
function GraphPanel(): VNode | null {
  const [choices, choose] = usePersistedState<GraphViewState>({
    ...NO_FILTERS,
    store: undefined,
    instructions: false,
    selected: undefined,
    asList: false,
  });
  const { store, instructions, selected, text, types, standings, focus, asList } = choices;
  const { parts, act } = useExtensionQuery<GraphProtocol>({ store, instructions, selected, text }, (wanted) =>
    choose((old) => {
      if (wanted.store === undefined) return old.instructions ? { selected: wanted.node } : {};
      if (wanted.store !== (old.store ?? wanted.store)) {
        return { ...NO_FILTERS, store: wanted.store, selected: wanted.node };
      }
      return { store: wanted.store, selected: wanted.node ?? old.selected };
    }),
  );
  const { graph, detail, matches } = parts;
  const scene = useMemo(
    () => graph && filterGraph(graph, choices, matches?.ids),
    [graph, types, standings, choices.onlyFlagged, focus, matches],
  );

  // The store that was shown by default stays, even if another comes to have more.
  useEffect(() => choose((old) => ({ store: old.store ?? graph?.store })), [graph?.store]);
  useEffect(() => {
    if (selected !== undefined && scene?.byId.has(selected) && !scene.shown.has(selected)) choose({ focus: selected });
  }, [selected]);

  if (!scene) return null;
  const select = (id: string | undefined): void => choose({ selected: id });
  const open = (id: string): void => {
    if (scene.byId.get(id)?.standing !== 'dangling') act({ kind: 'open', id });
  };
  const view = { scene, selected, select, open };
  const isEmpty = scene.graph.nodes.length === 0;
  return (
    <main class={isEmpty ? 'blank' : undefined}>
      <h1 class="unseen">Memory Graph</h1>
      <GraphToolbar scene={scene} matchedText={matches?.text ?? ''} choices={choices} choose={choose} />
      <div class="picture">
        {scene.graph.remark && <InlineMessage tone="warning">{scene.graph.remark}</InlineMessage>}
        {isEmpty && <Empty scene={scene} />}
        {asList && !isEmpty && <NodeList {...view} />}
        <GraphCanvas {...view} hidden={asList || isEmpty} />
        {!isEmpty && <Legend nodes={scene.graph.nodes} choices={choices} choose={choose} />}
      </div>
      {!isEmpty && (
        <NodeDetailsPane
          scene={scene}
          detail={detail}
          select={select}
          focusOn={(id) => choose({ focus: id })}
          act={act}
        />
      )}
    </main>
  );
}

render(<GraphPanel />, document.body.appendChild(document.createElement('div')));
