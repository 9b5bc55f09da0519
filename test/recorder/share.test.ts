// The real Claude Code and the real Codex use the server that our own code has registered, and lose it again.
import { buildSync } from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { gitFolder } from '../support/files';
import { CLI } from '../support/world';
import { converse } from './observe';
import { installClaude, installCodex, runNode, withRoot } from './sandbox';

const TOOLS = ['doubtful', 'propose', 'read', 'search'];
const cwd = '/home/dev/shop/api';

/** How each agent's model calls a tool of ours, and which of them its first request offers. */
const AGENTS = {
  claude: {
    install: installClaude,
    call: (tool, input) => ({ name: `mcp__memory-lens__${tool}`, input }),
    // Claude Code only names an MCP tool in its prompt, until the model asks for more.
    listed: (request) => [...new Set(JSON.stringify(request).match(/(?<=mcp__memory-lens__)[a-z]+/g))],
  },
  codex: {
    install: installCodex,
    call: (name, input) => ({ namespace: 'mcp__memory_lens', name, input }),
    listed: ({ tools }) => tools.find(({ name }) => name === 'mcp__memory_lens')?.tools.map(({ name }) => name) ?? [],
  },
};

const ALLOWED = ['--allowedTools', 'mcp__memory-lens'];

const newTopic = (title, text) => ({ action: 'add', type: 'project', title, text, reason: 'The user said so.' });

function filesWith({ CLAUDE_CONFIG_DIR = undefined, CODEX_HOME = '/home/dev/.codex' }) {
  const memory = `${CLAUDE_CONFIG_DIR ?? '/home/dev/.claude'}/projects/-home-dev-shop/memory`;
  return {
    ...gitFolder('/home/dev/shop'),
    [`${memory}/MEMORY.md`]: '- [Old](old.md)\n',
    [`${memory}/old.md`]: 'The walrus deploys on Tuesdays.',
    [`${CODEX_HOME}/config.toml`]: '# Mine\n[mcp_servers.other]\ncommand = "true"\nenabled = false\n',
  };
}

function actionsIn(root: string, env) {
  const entryPoints = [path.join(__dirname, 'share-with.ts')];
  const alias = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };
  buildSync({ entryPoints, alias, bundle: true, platform: 'node', outfile: `${root}/opt/share-with.js` });
  const mounts = { '/opt/cli.js': CLI, '/opt/claude': installClaude(), '/opt/codex': installCodex() };
  return {
    shareWith: (agents) =>
      JSON.parse(runNode(root, ['/opt/share-with.js'], { cwd, mounts, input: JSON.stringify({ agents, env }) })),
    /** Gives the tools that the agent lists, and the answer to each call as JSON. Only its own folder is named to it. */
    talk(agent, calls = [], args = []) {
      const { install, call, listed } = AGENTS[agent];
      const own = agent === 'claude' ? { CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR } : { CODEX_HOME: env.CODEX_HOME };
      const toolCalls = calls.map(([tool, input]) => call(tool, input));
      const [first, ...later] = converse(install(), root, { agent, cwd, env: own, toolCalls, args });
      return { tools: listed(first).sort(), answers: later.map(({ messages }) => JSON.stringify(messages.at(-1))) };
    },
  };
}

test.for([
  ['the usual folders', {}],
  [
    'moved folders',
    {
      CLAUDE_CONFIG_DIR: '/home/dev/work account',
      CODEX_HOME: '/home/dev/codex home',
      MEMORY_LENS_HOME: "/home/dev/it's $my state",
    },
  ],
])("with %s, each agent searches, proposes and finds the other's proposal", ([, env]) => {
  const files = filesWith(env);
  const codexConfig = Object.keys(files).find((name) => name.endsWith('config.toml'));
  withRoot({ cwd, files }, (root) => {
    const { shareWith, talk } = actionsIn(root, env);
    expect(shareWith(['claude', 'codex'])).toEqual({ shared: ['claude', 'codex'], removed: [], problems: [] });

    const walrus = ['search', { query: 'walrus' }];
    const claude = talk('claude', [walrus, ['propose', newTopic('Reviews', 'The otter reviews on Fridays.')]], ALLOWED);
    const codex = talk('codex', [
      walrus,
      ['propose', newTopic('Backups', 'The heron keeps backups for a month.')],
      ['search', { query: 'otter' }],
    ]);
    for (const { tools, answers } of [claude, codex]) {
      expect(tools).toEqual(TOOLS);
      expect(answers[0]).toContain('The walrus deploys on Tuesdays.');
      expect(answers[1]).toContain('waits for the user');
    }
    expect(codex.answers[2]).toMatch(/unconfirmed, proposed by Claude\b.*The otter reviews/);
    expect(talk('claude', [['search', { query: 'heron' }]], ALLOWED).answers[0]).toMatch(
      /unconfirmed, proposed by Codex\b.*The heron keeps/,
    );

    expect(shareWith([])).toEqual({ shared: [], removed: ['claude', 'codex'], problems: [] });
    expect([talk('claude').tools, talk('codex').tools]).toEqual([[], []]);
    expect(fs.readFileSync(root + codexConfig, 'utf8')).toBe(files[codexConfig]);
  });
});

test('Claude Code asks before it uses even a read-only tool', () => {
  withRoot({ cwd, files: filesWith({}) }, (root) => {
    const { shareWith, talk } = actionsIn(root, {});
    shareWith(['claude']);
    expect(talk('claude', [['search', { query: 'walrus' }]]).answers[0]).toContain("haven't granted it yet");
  });
});
