import { spawn, spawnSync } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import type { Environment, Machine } from '../../core/base/machine';
import { gitDirsOf } from '../../core/loading/project';
import { realDisk } from '../disk/disk';
import { codeOf } from '../disk/errors';
import { findGit, GIT_VARIABLE } from '../disk/programs';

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

const NOT_INSTALLED = "git isn't installed";

/** By the variables that decide it. A git that is missing is looked for again. */
const programs = new Map<string, string>();

function programFor({ env, paths }: Machine): string | undefined {
  const key = JSON.stringify([env[GIT_VARIABLE], env.PATH, env.Path]);
  // The PATH is the user's own, and may name a share.
  const program = programs.get(key) ?? findGit({ disk: realDisk, env, paths }, process.platform);
  if (program !== undefined) programs.set(key, program);
  return program;
}

/** How to start git in a folder. Throws where it can't be, or would follow a `.git` file to a host that the disk refuses. */
function commandFor(machine: Machine, top: string, args: readonly string[]) {
  const program = programFor(machine);
  if (program === undefined) throw new GitFailure(NOT_INSTALLED);
  for (const folder of gitDirsOf(machine, top)) {
    const stat = machine.disk.stat(folder);
    if (stat.kind === 'failed') throw new GitFailure(`git's own folder can't be read: ${stat.cause}`);
  }
  const options = { env: environmentFor(machine.env), windowsHide: true };
  return { program, argv: ['-C', top, '--no-pager', ...SAFE, ...args], options };
}

const WAIT_MS = 10_000;

/** Waits for git's whole output, which is missing if git fails. For the few questions that can't be asked ahead. */
export function gitOutput(machine: Machine, top: string, args: readonly string[]): string | undefined {
  try {
    const { program, argv, options } = commandFor(machine, top, args);
    const { status, stdout } = spawnSync(program, argv, {
      ...options,
      encoding: 'utf8',
      maxBuffer: Infinity,
      timeout: WAIT_MS,
    });
    return status === 0 ? stdout : undefined;
  } catch (error) {
    if (error instanceof GitFailure) return undefined;
    throw error;
  }
}

export const gitIn =
  (top: string, machine: Machine, signal: AbortSignal | undefined): Git =>
  (args, separator, take) =>
    new Promise((resolve, reject) => {
      const { program, argv, options } = commandFor(machine, top, args);
      const child = spawn(program, argv, { ...options, signal, stdio: ['ignore', 'pipe', 'pipe'] });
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
            : new GitFailure(codeOf(error) === 'ENOENT' ? NOT_INSTALLED : `git didn't start (${error.message})`),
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
