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

/**
 * The MCP SDK brings Ajv, which is a third of its size. It only uses that to check a form that a server has the user fill
 * in, and ours has none.
 */
const withoutAjv = {
  name: 'without-ajv',
  setup(bundler) {
    bundler.onLoad({ filter: /@modelcontextprotocol[/\\]server[/\\]dist[/\\]shimsNode\.mjs$/ }, () => ({
      contents: "export { default as process } from 'node:process'; export class DefaultJsonSchemaValidator {}",
    }));
  },
};

/** What the server imports from the MCP SDK and from Zod. The build warns of a name that is missing here. */
const SDK_EXPORTS = {
  '@modelcontextprotocol/server': 'CLIENT_INFO_META_KEY, McpServer',
  '@modelcontextprotocol/server/stdio': 'serveStdio, StdioServerTransport',
  'zod/v4': 'array, boolean, enum, int, number, object, preprocess, strictObject, string',
};
const sdkEntry = Object.entries(SDK_EXPORTS).map(([from, names]) => `export { ${names} } from '${from}';`);
const sdk = await build({
  ...common,
  stdin: { contents: sdkEntry.join('\n'), resolveDir: '.' },
  plugins: [withoutAjv],
  write: false,
});

/**
 * Node scans all the code of a file when it loads it, which for the SDK would slow every command by 13 ms. So the SDK is
 * bundled as a string, which only `mcp` compiles.
 */
const sdkAsString = {
  name: 'sdk-as-string',
  setup(bundler) {
    const filter = /^(?:@modelcontextprotocol\/|zod(?:\/|$)|compiled-sdk$)/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'sdk' }));
    bundler.onLoad({ filter, namespace: 'sdk' }, ({ path }) => {
      if (path !== 'compiled-sdk') return { contents: `export { ${SDK_EXPORTS[path] ?? ''} } from 'compiled-sdk';` };
      const source = JSON.stringify(sdk.outputFiles[0].text);
      return { contents: `require('node:vm').compileFunction(${source}, ['module', 'require'])(module, require);` };
    });
  },
};

/** The worker and the background threads share most of their code, so they share a bundle. Each starts from one line. */
const THREADS = { worker: './src/worker/main.ts', background: './src/worker/background.ts' };
const threadsEntry = Object.entries(THREADS).map(([name, file]) => `exports.${name} = () => require('${file}');`);

fs.rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({ ...common, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  build({ ...common, stdin: { contents: threadsEntry.join('\n'), resolveDir: '.' }, outfile: 'dist/threads.js' }),
  // One file, since Set Up Handoff copies it for the hooks. It tells by the second line whether that copy is old.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    plugins: [sdkAsString],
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
for (const name of Object.keys(THREADS)) fs.writeFileSync(`dist/${name}.js`, `require('./threads.js').${name}();\n`);

// Text that is all ASCII loads several times faster, and esbuild doesn't escape what stands in a pattern.
const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const file of ['dist/threads.js', 'dist/cli.js']) {
  const source = fs.readFileSync(file, 'utf8');
  assert.doesNotMatch(source, /\\[\u0080-\uffff]/);
  fs.writeFileSync(file, source.replace(/[\u0080-\uffff]/g, escape));
}

// The bundles hold other people's code, so their licences travel with them.
const inputs = [...results, sdk].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}\n\n${file ? fs.readFileSync(path.join(folder, file), 'utf8').trim() : license}\n`;
});
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
