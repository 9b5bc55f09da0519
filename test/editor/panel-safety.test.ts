import axe from 'axe-core';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/files';
import { demoWindow } from './demo-window';
import { THEMES } from './window';

const demo = demoWindow();

async function open(name) {
  await demo.ui.closeEditors();
  await demo.ui.run(`Memory Lens: Open ${name}`);
  return demo.ui.panel(`Memory ${name}`);
}

async function violations(panel) {
  await panel.evaluate(axe.source);
  const found = await panel.evaluate('axe.run().then(({ violations }) => violations)');
  return found.map(
    ({ id, nodes }) => `${id}: ${nodes.map(({ target, failureSummary }) => `${target} ${failureSummary}`)}`,
  );
}

test.for(Object.keys(THEMES))('axe-core finds nothing in either panel in %s', async (theme) => {
  const budget = await open('Budget');
  await demo.ui.theme(theme, budget);
  await budget.getByRole('checkbox', { name: 'Hero gradient' }).check();
  await budget.getByText('comes back', { exact: true }).waitFor();
  expect(await violations(budget)).toEqual([]);

  const graph = await open('Graph');
  expect(await violations(graph)).toEqual([]);
  await graph.getByRole('button', { name: 'Release process' }).first().click();
  await graph.getByRole('table').waitFor();
  await graph.getByRole('button', { name: /^project/ }).click();
  await graph.getByRole('button', { name: 'Show as List' }).click();
  expect(await violations(graph)).toEqual([]);
});

test('a memory full of scripts, images and command links runs nothing and requests nothing', async () => {
  const requests = [];
  const server = http.createServer((request, response) => response.end(void requests.push(request.url)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const hostile = [
    '<script>window.ran = 1</script><img src=x onerror="window.ran = 1"><svg onload="window.ran = 1">',
    `![pixel](${url}/a.png) <img src="${url}/b.png"> <link rel=stylesheet href="${url}/c.css">`,
    `<style>*{background:url(${url}/d.png)}</style><iframe src="${url}/e"></iframe>`,
    '[undo](command:memoryLens.undo) [new](command:workbench.action.files.newUntitledFile) [js](javascript:window.ran=1)',
  ].join(' ');
  writeFiles(demo.at('M/'), {
    'MEMORY.md': `## ${hostile}\n- ${hostile}\n- [Hostile <img src=${url}/f.png>](hostile.md)\n`,
    'hostile.md': `---\ndescription: ${hostile}\ntype: <img src=x>\n---\n${hostile}\n\n[[${hostile.slice(0, 90)}]]\n`,
  });
  fs.appendFileSync(demo.at('CLAUDE.md'), `\n## ${hostile}\n\n${hostile}\n`);

  async function expectInert(panel) {
    expect(
      await panel.locator('body').locator('img, iframe, style, link, script:not([src]), [onload], [onerror]').count(),
    ).toBe(0);
    expect(await panel.locator('a[href]:not([data-id])').count()).toBe(0);
    expect(await panel.evaluate('window.ran')).toBeUndefined();
  }
  const budget = await open('Budget');
  await budget.getByRole('checkbox', { name: 'Hostile <img' }).check();
  await budget.getByText('Frees').waitFor();
  await expectInert(budget);

  const graph = await open('Graph');
  for (const name of ['Hostile <img', 'MEMORY.md']) {
    await graph.getByRole('complementary').getByRole('button', { name }).first().click();
    await expect.poll(() => graph.locator('.title').textContent()).toContain(name);
    await expect.poll(() => graph.locator('.memory').textContent()).toContain('<script>window.ran = 1</script>');
    await graph.locator('.memory a', { hasText: 'new' }).first().click();
    await expectInert(graph);
  }
  await demo.ui.shot('hostile');
  expect(await demo.ui.page.locator('.tab .label-name').allTextContents()).toEqual(['Memory Graph']);

  // Were markup ever to get through, the page's policy would still stop it.
  await graph.evaluate((markup) => document.body.insertAdjacentHTML('beforeend', markup), hostile);
  await demo.ui.page.waitForTimeout(1000);
  expect([await graph.evaluate('window.ran'), requests]).toEqual([undefined, []]);
});
