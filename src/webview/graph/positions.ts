// Where the nodes of each store were last, so that the picture stays as the user knows it.
import { readWebviewState, saveWebviewState } from '../connection';
import type { Point } from './initial-positions';
import type { LayoutNode } from './layout';

/** A node that goes may come back, as after an undo. */
const MOST_ABSENT = 300;

export const savedNodePositions = (store: string): Map<string, Point> =>
  new Map(readWebviewState(`positions ${store}`) as [string, Point][] | undefined);

export function saveNodePositions(store: string, bodies: ReadonlyMap<string, LayoutNode>): void {
  const absent = [...savedNodePositions(store)].filter(([id]) => !bodies.has(id)).slice(-MOST_ABSENT);
  saveWebviewState(`positions ${store}`, [...absent, ...[...bodies].map(([id, { x, y }]) => [id, [x, y]])]);
}

export const clearNodePositions = (store: string): void => saveWebviewState(`positions ${store}`, undefined);
