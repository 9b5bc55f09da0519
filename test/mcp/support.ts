// The SDK's own client, connected to the built command line in a `world`.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/world';

/**
 * Starts `memory-lens mcp` for the current test. `call` gives a tool's answer and fails on an error, and `refusal` does
 * the opposite. A `path` that starts with `M/` is in the world's auto memory.
 */
export async function connect(w, { args = [], name = 'claude-code', env = {}, cwd = w.repo, clientOptions = {} } = {}) {
  const client = new Client({ name, version: '1.0.0' }, clientOptions);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    cwd,
    env: { ...w.env, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function textOf(tool: string, input, expectsError: boolean): Promise<string> {
    const sent = String(input.path).startsWith('M/') ? { ...input, path: w.at(input.path) } : input;
    const { content, isError = false } = await client.callTool({ name: tool, arguments: sent });
    const text = content.map((part) => part.text).join('\n');
    if (isError !== expectsError) throw new Error(`${tool} ${isError ? 'refused' : 'answered'}: ${text}`);
    return text;
  }
  return {
    client,
    pid: transport.pid,
    call: (tool: string, input = {}) => textOf(tool, input, false),
    refusal: (tool: string, input = {}) => textOf(tool, input, true),
  };
}
