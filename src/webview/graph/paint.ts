import type { BBox } from 'rbush';
import type { GraphEdge } from '../../core/features/graph/graph';
import { LABEL_HEIGHT, type ScreenNode } from './labels';
import { NODE_STYLES, nodeColourProperty } from './node-styles';
import type { Palette } from './palette';
import { LABEL_PADDING, type ScaledGraph } from './scaled-graph';

const FAINT = 0.14;

const SHAPES = new Map(Object.values(NODE_STYLES).map(({ shape }) => [shape, new Path2D(shape)]));

function paintEdge(pen: CanvasRenderingContext2D, from: ScreenNode, to: ScreenNode, hasArrow: boolean): void {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length <= from.radius + to.radius) return;
  const dx = (to.x - from.x) / length;
  const dy = (to.y - from.y) / length;
  const x = to.x - dx * (to.radius + 2);
  const y = to.y - dy * (to.radius + 2);
  pen.beginPath();
  pen.moveTo(from.x + dx * from.radius, from.y + dy * from.radius);
  pen.lineTo(hasArrow ? x - dx * 5 : x, hasArrow ? y - dy * 5 : y);
  pen.stroke();
  if (!hasArrow) return;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x - dx * 7 + dy * 3, y - dy * 7 - dx * 3);
  pen.lineTo(x - dx * 7 - dy * 3, y - dy * 7 + dx * 3);
  pen.fill();
}

/** An edge's opacity. `spokeOpacity` is for the edges from the index, while they aren't highlighted. */
function edgeOpacity(isSpoke: boolean, isHighlighted: boolean, spokeOpacity: number): number {
  if (isHighlighted) return isSpoke ? 0.5 : 1;
  return isSpoke ? spokeOpacity : 0.6;
}

function edgeColour({ kind }: GraphEdge, isHighlighted: boolean): string {
  if (kind === 'import') return '--teal';
  return isHighlighted ? '--vscode-textLink-foreground' : '--vscode-foreground';
}

function paintEdges(
  pen: CanvasRenderingContext2D,
  { scene, scale, marks, lit, active }: ScaledGraph,
  palette: Palette,
): void {
  const { edges } = scene.graph;
  // The more spokes the index has, the quieter each must be.
  const quiet = Math.min(0.22, 1 / Math.sqrt(marks.size + 1));
  const isActive = ({ from, to, kind }: GraphEdge): boolean =>
    active.includes(to) || (kind !== 'index' && active.includes(from));
  for (const edge of [...edges.filter((one) => !isActive(one)), ...edges.filter(isActive)]) {
    const from = marks.get(edge.from);
    const to = marks.get(edge.to);
    if (!from || !to) continue;
    const isHighlighted = isActive(edge);
    const isSpoke = edge.kind === 'index';
    const strength = edgeOpacity(isSpoke, isHighlighted, quiet);
    pen.globalAlpha =
      isHighlighted || (lit.has(edge.to) && (isSpoke || lit.has(edge.from))) ? strength : strength * FAINT;
    const colour = palette.colour(edgeColour(edge, isHighlighted));
    pen.fillStyle = colour;
    pen.strokeStyle = colour;
    pen.lineWidth = isHighlighted && !isSpoke ? 1.75 : 1;
    paintEdge(pen, from, to, !isSpoke && (isHighlighted || scale > 0.6));
  }
}

function paintNode(
  pen: CanvasRenderingContext2D,
  { scene, lit }: ScaledGraph,
  mark: ScreenNode,
  palette: Palette,
): void {
  const node = scene.byId.get(mark.id);
  const path = node && SHAPES.get(NODE_STYLES[node.standing].shape);
  if (!node || !path) return;
  const { hollow, outline } = NODE_STYLES[node.standing];
  const colour = palette.colour(nodeColourProperty(node));
  pen.save();
  pen.translate(mark.x, mark.y);
  pen.scale(mark.radius, mark.radius);
  pen.globalAlpha = lit.has(mark.id) ? 1 : FAINT;
  pen.fillStyle = hollow ? palette.colour('--vscode-editor-background') : colour;
  pen.strokeStyle = outline ? palette.colour(outline) : colour;
  pen.lineWidth = Math.min(hollow ? 2 : 3, mark.radius / 2.5) / mark.radius;
  // An outline goes under the fill, which would else be lost on a small node.
  if (outline) pen.stroke(path);
  pen.fill(path);
  if (hollow) pen.stroke(path);
  if (node.isFlagged) {
    pen.beginPath();
    pen.arc(0.8, -0.8, Math.min(4.5, mark.radius * 0.7) / mark.radius, 0, 2 * Math.PI);
    Object.assign(pen, {
      fillStyle: palette.colour('--error'),
      strokeStyle: palette.colour('--vscode-editor-background'),
      lineWidth: 1.5 / mark.radius,
    });
    pen.fill();
    pen.stroke();
  }
  pen.restore();
}

/**
 * Paints the edges, nodes and labels. `seen` is the part that the canvas shows, and `pen` is already translated to it.
 */
export function paintGraph(pen: CanvasRenderingContext2D, picture: ScaledGraph, palette: Palette, seen: BBox): void {
  const isSeen = (box: BBox): boolean =>
    box.maxX > seen.minX && box.minX < seen.maxX && box.maxY > seen.minY && box.minY < seen.maxY;
  pen.lineJoin = 'round';
  paintEdges(pen, picture, palette);
  for (const mark of picture.marks.values()) {
    const { x, y } = mark;
    if (isSeen({ minX: x - 50, maxX: x + 50, minY: y - 50, maxY: y + 50 })) paintNode(pen, picture, mark, palette);
  }
  pen.font = palette.font;
  pen.textBaseline = 'middle';
  for (const { id, text, box } of picture.labels.filter((label) => isSeen(label.box))) {
    pen.globalAlpha = 0.82;
    pen.fillStyle = palette.colour('--vscode-editor-background');
    pen.fillRect(box.minX, box.minY + 1, box.maxX - box.minX, LABEL_HEIGHT - 2);
    pen.globalAlpha = 1;
    pen.fillStyle = palette.colour(picture.marks.get(id)?.urgent ? '--vscode-foreground' : '--quiet');
    pen.fillText(text, box.minX + LABEL_PADDING, box.minY + LABEL_HEIGHT / 2 + 0.5);
  }
}
