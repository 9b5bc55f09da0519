// What a tool of the server is, and what it gets for each call.
import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod/v4';
import type { Snapshot } from '../core/model/snapshot';
import type { Topic } from '../core/model/stores/store';
import type { KnownSecrets } from '../core/secrets/secrets';
import type { CheckResult } from '../host/checks/check-project';
import type { MemoryFile } from './memory-files';

/** The flags of `memory-lens mcp`. */
export interface ServerOptions {
  readonly all?: boolean;
  readonly conversations?: boolean;
}

/** What one call works with. All of it is read from the disk when the call starts. */
export interface ToolCall {
  readonly snapshot: Snapshot;
  /** All that the agent may be shown of memory. */
  readonly files: readonly MemoryFile[];
  readonly known: KnownSecrets;
  /** Compares memory with the code. For a `topic` that hasn't changed since, a result of the last minute will do. */
  readonly check: (topic?: Topic) => Promise<CheckResult>;
  readonly options: ServerOptions;
  /** The agent's name, such as "Claude". */
  readonly by: string;
  /** Fires when the client cancels the call or goes away. */
  readonly signal: AbortSignal;
}

/** One tool. To add one, write a file that exports it, and add it to `TOOLS` in `server.ts`. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly input: Input;
  readonly annotations: ToolAnnotations;
  /** The flag without which it isn't listed. */
  readonly needs?: keyof ServerOptions;
  /**
   * Gives the lines of the answer, or throws a `Refusal` that tells the agent what to correct. The server masks the
   * secrets in each, but half a secret isn't recognised, so a tool masks a text before it cuts it.
   */
  run(call: ToolCall, input: z.output<Input>): Promise<readonly string[]> | readonly string[];
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> => tool;

/** A field that may be left out. Some models send null or an empty string for such a field, which means the same. */
export const optionalInput = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((sent) => (sent === null || sent === '' ? undefined : sent), schema.optional()).optional();

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
