import type { Body } from './layout';
import type { Point } from './seeds';

export const DIRECTIONS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The nearest body in a direction, where straying from the line counts extra. */
export function nextBody(from: Body, bodies: readonly Body[], [dx, dy]: Point): Body | undefined {
  return bodies
    .map((body) => {
      const [x, y] = [body.x - from.x, body.y - from.y];
      const ahead = x * dx + y * dy;
      return { body, ahead, cost: ahead + 2 * Math.abs(x * dy - y * dx) };
    })
    .filter(({ ahead }) => ahead > 0)
    .sort((a, b) => a.cost - b.cost)[0]?.body;
}
