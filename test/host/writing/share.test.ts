import fs from 'node:fs';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { planRemoveHandoff, planSetUpHandoff } from '../../../src/core/features/handoff/handoff';
import { AGENTS, agentsSharedWith } from '../../../src/core/features/handoff/registrations';
import { serverCommandFor } from '../../../src/core/features/handoff/server-command';
import { findAgentCommand } from '../../../src/host/disk/programs';
import { installHandoffScript } from '../../../src/host/writing/handoff';
import { describeAgent, describeShareResult, shareWith } from '../../../src/host/writing/share';
import { writeStandIns } from '../../support/agents';
import { memoryMachine } from '../../support/memory-machine';
import { CLI, world } from '../../support/world';

const CLAUDE = '~/.claude.json';
const CODEX = '~/.codex/config.toml';
const SCRIPT = '/state/bin/memory-lens.cjs';

/** A world whose PATH has the stand-ins and nothing else. */
function worldWithAgents(files = {}, scripts = {}) {
  const w = world(files);
  writeStandIns(w.at('/bin'), scripts);
  w.env.PATH = w.at('/bin');
  function share(agents, { node = '/opt/node', timeout = undefined } = {}) {
    const server = serverCommandFor(w.context.machine, node);
    return shareWith({ ...w.context, setup: w.look().setup, timeout }, new Map(agents.map((agent) => [agent, server])));
  }
  return {
    ...w,
    share,
    shared: () => agentsSharedWith(w.look().setup),
    described: (hasChat = true) => AGENTS.map((agent) => describeAgent(w.look().setup, agent, hasChat)),
    calls: () => w.read('/bin/calls')?.trim().split('\n') ?? [],
  };
}

test('each agent gets the server only by choice, keeps it without another call, and loses it when left out', async () => {
  const w = worldWithAgents();
  expect(await w.share([])).toEqual({ shared: [], removed: [], problems: [] });
  expect([w.calls(), w.described()]).toEqual([[], ['', '', '']]);

  await w.share(['claude', 'chat']);
  expect(w.described()).toEqual(['shared now', '', 'shared now']);
  expect(JSON.parse(w.read(CLAUDE)).mcpServers['memory-lens']).toEqual({
    command: '/opt/node',
    args: [w.at(SCRIPT), 'mcp'],
    env: { MEMORY_LENS_HOME: w.at('/state'), MEMORY_LENS_MANAGED_DIR: w.at('/managed') },
  });

  expect(describeShareResult(await w.share(['claude', 'codex']))).toBe(
    "Claude Code and Codex can now read each project's memory and your global instructions, and propose changes. Start a new conversation to use this. Memory is no longer shared with VS Code's chat.",
  );
  expect([w.shared(), w.calls()]).toEqual([
    ['claude', 'codex'],
    ['claude add', 'codex add'],
  ]);
  expect(await w.share([])).toEqual({ shared: [], removed: ['claude', 'codex'], problems: [] });
  expect(w.shared()).toEqual([]);
});

test('moved folders reach both programs and the server, also with awkward or relative names', async () => {
  const w = worldWithAgents();
  const state = w.at(`/it's $my "state"; a=b`);
  w.context.machine.stateDir = state;
  Object.assign(w.env, { CLAUDE_CONFIG_DIR: w.at('/work account'), CODEX_HOME: 'codex-home', API_TOKEN: 'private' });
  expect((await w.share(['claude', 'codex'])).problems).toEqual([]);
  const server = {
    command: '/opt/node',
    args: [`${state}/bin/memory-lens.cjs`, 'mcp'],
    env: {
      MEMORY_LENS_HOME: state,
      MEMORY_LENS_MANAGED_DIR: w.at('/managed'),
      CLAUDE_CONFIG_DIR: w.at('/work account'),
      CODEX_HOME: 'codex-home',
    },
  };
  expect(JSON.parse(w.read('/work account/.claude.json')).mcpServers['memory-lens']).toEqual(server);
  expect(parse(w.read('codex-home/config.toml')).mcp_servers['memory-lens']).toEqual(server);
  expect([w.read(CLAUDE), w.read(CODEX)]).toEqual([undefined, undefined]);
});

test('a registration is renewed when node or the state folder has moved', async () => {
  const w = worldWithAgents();
  await w.share(AGENTS);
  expect((await w.share(AGENTS, { node: '/new/node' })).problems).toEqual([]);
  for (const file of [CLAUDE, CODEX, '/state/shared-with-chat']) expect(w.read(file)).toContain('/new/node');
  w.context.machine.stateDir = w.at('/moved');
  await w.share(['claude', 'codex'], { node: '/new/node' });
  for (const file of [CLAUDE, CODEX]) expect(w.read(file)).toContain(w.at('/moved/bin/memory-lens.cjs'));
});

test.for([
  { command: 'memory-lens', args: ['mcp'] },
  { url: 'https://example.com/mcp' },
  { command: 'node', args: ['/s/bin/memory-lens.cjs', 'mcp'], env: {} },
  { command: 'node', args: ['/s/bin/memory-lens.cjs', 'mcp', '--all'], env: { MEMORY_LENS_HOME: '/s' } },
])("the user's own server %j is neither replaced nor removed", async (own) => {
  const servers = { 'memory-lens': own };
  const w = worldWithAgents({
    [CLAUDE]: `\uFEFF${JSON.stringify({ mcpServers: servers })}`,
    [CODEX]: stringify({ mcp_servers: servers }).replaceAll('\n', '\r\n'),
  });
  expect(w.described()[1]).toBe('has your own memory-lens server, which stays');
  expect((await w.share(['claude', 'codex'])).problems).toEqual([
    `Can't share memory with Claude Code: ${CLAUDE} has your own server named memory-lens, which stays.`,
    `Can't share memory with Codex: ${CODEX} has your own server named memory-lens, which stays.`,
  ]);
  expect([(await w.share([])).problems, w.calls()]).toEqual([[], []]);
});

