// Joins the layout, the camera and the painter on one canvas. It paints only when something has changed.
import type { BBox } from 'rbush';
import { readWebviewState, saveWebviewState } from '../connection';
import { nearestNodeInDirection } from './arrow-keys';
import { createCamera, type Camera } from './camera';
import type { FilteredGraph } from './filtered-graph';
import type { Point } from './initial-positions';
import { startLayout, type ForceLayout, type LayoutNode } from './layout';
import { paintGraph } from './paint';
import { readPalette } from './palette';
import { attachPointerHandlers } from './pointer';
import { clearNodePositions, savedNodePositions, saveNodePositions } from './positions';
import { scaleGraph, screenRadius, type ScaledGraph } from './scaled-graph';

/** A small graph settles within its first slice, and is never seen moving. */
const SLICE_MS = 70;

/** Draws a graph on the canvas, and keeps its layout and its camera between draws. */
export interface GraphRenderer {
  readonly camera: Camera;
  show(scene: FilteredGraph, selected: string | undefined): void;
  fit(): void;
  /** Forgets every position, and lays the graph out anew. */
  reset(): void;
  /** The node that lies in a direction from the selected one. */
  next(direction: Point): string | undefined;
}

interface Handlers {
  select(id: string | undefined): void;
  open(id: string): void;
}

interface Elements {
  readonly canvas: HTMLCanvasElement;
  /** Laid over the selected node. */
  readonly ring: HTMLElement;
  /** The buttons that lie over the canvas. */
  readonly controls: HTMLElement;
}

/** What lies beyond the canvas's sides or under its buttons, for a picture whose origin is at a point. */
function hiddenParts({ clientWidth }: HTMLElement, controls: HTMLElement, [x, y]: Point): BBox[] {
  const { offsetLeft, offsetTop, offsetHeight } = controls;
  const far = 1e6;
  return [
    { minX: -far, maxX: -x, minY: -far, maxY: far },
    { minX: clientWidth - x, maxX: far, minY: -far, maxY: far },
    { minX: offsetLeft - x, maxX: far, minY: -far, maxY: offsetTop + offsetHeight - y },
  ];
}

const haveSameLitNodes = (a: FilteredGraph, b: FilteredGraph): boolean =>
  a.lit.length === b.lit.length && a.lit.every((node, at) => node === b.lit[at]);

