// Asks the real Codex what it would send to its model. That needs neither a network nor an account.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { fillRoot, newRoot, RUN_OPTIONS, sandboxArguments } from './sandbox';

/** The part of the prompt that holds the instruction files, with their text as its group. */
const INSTRUCTIONS = /^# AGENTS\.md instructions.*\n\n<INSTRUCTIONS>\n([^]*)\n<\/INSTRUCTIONS>$/;

function instructionsIn(prompt) {
  const texts = prompt.filter(({ role }) => role === 'user').flatMap(({ content }) => content.map(({ text }) => text));
  if (!texts.includes('hello')) throw new Error("Codex's output no longer has the form that the recorder knows.");
  return texts.map((text) => INSTRUCTIONS.exec(text)?.[1]).find(Boolean) ?? '';
}

/** The text that Codex takes from a case's instruction files, or the error with which it refuses to start. */
export async function observeCodex(program: string, recorded) {
  const root = newRoot();
  try {
    fillRoot(root, recorded);
    const sandbox = sandboxArguments(root, { '/opt/codex': program }, recorded.cwd);
    const env = Object.entries<string>(recorded.env ?? {}).flatMap((pair) => ['--setenv', ...pair]);
    const args = [...sandbox, ...env, '/opt/codex', 'debug', 'prompt-input', 'hello'];
    const { stdout } = await promisify(execFile)('bwrap', args, RUN_OPTIONS);
    return { instructions: instructionsIn(JSON.parse(stdout)) };
  } catch (error) {
    const refusal = error.code === 1 && error.stderr.split('\n').find((line) => line.startsWith('Error'));
    if (!refusal) throw error;
    return { error: refusal };
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
