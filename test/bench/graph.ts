// The Graph panel in a real editor. Times come from the marks that the page sets itself.
import { startEditor } from '../editor/window';
import { withDemo } from '../tools/demo';
import { growStore } from '../tools/grown-store';
import { print } from './figures';

const RUNS = 5;

/** Drags the background a little further on every frame for two seconds, and counts the frames that were painted. */
const PAN = `new Promise((resolve) => {
  const canvas = document.querySelector('canvas');
  const { left, top } = canvas.getBoundingClientRect();
  const send = (type, x) =>
    canvas.dispatchEvent(new MouseEvent(type, { bubbles: true, view: window, buttons: 1, clientX: left + x, clientY: top + 4 }));
  const pen = canvas.getContext('2d');
  let painted = 0;
  pen.setTransform = (...matrix) => {
    painted++;
    CanvasRenderingContext2D.prototype.setTransform.apply(pen, matrix);
  };
  const start = performance.now();
  const step = () => {
    const time = performance.now() - start;
    send(time < 2000 ? 'mousemove' : 'mouseup', 4 + time / 25);
    if (time < 2000) requestAnimationFrame(step);
    else resolve((painted * 1000) / time);
  };
  send('mousedown', 4);
  requestAnimationFrame(step);
})`;

const MARKS = `Object.fromEntries(
  performance.getEntriesByType('mark').reverse().map(({ name, startTime }) => [name, performance.timeOrigin + startTime]),
)`;

/** A clean editor has parsed no topic's body, knows no positions, and has yet to load its first webview. */
async function openOnce({ repo, env }) {
  const editor = await startEditor(env);
  try {
    const ui = await editor.open(repo);
    await ui.page.waitForTimeout(4000);
    await ui.sidebar.getByRole('treeitem').first().hover();
    await ui.page.evaluate(`addEventListener('click', () => (window.clicked = Date.now()), true)`);
    await ui.sidebar.getByRole('button', { name: 'Open Graph' }).click();
    // Looking for the page would take processor time from it.
    await ui.page.waitForTimeout(3000);
    const panel = await ui.panel('Memory Graph');
    await panel.locator('canvas[aria-busy="false"]').waitFor();
    const marks = await panel.evaluate(MARKS);
    return {
      painted: marks.settled,
      ...marks,
      clicked: await ui.page.evaluate('clicked'),
      rate: await panel.evaluate(PAN),
    };
  } finally {
    await editor.stop();
  }
}

export const benchGraph = () =>
  withDemo(async (demo) => {
    for (const size of [300, 1000]) {
      growStore(demo.memory, size);
      const runs = [];
      while (runs.length < RUNS) runs.push(await openOnce(demo));
      const between = (from, to) => runs.map((run) => run[to] - run[from]);
      const name = `Graph of ${size} topics`;
      print(`${name}: click to first paint`, between('clicked', 'painted'), 'ms');
      print(`${name}: of that, the editor making the page`, between('clicked', 'loaded'), 'ms');
      print(`${name}: data to first paint`, between('data', 'painted'), 'ms');
      print(`${name}: data to settled`, between('data', 'settled'), 'ms');
      print(
        `${name}: panning`,
        runs.map(({ rate }) => rate),
        'frames/s',
      );
    }
  });
