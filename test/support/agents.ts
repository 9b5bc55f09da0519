// Stand-ins for `claude` and `codex`, so that no test starts a real one. They know `mcp add` and `mcp remove`, and
// behave as the real ones do in test/recorder/share.test.ts.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { writeFiles } from './files';

const STAND_IN = `#!${process.execPath}
const fs = require('node:fs');
const path = require('node:path');
const { HOME, CLAUDE_CONFIG_DIR = HOME, CODEX_HOME = path.join(HOME, '.codex') } = process.env;
const isClaude = path.basename(__filename) === 'claude';
const [file, key, format] = isClaude
  ? [path.resolve(CLAUDE_CONFIG_DIR, '.claude.json'), 'mcpServers', JSON]
  : [path.resolve(CODEX_HOME, 'config.toml'), 'mcp_servers', require(${JSON.stringify(createRequire(__filename).resolve('smol-toml'))})];
const { values, positionals } = require('node:util').parseArgs({
  allowPositionals: true,
  options: { env: { type: 'string', multiple: true }, ...(isClaude && { scope: { type: 'string' } }) },
});
const [, action, name, command, ...args] = positionals;
fs.appendFileSync(path.join(__dirname, 'calls'), path.basename(__filename) + ' ' + action + '\\n');
const config = fs.existsSync(file) ? format.parse(fs.readFileSync(file, 'utf8')) : {};
const servers = (config[key] ??= {});
if (isClaude && (values.scope !== 'user' || (action === 'add') === name in servers)) process.exit(1);
if (action === 'remove') delete servers[name];
else servers[name] = { command, args, env: Object.fromEntries(values.env.map((pair) => pair.split(/=(.*)/s, 2))) };
fs.mkdirSync(path.dirname(file), { recursive: true });
fs.writeFileSync(file, format.stringify(config));
`;

/** Writes both programs into a folder, where they note each call in the file `calls`. `scripts` replaces or adds some. */
export function writeStandIns(folder: string, scripts = {}) {
  for (const [name, script] of Object.entries({ claude: STAND_IN, codex: STAND_IN, ...scripts })) {
    writeFiles(folder, { [name]: script });
    fs.chmodSync(path.join(folder, name), 0o755);
  }
}

/** Changes the environment of an editor so that it finds the stand-ins. */
export function putStandInsFirst(env: Record<string, string>, scripts = {}) {
  const folder = path.join(env.HOME, 'stand-ins');
  writeStandIns(folder, scripts);
  env.PATH = `${folder}${path.delimiter}${process.env.PATH}`;
}