/** Takes over a canvas. It reports clicks on nodes to `on`, and redraws when the canvas's size or the theme changes. */
export function createGraphRenderer({ canvas, ring, controls }: Elements, on: Handlers): GraphRenderer {
  const pen = canvas.getContext('2d', { alpha: false });
  const widths = new Map<string, number>();
  let palette = readPalette(canvas);
  let scene: FilteredGraph | undefined;
  let layout: ForceLayout = startLayout({ nodes: [], edges: [] }, new Map());
  let isSettled = true;
  /** Whether the camera keeps up with the layout while that settles. */
  let follows = true;
  let selected: string | undefined;
  let hovered: string | undefined;
  let picture: ScaledGraph | undefined;
  let frame: number | undefined;

  const store = (): string => scene?.graph.store ?? '';
  const bodiesOf = (ids: Iterable<string>): LayoutNode[] => [...ids].flatMap((id) => layout.bodies.get(id) ?? []);
  const litBodies = (): LayoutNode[] => bodiesOf(scene?.lit.map(({ id }) => id) ?? []);
  const repaint = (): void => {
    frame ??= requestAnimationFrame(draw);
  };
  const recompose = (): void => {
    picture = undefined;
    repaint();
  };
  const fit = (): void => {
    camera.fit(scene?.lit.length ? litBodies() : bodiesOf(scene?.shown ?? []));
    recompose();
  };

  function measure(text: string): number {
    if (pen && !widths.has(text)) {
      pen.font = palette.font;
      widths.set(text, pen.measureText(text).width);
    }
    return widths.get(text) ?? 0;
  }

  function settle(): void {
    isSettled = layout.advance(SLICE_MS);
    if (camera.isFitted && (follows || !litBodies().every((body) => camera.sees(body)))) fit();
    if (isSettled) saveNodePositions(store(), layout.bodies);
    picture = undefined;
  }

  function draw(): void {
    const wasSettled = isSettled;
    if (!isSettled) settle();
    frame = isSettled ? undefined : requestAnimationFrame(draw);
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!pen || !scene || width === 0) return;
    const { x, y, k: scale } = camera.transform;
    if (picture?.scale !== scale) {
      const taken = camera.isFitted ? hiddenParts(canvas, controls, [x, y]) : [];
      picture = scaleGraph(scene, layout.bodies, { scale, selected, hovered, taken, measure });
    }
    const across = Math.round(width * devicePixelRatio);
    const down = Math.round(height * devicePixelRatio);
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.globalAlpha = 1;
    pen.fillStyle = palette.colour('--vscode-editor-background');
    pen.fillRect(0, 0, width, height);
    pen.translate(x, y);
    paintGraph(pen, picture, palette, { minX: -x, minY: -y, maxX: width - x, maxY: height - y });

    const mark = picture.marks.get(selected ?? '');
    ring.hidden = !mark;
    if (mark) {
      const size = `${2 * mark.radius + 11}px`;
      Object.assign(ring.style, { left: `${mark.x + x}px`, top: `${mark.y + y}px`, width: size, height: size });
    }
    canvas.ariaBusy = String(!isSettled);
    if (!wasSettled) performance.mark(isSettled ? 'settled' : 'painted');
  }

  function startNewLayout(own: FilteredGraph, follow: boolean): void {
    follows = follow || (follows && !isSettled);
    layout = startLayout(own.graph, savedNodePositions(store()));
    isSettled = false;
    recompose();
  }

  attachPointerHandlers(canvas, {
    bodyAt(point) {
      const [x, y] = camera.transform.invert([...point]);
      const { k } = camera.transform;
      const gap = (body: LayoutNode): number => Math.hypot(body.x - x, body.y - y) * k - screenRadius(body, k);
      return bodiesOf(scene?.shown ?? [])
        .filter((body) => gap(body) < 5)
        .sort((a, b) => gap(a) - gap(b))[0];
    },
    hover(body) {
      if (body?.node.id === hovered) return;
      hovered = body?.node.id;
      canvas.title = body?.node.label ?? '';
      canvas.classList.toggle('over-node', body !== undefined);
      recompose();
    },
    select: (body) => on.select(body?.node.id),
    open: (body) => on.open(body.node.id),
    move(body, [dx, dy]) {
      body.x += dx / camera.transform.k;
      body.y += dy / camera.transform.k;
      body.fx = body.x;
      body.fy = body.y;
      recompose();
    },
    drop: () => isSettled && saveNodePositions(store(), layout.bodies),
  });
  const camera: Camera = createCamera(canvas, {
    move: repaint,
    rest: () => saveWebviewState('camera', camera.isFitted ? undefined : { ...(camera.transform as object) }),
  });
  const before = readWebviewState('camera') as Parameters<Camera['restore']>[0] | undefined;
  if (before) camera.restore(before);

  new ResizeObserver(() => {
    camera.resized();
    if (camera.isFitted) fit();
    else repaint();
  }).observe(canvas);
  new MutationObserver(() => {
    palette = readPalette(canvas);
    widths.clear();
    recompose();
  }).observe(document.documentElement, { attributeFilter: ['style'] });

  return {
    camera,
    fit,
    show(next, id) {
      const old = scene;
      const oldSelected = selected;
      scene = next;
      selected = id;
      const hasFiles = (one: FilteredGraph): boolean =>
        one.graph.nodes.some(({ standing }) => standing === 'instruction');
      const isDifferentView =
        old && (old.graph.store !== next.graph.store || old.focus !== next.focus || hasFiles(old) !== hasFiles(next));
      if (old?.graph !== next.graph) startNewLayout(next, isDifferentView ?? true);
      const isRefiltered = old?.graph === next.graph && !haveSameLitNodes(old, next);
      if (isDifferentView || (isRefiltered && (next.isFiltered ? next.lit.length > 0 : camera.isFitted))) fit();
      const body = layout.bodies.get(id ?? '');
      if (old && id !== oldSelected && body && !camera.sees(body)) camera.centreOn(body);
      recompose();
    },
    reset() {
      clearNodePositions(store());
      if (scene) startNewLayout(scene, true);
      fit();
    },
    next(direction) {
      const from = layout.bodies.get(selected ?? '');
      return (from ? nearestNodeInDirection(from, litBodies(), direction) : litBodies()[0])?.node.id;
    },
  };
}
