import fs from 'node:fs';
import path from 'node:path';
import { loadCodexContext } from '../../src/core/loading/codex';
import { readSetup } from '../../src/core/loading/setup';
import { memoryMachine } from './memory-machine';

export const codexCasesDir = path.join(__dirname, '../core/loading/codex-cases');

export const readCodexCases = () =>
  fs.readdirSync(codexCasesDir).map((name) => JSON.parse(fs.readFileSync(path.join(codexCasesDir, name), 'utf8')));

/** Only what a case pins down: the exact text, or that Codex refuses to start, in whatever words. */
export const comparableForCodex = ({ instructions, error }) => (error ? { starts: false } : { instructions });

/** What Memory Lens says that Codex loads for a case, joined as Codex joins it. */
export function predictCodex({ files, cwd, env = {} }) {
  const context = loadCodexContext(readSetup(memoryMachine(files, { env }), cwd));
  if (context.problems.length > 0) return { starts: false };
  const textOf = (layer) =>
    context.files
      .filter((file) => file.layer === layer && file.loadedBytes > 0)
      .map(({ text }) => text)
      .join('\n\n');
  return { instructions: [textOf('global'), textOf('project')].filter(Boolean).join('\n\n--- project-doc ---\n\n') };
}
