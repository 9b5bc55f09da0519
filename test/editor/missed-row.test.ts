import { afterAll, expect, test } from 'vitest';
import { makeWorld, topic } from '../support/world';
import { startEditor } from './window';

// A click that meets a redraw reaches its command with `undefined` for the row. Another extension can send that at will.
const COMMANDS = ['prune', 'export', 'import', 'restoreDeleted', 'fitToBudget', 'openBudget'];
const extensions = {
  'test.miss-1.0.0/package.json': JSON.stringify({
    name: 'miss',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.96.0' },
    main: 'main.js',
    contributes: { commands: COMMANDS.map((name) => ({ command: `miss.${name}`, title: `Miss ${name}` })) },
  }),
  'test.miss-1.0.0/main.js': `const { commands } = require('vscode');
    exports.activate = () => ${JSON.stringify(COMMANDS)}.map((name) =>
      commands.registerCommand('miss.' + name, () => void commands.executeCommand('memoryLens.' + name, undefined)));`,
};
const w = makeWorld({ 'M/MEMORY.md': '- [A](a.md)\n', 'M/a.md': topic('a', 'Fact') });
let editor;

afterAll(() => editor?.stop().finally(w.remove));

test("a command that missed its row says so, and doesn't take this project's store for it", async () => {
  editor = await startEditor(w.env, {
    extensions,
    settings: { 'workbench.colorTheme': process.env.MEMORY_LENS_THEME ?? 'Dark Modern' },
  });
  const ui = await editor.open(w.repo);
  const notice = ui.notice('The view changed at that moment');
  for (const name of COMMANDS.slice(0, -1)) {
    await ui.run(`Miss ${name}`);
    await notice.waitFor();
    await ui.shot('missed-row');
    await ui.clearNotices();
    await notice.waitFor({ state: 'hidden' });
  }
  // The button in the view's title bar sends the same when no row has the focus.
  await ui.run('Miss openBudget');
  await ui.panel('Memory Budget');
  expect(await notice.isVisible()).toBe(false);
});
