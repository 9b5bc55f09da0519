import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../controls';
import { ARROW_KEY_DIRECTIONS } from './arrow-keys';
import type { FilteredGraph } from './filtered-graph';
import { createGraphRenderer, type GraphRenderer } from './renderer';

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

/** What the canvas and the list both take, since either can show the graph. */
export interface GraphViewProps {
  readonly scene: FilteredGraph;
  readonly selected: string | undefined;
  readonly select: (id: string | undefined) => void;
  readonly open: (id: string) => void;
}

/** Shows the graph on a canvas, with its zoom buttons and its keyboard handling. */
export function GraphCanvas(props: GraphViewProps & { readonly hidden: boolean }): VNode {
  const { scene, selected, select, open } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const ring = useRef<HTMLDivElement>(null);
  const controls = useRef<HTMLDivElement>(null);
  const stage = useRef<GraphRenderer>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    if (!canvas.current || !ring.current || !controls.current) return;
    stage.current ??= createGraphRenderer(
      { canvas: canvas.current, ring: ring.current, controls: controls.current },
      {
        select: (id) => latest.current.select(id),
        open: (id) => latest.current.open(id),
      },
    );
    stage.current.show(scene, selected);
  }, [scene, selected]);

  // The editor focuses the page, and the arrow keys should then work at once.
  useLayoutEffect(() => {
    const claim = (): void => {
      if (document.hasFocus() && document.activeElement === document.body) canvas.current?.focus();
    };
    claim();
    addEventListener('focus', claim);
    return () => removeEventListener('focus', claim);
  }, []);

  const zoomIn = (): void => stage.current?.camera.zoomBy(ZOOM_STEP);
  const zoomOut = (): void => stage.current?.camera.zoomBy(1 / ZOOM_STEP);
  const fit = (): void => stage.current?.fit();
  const keys: Readonly<Record<string, () => unknown>> = {
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    '0': fit,
    Enter: () => selected !== undefined && open(selected),
    Escape: () => select(undefined),
  };

  function onKeyDown(event: KeyboardEvent): void {
    const direction = ARROW_KEY_DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction ?? keys[event.key])) return;
    event.preventDefault();
    if (!direction) keys[event.key]?.();
    else if (event.shiftKey) stage.current?.camera.panBy([-direction[0] * PAN_STEP, -direction[1] * PAN_STEP]);
    else select(stage.current?.next(direction) ?? selected);
  }

  return (
    <div class="stage" hidden={props.hidden}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label="Graph. Arrow keys move between nodes and Enter opens one. Shift and an arrow key pans, plus and minus zoom, and 0 fits."
        onKeyDown={onKeyDown}
      />
      <div ref={ring} class="selection" hidden />
      <div ref={controls} class="camera">
        <Button look="tool" icon="zoomIn" label="Zoom In (+)" onClick={zoomIn} />
        <Button look="tool" icon="zoomOut" label="Zoom Out (-)" onClick={zoomOut} />
        <Button look="tool" icon="fit" label="Fit (0)" onClick={fit} />
        <Button look="tool" icon="reset" label="Lay Out Again" onClick={() => stage.current?.reset()} />
      </div>
    </div>
  );
}