test.for([
  ['echo "WARNING: noise" >&2; echo "Blocked by policy." >&2; exit 1', '"claude mcp add" failed: Blocked by policy.'],
  ['exit 3', '"claude mcp add" failed: it ended with 3.'],
  ['read answer; exit 4', '"claude mcp add" failed: it ended with 4.'],
  ['exit 0', `claude reported no error, but didn't change ${CLAUDE}.`],
])("a program that runs '%s' is named with the cause, and the others go on", async ([script, cause]) => {
  const w = worldWithAgents({}, { claude: `#!/bin/sh\n${script}\n` });
  expect(await w.share(AGENTS)).toEqual({
    shared: ['codex', 'chat'],
    removed: [],
    problems: [`Can't share memory with Claude Code: ${cause}`],
  });
});

test('a program that hangs is ended', async () => {
  const w = worldWithAgents({}, { codex: "#!/bin/sh\ntrap '' TERM\nexec /bin/sleep 600\n" });
  expect((await w.share(['codex'], { timeout: 50 })).problems).toEqual([
    `Can't share memory with Codex: "codex mcp add" failed: it didn't answer in time.`,
  ]);
});

test('a program that is gone says so, and its removal says what to do by hand', async () => {
  const w = worldWithAgents();
  await w.share(['claude', 'chat']);
  for (const name of ['claude', 'codex']) fs.rmSync(w.at(`/bin/${name}`));
  expect(w.described(false)).toEqual([
    'shared now, but not installed',
    'not installed',
    'shared now, but not available in this editor',
  ]);
  expect(await w.share(['codex'])).toEqual({
    shared: [],
    removed: ['chat'],
    problems: [
      `Can't take the server out of Claude Code: claude is not installed, or not on the PATH. Run "claude mcp remove --scope user memory-lens" yourself, or delete that server from ${CLAUDE}.`,
      "Can't share memory with Codex: codex is not installed, or not on the PATH.",
    ],
  });
});

test('no program runs on a damaged file, and removal names one only if our server is in it', async () => {
  const w = worldWithAgents({ [CLAUDE]: '{"mcpServers":' });
  await w.share(['codex']);
  w.write({ [CODEX]: `${w.read(CODEX)}\n[oops` });
  expect((await w.share(['claude'])).problems).toEqual([
    `Can't share memory with Claude Code: ${CLAUDE} can't be read: it is not valid JSON.`,
    expect.stringContaining(`Can't take the server out of Codex: ${CODEX} can't be read: it is not valid TOML`),
  ]);
  expect([(await w.share([])).problems.length, w.calls()]).toEqual([1, ['codex add']]);
});

test('Undo of the set-up leaves the script that the agents start, and Remove works on whatever is left', async () => {
  const w = worldWithAgents();
  installHandoffScript(w.context, CLI);
  await w.apply((now) => planSetUpHandoff(now, process.execPath));
  await w.share(['codex']);
  await w.undo();
  expect([w.look().skills, fs.readdirSync(w.at('/state/bin'))]).toEqual([[], ['memory-lens.cjs']]);

  await w.apply(planRemoveHandoff);
  expect(w.read(SCRIPT)).toBeUndefined();
  expect((await w.apply(planRemoveHandoff)).plan.changes).toEqual([]);
  await w.share([]);
  await expect(w.apply(planRemoveHandoff)).rejects.toThrow('Handoff is not set up.');
});

test('a program that the project brings is passed over', () => {
  const w = worldWithAgents();
  writeStandIns(w.at('tools'));
  w.env.PATH = `${w.at('tools')}:${w.at('/bin')}`;
  expect(findAgentCommand(w.look().setup, 'codex')).toEqual([w.at('/bin/codex')]);
});

const NPM = 'C:\\npm\\node_modules';

test.for([
  ['claude', ['C:/me/.local/bin/claude.exe'], ['C:\\me\\.local\\bin\\claude.exe']],
  [
    'claude',
    ['C:/npm/claude.cmd', `${NPM}/@anthropic-ai/claude-code/bin/claude.exe`, 'C:/me/.local/bin/claude.exe'],
    [`${NPM}\\@anthropic-ai\\claude-code\\bin\\claude.exe`],
  ],
  [
    'codex',
    ['C:/npm/codex.cmd', `${NPM}/@openai/codex/bin/codex.js`, 'C:/node/node.exe'],
    ['C:\\node\\node.exe', `${NPM}\\@openai\\codex\\bin\\codex.js`],
  ],
  ['codex', ['C:/npm/codex.cmd', 'codex.exe'], undefined],
])('on Windows, %s with the files %j is started as %j', ([name, files, expected]) => {
  const machine = memoryMachine(Object.fromEntries(files.map((file) => [file, 'x'])), {
    platform: 'win32',
    home: 'C:\\me',
    env: { Path: '.;C:\\npm;C:\\node' },
  });
  expect(findAgentCommand({ machine, project: undefined }, name)).toEqual(expected);
});
