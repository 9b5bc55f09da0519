import { build } from 'esbuild';
import assert from 'node:assert';
import fs from 'node:fs';
import path from 'node:path';

const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));

const common = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
  // jsonc-parser's CommonJS build loads its parts in a way that can't be bundled.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

fs.rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({ ...common, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  build({ ...common, entryPoints: ['src/worker/main.ts'], outfile: 'dist/worker.js' }),
  build({ ...common, entryPoints: ['src/worker/background.ts'], outfile: 'dist/background.js' }),
  // One file, since Set Up Handoff copies it for the hooks. It tells by the second line whether that copy is old.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    banner: { js: `#!/usr/bin/env node\n// memory-lens ${version}` },
  }),
  build({
    ...common,
    platform: 'browser',
    target: 'chrome128',
    entryPoints: { budget: 'src/webview/budget/main.tsx', graph: 'src/webview/graph/main.tsx' },
    outdir: 'dist/webview',
    loader: { '.svg': 'text' },
  }),
]);

// Text that is all ASCII loads several times faster, and esbuild doesn't escape what stands in a pattern.
const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const file of ['dist/worker.js', 'dist/cli.js']) {
  const source = fs.readFileSync(file, 'utf8');
  assert.doesNotMatch(source, /\\[\u0080-\uffff]/);
  fs.writeFileSync(file, source.replace(/[\u0080-\uffff]/g, escape));
}

// The bundles hold other people's code, so their licences travel with them.
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}\n\n${file ? fs.readFileSync(path.join(folder, file), 'utf8').trim() : license}\n`;
});
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
