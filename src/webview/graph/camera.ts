import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type ZoomTransform } from 'd3-zoom';
import type { Point } from './initial-positions';
import type { LayoutNode } from './layout';

const SCALES: [number, number] = [0.03, 6];
const LARGEST_FIT = 1.5;

/** Which part of the graph the canvas shows, and at what zoom. */
export interface Camera {
  readonly transform: ZoomTransform;
  /** Whether the user has left it where `fit` put it. */
  readonly isFitted: boolean;
  fit(bodies: readonly LayoutNode[]): void;
  restore(transform: Pick<ZoomTransform, 'x' | 'y' | 'k'>): void;
  zoomBy(factor: number): void;
  panBy(pixels: Point): void;
  sees(body: LayoutNode): boolean;
  centreOn(body: LayoutNode): void;
  /** Keeps what was in the middle there, after the canvas has changed its size. */
  resized(): void;
}

/** Pans and zooms by pointer, wheel and touch, and on request. */
export function createCamera(canvas: HTMLCanvasElement, on: { move(): void; rest(): void }): Camera {
  const target = select(canvas);
  let isFitted = true;
  let isFitting = false;
  let size: Point | undefined;
  const behaviour = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(4)
    .on('zoom', () => {
      isFitted = isFitting;
      on.move();
    })
    .on('end', () => on.rest());
  target.call(behaviour).on('dblclick.zoom', null);

  const restore: Camera['restore'] = ({ x, y, k }) =>
    behaviour.transform(target, zoomIdentity.translate(x, y).scale(k));
  return {
    get transform() {
      return zoomTransform(canvas);
    },
    get isFitted() {
      return isFitted;
    },
    restore,
    fit(bodies) {
      const { clientWidth: width, clientHeight: height } = canvas;
      if (bodies.length === 0 || width === 0) return;
      const extent = (values: number[]): Point => [Math.min(...values), Math.max(...values)];
      const [left, right] = extent(bodies.map(({ x }) => x));
      const [top, bottom] = extent(bodies.map(({ y }) => y));
      // Labels need more room at the sides.
      const across = width - 2 * Math.min(90, width / 10);
      const down = height - 2 * Math.min(44, height / 10);
      const k = Math.max(SCALES[0], Math.min(LARGEST_FIT, across / (right - left), down / (bottom - top)));
      isFitting = true;
      restore({ k, x: (width - k * (left + right)) / 2, y: (height - k * (top + bottom)) / 2 });
      isFitting = false;
    },
    zoomBy: (factor) => behaviour.scaleBy(target, factor),
    panBy([x, y]) {
      const { k } = zoomTransform(canvas);
      behaviour.translateBy(target, x / k, y / k);
    },
    sees(body) {
      const [x, y] = zoomTransform(canvas).apply([body.x, body.y]);
      return x > 8 && y > 8 && x < canvas.clientWidth - 8 && y < canvas.clientHeight - 8;
    },
    centreOn({ x, y }) {
      if (canvas.clientWidth > 0) behaviour.translateTo(target, x, y);
    },
    resized() {
      const { clientWidth: width, clientHeight: height } = canvas;
      if (width === 0) return;
      if (size && !isFitted) this.panBy([(width - size[0]) / 2, (height - size[1]) / 2]);
      size = [width, height];
    },
  };
}
