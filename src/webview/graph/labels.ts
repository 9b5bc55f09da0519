import RBush, { type BBox } from 'rbush';
import type { Point } from './initial-positions';

export const LABEL_HEIGHT = 16;
const GAP = 4;

/** A node as it is on the screen. */
export interface ScreenNode {
  readonly id: string;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  /** The width of its label, or 0 if it gets none. */
  readonly width: number;
  /** Whether its label may cover other nodes. */
  readonly urgent: boolean;
  /** The directions in which its links leave it, which its label had better not cover. */
  readonly links: readonly Point[];
}

/** Gives each label, in order, the first place beside its node that covers no label, no node and nothing `taken`. */
export function placeLabels(marks: readonly ScreenNode[], taken: readonly BBox[] = []): Map<string, BBox> {
  const nodes = new RBush<BBox>().load(
    marks.map(({ x, y, radius }) => ({ minX: x - radius, minY: y - radius, maxX: x + radius, maxY: y + radius })),
  );
  const labels = new RBush<BBox>().load(taken);
  const placed = new Map<string, BBox>();
  for (const { id, x, y, radius, width, urgent, links } of marks) {
    if (width === 0) continue;
    const reach = radius + GAP;
    const corners: Point[] = [
      [x + reach, y - LABEL_HEIGHT / 2],
      [x - reach - width, y - LABEL_HEIGHT / 2],
      [x - width / 2, y + reach],
      [x - width / 2, y - reach - LABEL_HEIGHT],
      [x - radius, y + reach],
      [x + radius - width, y + reach],
      [x - radius, y - reach - LABEL_HEIGHT],
      [x + radius - width, y - reach - LABEL_HEIGHT],
    ];
    const hidesLink = ([left, top]: Point): boolean =>
      links.some(([dx, dy]) =>
        [reach + 2, reach + 14].some((far) => {
          const across = x + dx * far - left;
          const down = y + dy * far - top;
          return across > -2 && across < width + 2 && down > -2 && down < LABEL_HEIGHT + 2;
        }),
      );
    const free = [...corners.filter((corner) => !hidesLink(corner)), ...corners.filter(hidesLink)]
      .map(([minX, minY]) => ({ minX, minY, maxX: minX + width, maxY: minY + LABEL_HEIGHT }))
      .filter((box) => !labels.collides({ ...box, minX: box.minX - GAP, maxX: box.maxX + GAP }));
    const box = free.find((one) => !nodes.collides(one)) ?? (urgent ? free[0] : undefined);
    if (!box) continue;
    labels.insert(box);
    placed.set(id, box);
  }
  return placed;
}
