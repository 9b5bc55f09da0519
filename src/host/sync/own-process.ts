// A sync in a process of its own, which outlives the one that starts it and has no terminal to prompt in.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

/** Runs a plain `sync` of the command line at `script` in `folder`, and waits at most `waitMs` for it to end. */
export async function syncInOwnProcess(script: string, folder: string, waitMs: number): Promise<void> {
  const child = spawn(process.execPath, [script, 'sync'], {
    cwd: folder,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  await Promise.race([once(child, 'exit'), setTimeout(waitMs, undefined, { ref: false })]);
  child.unref();
}
