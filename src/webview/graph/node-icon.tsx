import type { VNode } from 'preact';
import type { GraphNode } from '../../core/features/graph/graph';
import { NODE_STYLES, nodeColourProperty } from './node-styles';

/** A node's shape and colour, at the size of text. */
export function NodeIcon({ node }: { node: Pick<GraphNode, 'standing' | 'type'> }): VNode {
  const { shape, hollow, outline } = NODE_STYLES[node.standing];
  const colour = `var(${nodeColourProperty(node)})`;
  const plainStroke = hollow ? colour : 'none';
  const style = { fill: hollow ? 'none' : colour, stroke: outline ? `var(${outline})` : plainStroke };
  return (
    <svg class="glyph" viewBox="-1.35 -1.35 2.7 2.7" aria-hidden="true">
      <path d={shape} style={style} />
    </svg>
  );
}
