// Where the nodes of each store were last, so that the picture stays as the user knows it.
import { keep, kept } from '../connection';
import type { Body } from './layout';
import type { Point } from './seeds';

/** A node that goes may come back, as after an undo. */
const MOST_ABSENT = 300;

export const knownPositions = (store: string): Map<string, Point> =>
  new Map(kept(`positions ${store}`) as [string, Point][] | undefined);

export function keepPositions(store: string, bodies: ReadonlyMap<string, Body>): void {
  const absent = [...knownPositions(store)].filter(([id]) => !bodies.has(id)).slice(-MOST_ABSENT);
  keep(`positions ${store}`, [...absent, ...[...bodies].map(([id, { x, y }]) => [id, [x, y]])]);
}

export const forgetPositions = (store: string): void => keep(`positions ${store}`, undefined);
