// The shapes and colours that the canvas, the list and the legend share.
import type { GraphNode, GraphNodeStatus } from '../../core/features/graph/graph';

interface NodeStyle {
  readonly name: string;
  /** An SVG path of about radius 1. */
  readonly shape: string;
  readonly hollow?: boolean;
  /** A custom property, where the colour is not the type's. */
  readonly colour?: string;
  readonly outline?: string;
}

const CIRCLE = 'M-1 0A1 1 0 1 0 1 0A1 1 0 1 0-1 0Z';

export const NODE_STYLES: Readonly<Record<GraphNodeStatus, NodeStyle>> = {
  index: { name: 'index', shape: 'M0-1.1L.95-.55V.55L0 1.1L-.95.55V-.55Z', colour: '--vscode-foreground' },
  listed: { name: 'in the index', shape: CIRCLE },
  gathered: { name: 'reached through a list', shape: CIRCLE, hollow: true },
  cut: { name: 'past the cut', shape: 'M0-1.15L1.1.8H-1.1Z', outline: '--warning' },
  unlisted: { name: 'not in the index', shape: 'M0-1.1L1.1 0L0 1.1L-1.1 0Z', hollow: true },
  dangling: { name: 'dangling', shape: 'M-.7-.7L.7.7M.7-.7L-.7.7', hollow: true, colour: '--error' },
  instruction: { name: 'instructions', shape: 'M-.9-.9H.9V.9H-.9Z', colour: '--teal' },
};

const TYPE_COLOURS = new Map([
  ['feedback', '--orange'],
  ['user', '--purple'],
  ['project', '--blue'],
  ['reference', '--green'],
]);

/** The CSS custom property that holds a node's colour. */
export const nodeColourProperty = ({ standing, type }: Pick<GraphNode, 'standing' | 'type'>): string =>
  NODE_STYLES[standing].colour ?? TYPE_COLOURS.get(type ?? '') ?? '--grey';

export const topicTypeLabel = (type: string | undefined): string => (type === '' ? 'no type' : (type ?? ''));
