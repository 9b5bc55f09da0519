// Share with Other Agents, the second step of Set Up Handoff.
import {
  AGENT_NAMES,
  AGENTS,
  agentsSharedWith,
  readRegistration,
  type Agent,
} from '../../../core/features/handoff/registrations';
import { serverCommandFor, type ServerCommand } from '../../../core/features/handoff/server-command';
import { describeAgent, describeShareResult, shareWith } from '../../../host/writing/share';
import type { ChatServer } from '../../../protocol/window';
import { withProgress } from '../../services/callbacks';
import { editor, handleEditorCalls } from '../../services/editor';
import { confirm, maskForPicker, showInfo, showWarning } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { onDidChangeWindow, onDidFocusWindow, windowState } from '../../services/window';
import { runCommand } from '../../ui/commands';
import { writeContextOf } from '../../ui/edits/run-plan';
import { pickMany } from '../../ui/pickers';

const DETAILS: Record<Agent, string> = {
  claude: 'Adds the memory-lens MCP server for every project, with "claude mcp add"',
  codex: 'Adds the memory-lens MCP server for every project, with "codex mcp add"',
  chat: 'Offers the memory-lens MCP server in every trusted window',
};

/** The server for this window's chat, if the user has chosen that and the window has a trusted folder. */
function chatServerOf({ snapshot: { setup, start } }: SnapshotModel): ChatServer | undefined {
  if (!windowState().isTrusted || start.folder === undefined) return undefined;
  const registration = readRegistration(setup, 'chat');
  return registration.kind === 'ours' ? { ...registration.server, cwd: start.folder } : undefined;
}

/** Answers when the editor asks for the server, and has it ask again when the answer may have changed. */
export function registerChatServer(model: SnapshotModel): void {
  const announce = (): void => void editor.chatServerMayHaveChanged();
  handleEditorCalls({ chatServer: () => chatServerOf(model) });
  model.onDidChange(announce);
  onDidChangeWindow(({ isTrusted }) => isTrusted, announce);
  // The choice may have changed in another window.
  onDidFocusWindow(announce);
}

/** Makes `wanted` the agents that have the server, and says what came of it. */
export async function shareAndNotify(model: SnapshotModel, wanted: ReadonlyMap<Agent, ServerCommand>): Promise<void> {
  const context = { ...writeContextOf(model), setup: model.snapshot.setup };
  const result = await withProgress({ title: 'Updating your agents' }, shareWith(context, wanted));
  await editor.chatServerMayHaveChanged();
  const summary = describeShareResult(result);
  const buttons = result.shared.length > 0 ? ['Change…'] : [];
  if (summary) void showInfo(summary, ...buttons).then(async (choice) => choice && runCommand('setUpHandoff'));
  // A notification would cut off the cause, and what to run by hand.
  if (result.problems.length > 0) await confirm('Not every agent could be updated', result.problems.join('\n\n'));
}

/** Asks which agents may read memory. Those that can are ticked, and Escape changes nothing. */
export async function askWhoToShareWith(model: SnapshotModel, node: string): Promise<void> {
  const { setup } = model.snapshot;
  const hasChat = await editor.hasChatServers();
  const shared = agentsSharedWith(setup);
  const ticked = await pickMany({
    title: 'Share with Other Agents',
    placeholder: 'Tick the agents that may read your memory and propose changes',
    staysOpen: true,
    items: AGENTS.map((agent) => ({
      agent,
      label: AGENT_NAMES[agent],
      description: maskForPicker(describeAgent(setup, agent, hasChat)),
      detail: DETAILS[agent],
      picked: shared.includes(agent),
    })),
  });
  if (!ticked) return;
  const server = serverCommandFor(setup.machine, node);
  const wanted = new Map(ticked.map(({ agent }) => [agent, server]));
  // Another editor on this machine may have made that choice, and then it stays.
  if (!hasChat && !shared.includes('chat') && wanted.delete('chat')) {
    showWarning("Can't share memory with this editor's chat: that needs VS Code 1.101 or later.");
  }
  await shareAndNotify(model, wanted);
}
