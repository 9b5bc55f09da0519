import type { Point } from './initial-positions';
import type { LayoutNode } from './layout';

export const ARROW_KEY_DIRECTIONS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * The nearest body within 45° of a direction, or else the nearest on that side. With distance measured along the
 * axes, that step brings every other body within the angle closer, so steps can reach them all.
 */
export function nearestNodeInDirection(
  from: LayoutNode,
  bodies: readonly LayoutNode[],
  [dx, dy]: Point,
): LayoutNode | undefined {
  return bodies
    .map((body) => {
      const x = body.x - from.x;
      const y = body.y - from.y;
      const ahead = x * dx + y * dy;
      const aside = Math.abs(x * dy - y * dx);
      return { body, ahead, strays: Number(aside > ahead), steps: ahead + aside };
    })
    .filter(({ ahead }) => ahead > 0)
    .sort((a, b) => a.strays - b.strays || a.steps - b.steps)[0]?.body;
}
