import { spawn } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import type { Environment } from '../../core/machine';
import { codeOf } from '../errors';

/** Git couldn't answer. The message is words that can follow "since". */
export class GitFailure extends Error {}

/** A repository's configuration can name programs, and a partial clone would go to the network for what it lacks. */
const SAFE = [
  'core.fsmonitor=false',
  'protocol.allow=never',
  'log.showSignature=false',
  'core.quotePath=false',
].flatMap((setting) => ['-c', setting]);

/** Runs git with fixed arguments and no shell, and hands over its output in pieces that end at `separator`. */
export type Git = (args: readonly string[], separator: string, take: (piece: string) => unknown) => Promise<void>;

/** What `take` returns to end the run early. */
export const ENOUGH = Symbol('enough');

function environmentFor(env: Environment): Environment {
  // A hook's variables would point git at another repository, and a relative PATH at a program in this one.
  const own = Object.entries(env)
    .filter(([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|\w+_PATHSPECS)$/.test(name))
    .map(
      ([name, value]) =>
        [
          name,
          /^path$/i.test(name)
            ? value
                ?.split(delimiter)
                .filter((dir) => isAbsolute(dir))
                .join(delimiter)
            : value,
        ] as const,
    );
  return {
    ...Object.fromEntries(own),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

export const gitIn =
  (top: string, env: Environment, signal: AbortSignal | undefined): Git =>
  (args, separator, take) =>
    new Promise((resolve, reject) => {
      // With `-C` rather than a working folder, Windows doesn't look for git.exe in the repository.
      const child = spawn('git', ['-C', top, '--no-pager', ...SAFE, ...args], {
        env: environmentFor(env),
        signal,
        stdio: ['ignore', 'pipe', 'pipe'],
        windowsHide: true,
      });
      let [rest, errors, hasEnough] = ['', '', false];
      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        const pieces = chunk.split(separator);
        pieces[0] = rest + (pieces[0] ?? '');
        rest = pieces.pop() ?? '';
        hasEnough ||= pieces.some((piece) => take(piece) === ENOUGH);
        if (hasEnough) child.kill();
      });
      child.stderr.setEncoding('utf8').on('data', (chunk: string) => (errors = (errors + chunk).slice(-2000)));
      child.on('error', (error) =>
        reject(
          signal?.aborted
            ? error
            : new GitFailure(
                codeOf(error) === 'ENOENT' ? "git isn't installed" : `git didn't start (${error.message})`,
              ),
        ),
      );
      child.on('close', (status) => {
        if (rest && !hasEnough) take(rest);
        if (status === 0 || hasEnough) resolve();
        else {
          reject(
            new GitFailure(`git failed (${/^fatal: (.*)/m.exec(errors)?.[1] ?? `status ${status ?? 'unknown'}`})`),
          );
        }
      });
    });

export async function piecesOf(git: Git, args: readonly string[], separator = '\0'): Promise<string[]> {
  const pieces: string[] = [];
  await git(args, separator, (piece) => pieces.push(piece));
  return pieces;
}
