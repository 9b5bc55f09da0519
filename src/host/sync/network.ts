// Runs the git commands that talk to the remote.
import { spawn, type ChildProcess } from 'node:child_process';
import type { Environment, Machine } from '../../core/base/machine';
import { commandFor } from '../git/git';
import { bestEffort } from '../state/write-context';
import { networkOverrides, networkVariables, withConnectionVariables } from './git-settings';

export interface NetworkOptions {
  /** Whether git may ask for a password in the terminal. */
  readonly mayPrompt?: boolean | undefined;
  /** Ends git, and makes the run reject with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** How long git may report no progress before the remote counts as offline. */
  readonly silenceMs?: number | undefined;
}

const SILENCE_MS = 30_000;

/** Git is also silent while the user signs in. */
const SILENCE_WITH_PROMPT_MS = 180_000;

/** An SSH connection that is kept for later can hold git's output open after git has ended. */
const LAST_OUTPUT_MS = 500;

const MAX_OUTPUT = 16_000;

/** Stands for git's output where it was ended for its silence. */
const NO_ANSWER = 'fatal: Connection timed out';

/** Git removes its lock files on this signal. A group also holds the programs that git has started. */
function end(child: ChildProcess, isGroup: boolean): void {
  const { pid } = child;
  if (isGroup && pid !== undefined) bestEffort(() => process.kill(-pid));
  else child.kill();
}

/** Runs git in the folder `top`. Gives nothing if that worked, and otherwise git's output, which is untrusted. */
export function runWithRemote(
  machine: Machine,
  top: string,
  args: readonly string[],
  { mayPrompt = false, signal, silenceMs = mayPrompt ? SILENCE_WITH_PROMPT_MS : SILENCE_MS }: NetworkOptions,
  ownEnv: Environment = {},
): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const { program, argv, options } = commandFor(
      withConnectionVariables(machine),
      top,
      [...networkOverrides(mayPrompt), ...args],
      { ...networkVariables(mayPrompt), ...ownEnv },
    );
    // A session of its own has no terminal. On Windows it would get a window instead.
    const detached = !mayPrompt && process.platform !== 'win32';
    const child = spawn(program, argv, { ...options, detached, stdio: ['ignore', 'pipe', 'pipe'] });
    // They are kept apart, so that one never cuts into a line of the other.
    const output = { stderr: '', stdout: '' };
    let timer = setTimeout(giveUp, silenceMs);

    function settle(failure: string | undefined): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      child.off('exit', awaitLastOutput);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      if (signal?.aborted) reject(signal.reason as Error);
      else resolve(failure);
    }
    function giveUp(): void {
      end(child, detached);
      settle(NO_ANSWER);
    }
    const finish = (): void => settle(child.exitCode === 0 ? undefined : `${output.stderr}\n${output.stdout}`);
    function awaitLastOutput(): void {
      clearTimeout(timer);
      timer = setTimeout(finish, LAST_OUTPUT_MS);
    }

    for (const name of ['stderr', 'stdout'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk: string) => {
        output[name] = (output[name] + chunk).slice(-MAX_OUTPUT);
        timer.refresh();
      });
    }
    signal?.addEventListener('abort', giveUp);
    child.on('error', (error) => settle(`fatal: git didn't start (${error.message})`));
    child.on('exit', awaitLastOutput).on('close', finish);
  });
}
