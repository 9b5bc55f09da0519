// A sync that a hook of Claude Code starts. Whatever a hook prints at a session's start enters Claude's context.
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import type { Machine } from '../core/base/machine';
import { HOOK_WAIT_VARIABLE } from '../core/features/handoff/texts';
import { openProject } from '../core/loading/project';
import { readSyncSettings } from '../core/model/sync-state';
import { createRealMachine } from '../host/machine/machine';
import { syncInOwnProcess } from '../host/sync/own-process';

/** This fits the time that Claude Code gives a hook at a session's end, unless the hook asks for more. */
const DEFAULT_WAIT_SECONDS = 1.2;

const text = v.fallback(v.optional(v.string()), undefined);
const hookInput = v.object({ cwd: text, session_id: text, hook_event_name: text, source: text, reason: text });

/** What Claude Code tells a hook, and the folder that the session started in. */
export async function readHookInput(): Promise<v.InferOutput<typeof hookInput> & { folder: string }> {
  const input = v.parse(hookInput, await json(process.stdin).catch(() => ({})));
  return { ...input, folder: process.env.CLAUDE_PROJECT_DIR || (input.cwd ?? process.cwd()) };
}

/** Syncs if the project has sync on, and waits for as long as a hook may. A failure stays in the project's status. */
export async function syncInBackground(machine: Machine, folder: string): Promise<void> {
  if (!readSyncSettings({ machine, project: openProject(machine, folder) })) return;
  const seconds = Number(machine.env[HOOK_WAIT_VARIABLE]) || DEFAULT_WAIT_SECONDS;
  await syncInOwnProcess(__filename, folder, Math.max(0, seconds - process.uptime()) * 1000);
}

/** `sync --hook`. After a compaction the same session goes on, so that is no time to sync. */
export async function syncAsHook(): Promise<void> {
  try {
    const { folder, source } = await readHookInput();
    if (source !== 'compact') await syncInBackground(createRealMachine(), folder);
  } catch {
    // Claude Code would show a failure to the user.
  }
}
