// `npm run screenshots`: both panels in every theme, narrow and wide, on stores of several sizes.
import { startEditor, THEMES } from '../editor/window';
import { withDemo } from './demo';
import { growStore } from './grown-store';

const WIDTHS = { wide: 1440, narrow: 760 };

void withDemo(async ({ repo, memory, env }) => {
  // The made-up topics are all written from the same few sentences.
  const editor = await startEditor(env, { settings: { 'memoryLens.disabledRules': ['duplicate', 'conflict'] } });
  try {
    const ui = await editor.open(repo);
    for (const size of [0, 3, 40, 300]) {
      growStore(memory, size);
      await ui.page.waitForTimeout(2000);
      for (const name of ['Budget', 'Graph']) {
        await ui.closeEditors();
        await ui.run(`Memory Lens: Open ${name}`);
        const panel = await ui.panel(`Memory ${name}`);
        if (name === 'Graph' && size === 0) await panel.getByLabel('Store').selectOption({ index: 0 });
        if (name === 'Graph' && size === 40) await panel.getByRole('button', { name: 'Checkout flow' }).first().click();
        if (name === 'Budget' && size === 300) {
          for (const at of [0, 1, 2]) await panel.locator('.loaded').getByRole('checkbox').nth(at).check();
        }
        for (const [theme, kind] of Object.entries(THEMES)) {
          await ui.theme(theme, panel);
          for (const [shape, width] of Object.entries(WIDTHS)) {
            await ui.page.setViewportSize({ width, height: 900 });
            await panel.evaluate('scrollTo(0, 0)');
            await ui.page.waitForTimeout(500);
            await ui.shot(`panels/${name}-${size}-${kind.replace('vscode-', '')}-${shape}`.toLowerCase());
          }
        }
      }
    }
  } finally {
    await editor.stop();
  }
});
