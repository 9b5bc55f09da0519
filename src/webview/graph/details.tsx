import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, formatNumber, formatTokenEstimate, joinWithDots } from '../../core/base/words';
import type { GraphNodeDetails } from '../../core/features/graph/detail';
import type { GraphNode } from '../../core/features/graph/graph';
import type { GraphProtocol } from '../../protocol/panels';
import { Button, InlineMessage } from '../controls';
import type { FilteredGraph } from './filtered-graph';
import { NodeIcon } from './node-icon';
import { topicTypeLabel } from './node-styles';

const ACTIONS = { open: 'Open', promote: 'Promote…', prune: 'Prune', verify: 'Verify' };

/** More would push the text out of view. */
const FEW_BACKLINKS = 4;

interface Props {
  readonly scene: FilteredGraph;
  readonly detail: GraphNodeDetails | null | undefined;
  readonly select: (id: string) => void;
  readonly focusOn: (id: string | undefined) => void;
  readonly act: (action: GraphProtocol['action']) => void;
}

interface NodesProps {
  readonly title: string;
  readonly nodes: readonly GraphNode[];
  readonly select: (id: string) => void;
  readonly about?: (node: GraphNode) => string;
  readonly children?: ComponentChildren;
}

const Nodes = ({ title, nodes, select, about, children }: NodesProps): VNode | null =>
  nodes.length === 0 ? null : (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {nodes.map((node) => (
          <li key={node.id}>
            <NodeIcon node={node} />
            <button type="button" class="name" title={node.label} onClick={() => select(node.id)}>
              {node.label}
            </button>
            {about && <span class="quiet">{about(node)}</span>}
          </li>
        ))}
      </ul>
      {children}
    </section>
  );

/** What stands beside the graph while nothing is selected. */
function Summary({ scene: { graph }, select }: Pick<Props, 'scene' | 'select'>): VNode {
  const topics = graph.nodes.filter(({ type }) => type !== undefined);
  const links = graph.edges.filter(({ kind }) => kind === 'link');
  const backlinks = new Map<string, number>();
  for (const { to } of links) backlinks.set(to, (backlinks.get(to) ?? 0) + 1);
  const top = (score: (node: GraphNode) => number): GraphNode[] =>
    topics
      .filter(score)
      .sort((a, b) => score(b) - score(a))
      .slice(0, 5);
  const linked = ({ id }: GraphNode): number => backlinks.get(id) ?? 0;
  return (
    <>
      <h2 class="title">{graph.stores.find(({ id }) => id === graph.store)?.name ?? 'Instruction files'}</h2>
      <p class="quiet">
        {joinWithDots(
          graph.store !== undefined && count(topics.length, 'topic'),
          links.length > 0 && count(links.length, 'link'),
        )}
      </p>
      <p>Select a node to read it.</p>
      <Nodes title="Most linked" nodes={top(linked)} select={select} about={(node) => formatNumber(linked(node))} />
      <Nodes
        title="Costliest to open"
        nodes={top(({ tokens }) => tokens)}
        select={select}
        about={({ tokens }) => formatTokenEstimate(tokens)}
      />
    </>
  );
}

function Memory({
  scene,
  detail,
  node,
  select,
  focusOn,
  act,
}: Props & { detail: GraphNodeDetails; node: GraphNode }): VNode {
  const { id, title, location, description, facts, warnings, html, isShortened, actions } = detail;
  const { edges } = scene.graph;
  const ends = (own: 'from' | 'to', other: 'from' | 'to'): GraphNode[] =>
    edges.flatMap((edge) => (edge[own] === id ? (scene.byId.get(edge[other]) ?? []) : []));
  const backlinks = ends('to', 'from');
  const [unfolded, unfold] = useState<string>();
  const isFile = node.standing === 'instruction';

  function follow(event: MouseEvent): void {
    const target = (event.target as Element).closest<HTMLElement>('a[data-id]')?.dataset.id;
    if (target === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (scene.byId.has(target)) select(target);
    else act({ kind: 'open', id: target });
  }

  return (
    <>
      <h2 class="title">
        <NodeIcon node={node} />
        {title}
      </h2>
      <p class="quiet">{joinWithDots(topicTypeLabel(node.type), ...facts)}</p>
      <div class="actions">
        {actions.map((kind) => (
          <Button key={kind} icon={kind} label={ACTIONS[kind]} onClick={() => act({ kind, id })} />
        ))}
        <Button
          icon="focus"
          label="Focus on Neighbours"
          pressed={scene.focus === id}
          onClick={() => focusOn(scene.focus === id ? undefined : id)}
        />
      </div>
      {warnings.map((warning) => (
        <InlineMessage tone="warning">{warning}</InlineMessage>
      ))}
      {detail.findings?.map(({ message, isHint }) => (
        <InlineMessage tone={isHint ? 'info' : 'warning'}>{message}</InlineMessage>
      ))}
      {detail.use && <p class="quiet">{detail.use}</p>}
      <div class="backlinks">
        <Nodes
          title={isFile ? 'Imported by' : 'Backlinks'}
          nodes={unfolded === id ? backlinks : backlinks.slice(0, FEW_BACKLINKS)}
          select={select}
        >
          {unfolded !== id && backlinks.length > FEW_BACKLINKS && (
            <Button look="link" label={`Show all ${backlinks.length}`} onClick={() => unfold(id)} />
          )}
        </Nodes>
      </div>
      {description && <p class="description">{description}</p>}
      {html && <div class="memory" onClick={follow} dangerouslySetInnerHTML={{ __html: html }} />}
      {isShortened && <InlineMessage tone="info">Open it to read the rest.</InlineMessage>}
      <Nodes title={isFile ? 'Imports' : 'Links to'} nodes={ends('from', 'to')} select={select} />
      {location && <p class="location quiet">{location}</p>}
    </>
  );
}

/** The pane beside the graph: the selected node's text and actions, or a summary while nothing is selected. */
export function NodeDetailsPane(props: Props): VNode {
  const { scene, detail } = props;
  const pane = useRef<HTMLElement>(null);
  const node = detail && scene.byId.get(detail.id);
  useLayoutEffect(() => pane.current?.scrollTo(0, 0), [detail?.id]);

  // A followed link and the Prune button disappear with their text, so the pane takes the focus first.
  const select = (id: string): void => {
    pane.current?.focus();
    props.select(id);
  };
  const act: Props['act'] = (action) => {
    if (action.kind === 'prune') pane.current?.focus();
    props.act(action);
  };
  return (
    <aside ref={pane} class={node ? undefined : 'summary'} tabIndex={0} aria-label="Details">
      <p class="unseen" role="status">
        {node && joinWithDots(node.label, topicTypeLabel(node.type), ...detail.warnings)}
      </p>
      {node ? (
        <Memory {...props} detail={detail} node={node} select={select} act={act} />
      ) : (
        <Summary scene={scene} select={select} />
      )}
    </aside>
  );
}
