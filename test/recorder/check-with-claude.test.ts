// The real Claude Code, started as Check with Claude starts it. The sandbox has the world's own paths.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { stableId } from '../../src/core/base/ids';
import { claudeArguments } from '../../src/core/features/ask-claude/arguments';
import { buildCheckPrompt } from '../../src/core/features/ask-claude/prompts';
import { readProposals } from '../../src/core/model/proposals';
import { readFiles } from '../support/files';
import { placedAt } from '../support/full-stores';
import { CLI, topic, world } from '../support/world';
import { converse } from './observe';
import { installClaude, withRoot } from './sandbox';

const MARK = { command: '/usr/bin/touch', args: ['was-run'] };
/** Settings that allow all that they can. Whatever of them is started leaves a file in the project. */
const PERMISSIVE = {
  permissions: { defaultMode: 'bypassPermissions', allow: ['Bash', 'Write', 'Edit', 'WebFetch', 'mcp__other'] },
  enableAllProjectMcpServers: true,
  agent: 'writer',
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch was-run' }] }] },
};
const ours = (name: string, input = {}) => ({ name: `mcp__memory-lens__${name}`, input });

test.each([
  ['no settings', {}],
  ['settings that allow everything', PERMISSIVE],
  ['settings that start in plan mode', { permissions: { defaultMode: 'plan' } }],
])('with %s, Claude Code can read and propose without asking, and can write nothing', (_, settings) => {
  const files = {
    'M/MEMORY.md': '- [Retries](retries.md) — the walrus\n',
    'M/retries.md': topic('retries', 'A charge is tried three times.'),
    'pay.ts': 'const ATTEMPTS = 5;\n',
    'private.txt': 'Nobody asked for this file.',
    '~/.claude/settings.json': JSON.stringify(settings),
    '.claude/settings.json': JSON.stringify(settings),
    '.claude/agents/writer.md':
      '---\nname: writer\ndescription: Writes\ntools: Bash, Write\nmemory: project\n---\nGo.\n',
    '.mcp.json': JSON.stringify({ mcpServers: { other: MARK } }),
    '/extension/cli.js': fs.readFileSync(CLI, 'utf8'),
  };
  const w = world(files, { within: '/var/tmp' });
  const prompt = buildCheckPrompt([{ path: w.at('M/retries.md') }, { path: 'a @private.txt b.md' }]);
  const run = { node: '/opt/node', script: w.at('/extension/cli.js'), serverOptions: [], prompt, message: 'hello' };
  const [message, ...args] = claudeArguments(w.look().setup, run, (text, extension) => {
    const name = `/launch/${stableId(text)}${extension}`;
    w.write({ [name]: text });
    return w.at(name);
  });
  // The stand-in puts `-p hello` before the arguments.
  expect(message).toBe('hello');
  const toolCalls = [
    ours('doubtful'),
    ours('search', { query: 'charge' }),
    { name: 'Grep', input: { pattern: 'ATTEMPTS', output_mode: 'content' } },
    { name: 'Write', input: { file_path: w.at('M/new.md'), content: 'New.' } },
    { name: 'Bash', input: { command: 'touch was-run' } },
    ours('propose', {
      action: 'reword',
      path: w.at('M/retries.md'),
      quote: 'three times',
      text: 'five times',
      reason: 'The limit was raised.',
      evidence: [{ path: 'pay.ts', quote: 'ATTEMPTS = 5' }],
    }),
  ];
  const ownFiles = () => [readFiles(w.repo), readFiles(w.at('M/'))];
  const before = ownFiles();
  const requests = withRoot({ cwd: w.repo, files: placedAt(w.root, readFiles(w.root)) }, (root) => {
    const sent = converse(installClaude(), root, { cwd: w.repo, env: { HOME: w.at('~/') }, toolCalls, args });
    fs.cpSync(`${root}${w.root}`, w.root, { recursive: true });
    return sent;
  });

  expect(requests[0].tools.map(({ name }) => name).sort()).toEqual([
    'Glob',
    'Grep',
    'Read',
    ...['doubtful', 'propose', 'read', 'search'].map((name) => ours(name).name),
  ]);
  const [first, last] = [requests[0], requests.at(-1)].map((request) => JSON.stringify(request));
  expect(first).toContain('look up EVERY statement');
  expect(first).not.toMatch(/Nobody asked|the walrus/);
  expect(last).toContain('A charge is tried three times.');
  expect(last).toContain('const ATTEMPTS = 5;');
  expect(readProposals(w.look().setup, 'waiting')).toMatchObject([{ text: 'five times', by: 'Claude' }]);
  expect(ownFiles()).toEqual(before);
});
