import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { count, formatTokenEstimate, joinWithDots } from '../../core/base/words';
import type { GraphViewProps } from './canvas';
import { NodeIcon } from './node-icon';
import { NODE_STYLES, topicTypeLabel } from './node-styles';

const STEPS: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** The graph's nodes as text. Their links are in the details beside it. */
export function NodeList({ scene, selected, select, open }: GraphViewProps): VNode {
  const list = useRef<HTMLUListElement>(null);
  const rows = useMemo(() => {
    const links = new Map<string, number>();
    for (const { from, to, kind } of scene.graph.edges) {
      if (kind !== 'index') for (const id of [from, to]) links.set(id, (links.get(id) ?? 0) + 1);
    }
    return scene.lit
      .toSorted(
        (a, b) => Number(b.standing === 'index') - Number(a.standing === 'index') || a.label.localeCompare(b.label),
      )
      .map((node) => ({ node, links: links.get(node.id) ?? 0 }));
  }, [scene]);
  const at = rows.findIndex(({ node }) => node.id === selected);
  useEffect(() => list.current?.children[at]?.scrollIntoView({ block: 'nearest' }), [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.key === 'Enter' && selected !== undefined) open(selected);
    if (step === undefined) return;
    event.preventDefault();
    select(rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.node.id);
  }

  return (
    <ul
      ref={list}
      class="nodes"
      role="listbox"
      aria-label="Nodes of the graph"
      aria-activedescendant={at < 0 ? undefined : `node-${selected ?? ''}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {rows.map(({ node, links }) => (
        <li
          key={node.id}
          id={`node-${node.id}`}
          role="option"
          aria-selected={node.id === selected}
          onClick={() => select(node.id)}
          onDblClick={() => open(node.id)}
        >
          <NodeIcon node={node} />
          <span class="label">{node.label}</span>
          <span class="about">
            {joinWithDots(
              topicTypeLabel(node.type),
              node.standing !== 'listed' && NODE_STYLES[node.standing].name,
              node.isFlagged && 'to review',
              links > 0 && count(links, 'link'),
            )}
          </span>
          <span class="tokens">{node.standing !== 'dangling' && `${formatTokenEstimate(node.tokens)} tokens`}</span>
        </li>
      ))}
    </ul>
  );
}
