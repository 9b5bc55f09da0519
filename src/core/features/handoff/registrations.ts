// Which agents have our server. Their files are read for that, which also works when a program is gone.
import * as v from 'valibot';
import { readParsed, readText, type TextFile } from '../../base/files';
import type { Machine } from '../../base/machine';
import { withoutBom } from '../../base/text';
import { MAX_ACCOUNT_FILE_BYTES } from '../../loading/account';
import { codexHomeOf } from '../../loading/codex-config';
import { readCodexConfigFile } from '../../loading/codex-toml';
import type { Setup } from '../../loading/setup';
import { isOurServer, SERVER_NAME, serverCommandFor, type ServerCommand } from './server-command';

export const AGENTS = ['claude', 'codex', 'chat'] as const;

/** An agent that memory can be shared with. `chat` is the editor's own, and the others are the names of programs. */
export type Agent = (typeof AGENTS)[number];

export const AGENT_NAMES: Record<Agent, string> = { claude: 'Claude Code', codex: 'Codex', chat: "VS Code's chat" };

/** What an agent has under our server's name, and the file that says so. */
export type Registration = { readonly file: string } & (
  | { readonly kind: 'none' }
  | { readonly kind: 'ours'; readonly server: ServerCommand }
  | { readonly kind: 'users-own' }
  | { readonly kind: 'unreadable'; readonly cause: string }
);

/** The entry with our name in a file's table of servers, or why the file gives none. */
type Found = { readonly entry: unknown } | { readonly cause: string };

const table = v.record(v.string(), v.unknown());
const valueOf = (values: unknown, key: string): unknown => (v.is(table, values) ? values[key] : undefined);

/** `.claude.json` also holds account data, so only this entry is kept. */
function findInClaudeJson({ text }: TextFile): Found {
  try {
    return { entry: valueOf(valueOf(JSON.parse(withoutBom(text)), 'mcpServers'), SERVER_NAME) };
  } catch {
    return { cause: 'it is not valid JSON' };
  }
}

function findForClaude(machine: Machine, file: string): Found {
  const read = readParsed(machine, file, findInClaudeJson, MAX_ACCOUNT_FILE_BYTES);
  if (read.kind === 'missing') return { entry: undefined };
  return read.kind === 'read' ? read.value : read;
}

function findForCodex(machine: Machine, file: string): Found {
  const [config] = readCodexConfigFile(machine, file);
  return config?.fault ?? { entry: valueOf(config?.values.mcp_servers, SERVER_NAME) };
}

/** The editor keeps no list of servers, but asks for them in each window. So this file is ours, and holds node's path. */
function findForChat(machine: Machine, file: string): Found {
  const node = readText(machine, file)?.trim();
  return { entry: node ? serverCommandFor(machine, node) : undefined };
}

const FINDERS = { claude: findForClaude, codex: findForCodex, chat: findForChat };

function fileOf(setup: Setup, agent: Agent): string {
  const { paths, stateDir } = setup.machine;
  if (agent === 'claude') return setup.accountFile;
  return agent === 'codex' ? paths.join(codexHomeOf(setup), 'config.toml') : paths.join(stateDir, 'shared-with-chat');
}

/** Reads what an agent has now, for all of the user's projects. */
export function readRegistration(setup: Setup, agent: Agent): Registration {
  const file = fileOf(setup, agent);
  const found = FINDERS[agent](setup.machine, file);
  if ('cause' in found) return { file, kind: 'unreadable', cause: found.cause };
  if (isOurServer(setup.machine, found.entry)) return { file, kind: 'ours', server: found.entry };
  return { file, kind: found.entry === undefined ? 'none' : 'users-own' };
}

/** The agents that have our server now. */
export const agentsSharedWith = (setup: Setup): Agent[] =>
  AGENTS.filter((agent) => readRegistration(setup, agent).kind === 'ours');
