// Plays `claude` in the editor's terminal. It takes its tool calls from the home folder, and writes there what it was given.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const args = process.argv.slice(2);
const fileOf = (option) => fs.readFileSync(args[args.indexOf(option) + 1], 'utf8');
const [callsFile, runFile] = ['calls.json', 'run.json'].map((name) => path.join(os.homedir(), name));

const server = JSON.parse(fileOf('--mcp-config')).mcpServers['memory-lens'];
const client = new Client({ name: 'claude-code', version: '1' });
await client.connect(new StdioClientTransport(server));
for (const call of JSON.parse(fs.readFileSync(callsFile, 'utf8'))) await client.callTool(call);
await client.close();

const run = {
  args,
  server,
  cwd: process.cwd(),
  variable: process.env.FROM_THE_SETTING,
  isTerminal: process.stdin.isTTY,
  prompt: fileOf('--append-system-prompt-file'),
};
fs.writeFileSync(`${runFile}.tmp`, JSON.stringify(run));
fs.renameSync(`${runFile}.tmp`, runFile);
process.stderr.write('Please log in first.\n');
process.exit(1);
