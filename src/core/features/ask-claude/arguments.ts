// How Claude Code is started, so that it can read the project and propose, and can change nothing.
import type { Setup } from '../../loading/setup';
import { SERVER_NAME } from '../handoff/server-command';
import { WHILE_SERVER_STARTS } from './prompts';

/** What Claude Code is started for. */
export interface ClaudeRun {
  /** The program that runs as Node, and our command line's bundle. */
  readonly node: string;
  readonly script: string;
  /** The options of `memory-lens mcp`. */
  readonly serverOptions: readonly string[];
  readonly prompt: string;
  /** The first message, which is a fixed text. */
  readonly message: string;
}

/** These outrank the user's and the repository's settings. Their rules that deny a read still hold. */
const SETTINGS = {
  autoMemoryEnabled: false,
  disableAllHooks: true,
  // An agent of the user's could bring its own tools, or take ours away.
  agent: '',
  // Claude Code's built-in servers stay in spite of --strict-mcp-config.
  permissions: { deny: ['mcp__ide', 'mcp__claude-in-chrome', 'mcp__computer-use'] },
};

/** The server finds the same memory and the same state folder as this setup. */
function serverConfig({ machine, project }: Setup, { node, script, serverOptions }: ClaudeRun): object {
  const env = {
    ELECTRON_RUN_AS_NODE: '1',
    MEMORY_LENS_HOME: machine.stateDir,
    MEMORY_LENS_MANAGED_DIR: machine.managedDir,
    CLAUDE_CONFIG_DIR: machine.env.CLAUDE_CONFIG_DIR,
    CLAUDE_PROJECT_DIR: project?.cwd,
  };
  // With `alwaysLoad`, Claude needn't search for the tools once the server has started.
  return {
    mcpServers: { [SERVER_NAME]: { command: node, args: [script, 'mcp', ...serverOptions], env, alwaysLoad: true } },
  };
}

/**
 * The arguments of `claude`, which must be started in the start folder. None of them comes from a memory. Long texts
 * would overflow a command line, so `save` writes each to a file and gives its path.
 */
export function claudeArguments(
  setup: Setup,
  run: ClaudeRun,
  save: (text: string, extension: string) => string,
): string[] {
  const { checkout, cwd } = setup.project ?? {};
  return [
    // The message is first, since an option that takes a list would take it too.
    [run.message],
    ['--append-system-prompt-file', save(`${run.prompt}\n\n${WHILE_SERVER_STARTS}`, '.txt')],
    // There is no Bash, since even `git log` can write a file. With ToolSearch, Claude can wait for our server.
    ['--tools', 'Read,Grep,Glob,ToolSearch'],
    ['--strict-mcp-config', '--mcp-config', save(JSON.stringify(serverConfig(setup, run)), '.json')],
    ['--allowedTools', `mcp__${SERVER_NAME}`],
    ['--permission-mode', 'dontAsk'],
    ['--settings', save(JSON.stringify(SETTINGS), '.json')],
    checkout === undefined || checkout === cwd ? [] : ['--add-dir', checkout],
  ].flat();
}
