// The `conversations` tool on 200 MB of transcripts, through the real server. Linux reports the process's peak memory.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gitFolder, newFolderIn, writeFiles } from '../support/files';
import { seeded } from '../support/seeded';
import { claude, transcriptName, transcriptOf, user } from '../support/transcripts';
import { print, timed } from './figures';

const CLI = path.join(__dirname, '../../dist/cli.js');
const CONVERSATIONS = 100;
const BYTES_IN_CONVERSATION = 2_000_000;
const RULE = 'Never deploy the walrus on a Friday.';

const random = seeded();
const COMMON = 'the the the a a to to of and in is it not for this that with test file should token always'.split(' ');
const pick = (list) => list[Math.floor(random() * list.length)];
const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu'.split(' ');
const RARE = Array.from({ length: 5000 }, () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES));

/** Sentences of twelve words, half of which are common. */
const prose = (sentences) =>
  Array.from({ length: sentences }, () =>
    Array.from({ length: 12 }, () => pick(random() < 0.5 ? COMMON : RARE)).join(' '),
  ).join('. ');

const TOOL_OUTPUT = prose(200);

/** Each gives the rows of one turn. */
const KINDS = {
  'mostly tool output': () => [
    user(prose(2)),
    claude([{ type: 'tool_use', name: 'Read', input: { file_path: 'a.ts' } }]),
    user([{ type: 'tool_result', content: TOOL_OUTPUT }]),
    claude(prose(10)),
  ],
  'only short user messages': () => [user(prose(1 + Math.floor(random() * 8)))],
  'only long user messages': () => [user(prose(300))],
};

function writeConversations(home: string, repo: string, turn) {
  for (let number = 0; number < CONVERSATIONS; number++) {
    const rows = [];
    for (let bytes = 0; bytes < BYTES_IN_CONVERSATION;) {
      for (const row of turn()) {
        rows.push(JSON.stringify({ ...row, cwd: repo }));
        bytes += rows.at(-1).length;
      }
    }
    if (number % 40 === 0) rows.push(user(RULE));
    writeFiles(home, { [transcriptName(number, repo).slice('~/'.length)]: transcriptOf(rows, repo) });
  }
}

async function measure(home: string, repo: string, kind: string) {
  const env = { HOME: home, MEMORY_LENS_MANAGED_DIR: path.join(home, 'managed') };
  const args = [CLI, 'mcp', '--conversations'];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: repo, env });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  const search = (query, expected) =>
    timed(1, async () => {
      const result = await client.callTool({ name: 'conversations', arguments: { query } }, { timeout: 600_000 });
      if (!JSON.stringify(result).includes(expected)) throw new Error(JSON.stringify(result));
    });
  try {
    print(`${kind}: the first search`, await search('walrus', RULE));
    print(`${kind}: a word in every conversation`, await search('test', '100 of 100'));
    print(`${kind}: an empty query`, await search('', RULE));
    const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${transport.pid}/status`, 'utf8'));
    print(`${kind}: peak memory`, [(Number(kilobytes) * 1024) / 1e6], 'MB');
  } finally {
    await client.close();
  }
}

export async function benchConversations() {
  if (process.platform !== 'linux') return console.log('The part `conversations` needs Linux.');
  for (const [kind, turn] of Object.entries(KINDS)) {
    const home = newFolderIn(os.tmpdir());
    const repo = path.join(home, 'shop');
    writeFiles(home, gitFolder('shop'));
    writeConversations(home, repo, turn);
    await measure(home, repo, kind).finally(() => fs.rmSync(home, { recursive: true }));
  }
}
