import { drag, type D3DragEvent } from 'd3-drag';
import { pointer, select } from 'd3-selection';
import type { Point } from './initial-positions';
import type { LayoutNode } from './layout';

interface Handlers {
  /** The body at a point of the canvas. */
  bodyAt(point: Point): LayoutNode | undefined;
  hover(body: LayoutNode | undefined): void;
  select(body: LayoutNode | undefined): void;
  open(body: LayoutNode): void;
  /** By pixels. */
  move(body: LayoutNode, by: Point): void;
  drop(): void;
}

/** Hovering, clicking and dragging nodes. It must listen before the camera does, which takes all other drags. */
export function attachPointerHandlers(canvas: HTMLCanvasElement, on: Handlers): void {
  type Drag = D3DragEvent<HTMLCanvasElement, unknown, { body: LayoutNode }>;
  const under = (event: MouseEvent): LayoutNode | undefined => on.bodyAt(pointer(event, canvas));
  const dragging = drag<HTMLCanvasElement, unknown, { body: LayoutNode } | undefined>()
    .container(canvas)
    .clickDistance(4)
    .subject(({ x, y }: Drag) => {
      const body = on.bodyAt([x, y]);
      return body && { body, x, y };
    })
    .on('drag', ({ subject, dx, dy }: Drag) => on.move(subject.body, [dx, dy]))
    .on('end', () => on.drop());
  select(canvas).call(dragging);
  canvas.addEventListener('pointerdown', () => canvas.focus());
  canvas.addEventListener('pointermove', (event) => event.buttons === 0 && on.hover(under(event)));
  canvas.addEventListener('pointerleave', () => on.hover(undefined));
  canvas.addEventListener('click', (event) => on.select(under(event)));
  canvas.addEventListener('dblclick', (event) => {
    const body = under(event);
    if (body) on.open(body);
  });
}
