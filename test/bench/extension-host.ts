// The extension in a real editor, watched by a second extension in the same process.
import fs from 'node:fs';
import path from 'node:path';
import { startEditor } from '../editor/window';
import { writeFiles } from '../support/files';
import { atBothSizes } from './figures';
import { benchMachine } from './machine';

/** Every 250 ms it notes the longest block since, the memory and the processor time. */
const probe = (file) => `exports.activate = () => {
  let [last, block] = [performance.now(), 0];
  const note = () => {
    const { user, system } = process.cpuUsage();
    const sample = { block, memory: process.memoryUsage.rss() / 1e6, cpu: (user + system) / 1e3 };
    require('fs').appendFileSync(${JSON.stringify(file)}, JSON.stringify(sample) + '\\n');
    block = 0;
  };
  note();
  setInterval(note, 250);
  setInterval(() => ([last, block] = [performance.now(), Math.max(block, performance.now() - last - 20)]), 20);
};`;

/** In the page, so that the driver's own delays don't count. */
const CLICK_TO_ROWS = `window.filled = new Promise((resolve) => {
  let clicked;
  addEventListener('click', () => (clicked = performance.now()), true);
  new MutationObserver(() => {
    if (document.querySelector('.part.sidebar [role=treeitem][aria-label^=project-]')) resolve(performance.now() - clicked);
  }).observe(document.querySelector('.part.sidebar'), { childList: true, subtree: true });
}), 0`;
const MANIFEST = { name: 'probe', publisher: 'bench', version: '1.0.0', engines: { vscode: '^1.96.0' } };

async function watchOnce({ repo, home, memory, env }) {
  const file = path.join(home, 'probe.jsonl');
  writeFiles('', { [file]: '' });
  const extensions = {
    'bench.probe-1.0.0/package.json': JSON.stringify({ ...MANIFEST, main: 'main.js', activationEvents: ['*'] }),
    'bench.probe-1.0.0/main.js': probe(file),
  };
  const samples = () =>
    fs
      .readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const editor = await startEditor(env, {
    extensions,
    settings: { 'git.enabled': false, 'remote.autoForwardPorts': false },
  });
  try {
    const ui = await editor.open(repo);
    const cpuIn = async (seconds) => {
      const before = samples().at(-1).cpu;
      await ui.page.waitForTimeout(seconds * 1000);
      return samples().at(-1).cpu - before;
    };
    const quiet = async () => {
      while ((await cpuIn(2)) > 100);
      return samples();
    };
    const started = await quiet();
    const idle = await cpuIn(5);
    const topic = path.join(memory, fs.readdirSync(memory).at(-1));
    fs.writeFileSync(topic, fs.readFileSync(topic));
    const saved = (await quiet()).slice(started.length);

    await ui.page.evaluate(CLICK_TO_ROWS);
    await ui.expand('All Projects', true);
    // It is one block, which the probe misses if the editor starts that second.
    const activation = Number(/Started in (\d+) ms/.exec(editor.log())[1]);
    const longest = (some) => Math.max(...some.map(({ block }) => block));
    return {
      'click to a filled All Projects view': [await ui.page.evaluate('filled'), 'ms'],
      'activation to the first model': [activation, 'ms'],
      'longest block of the extension host at start': [Math.max(activation, longest(started)), 'ms'],
      'longest block after a topic is saved': [longest(saved), 'ms'],
      'memory added, workers included': [started.at(-1).memory - started[0].memory, 'MB'],
      'processor time in 5 idle seconds, the probe included': [idle, 'ms'],
    };
  } finally {
    await editor.stop();
  }
}

export const benchExtensionHost = () =>
  atBothSizes(async (scale, show) => {
    for (const [name, [value, unit]] of Object.entries(await watchOnce(benchMachine(scale)))) show(name, [value], unit);
  });
