import { collectSecrets, maskSecretsDeep, maskWithKnownSecrets } from '../core/secrets/secrets';
import { escapeForTerminal, jsonForTerminal } from './printable';

/** Each item is one line, whatever it holds. A secret that one of them gives away is masked in all. */
function textOf(lines: readonly string[]): string {
  const known = collectSecrets(lines);
  return (
    lines.map((line) => `${escapeForTerminal(known.size > 0 ? maskWithKnownSecrets(known, line) : line)}\n`).join('') ||
    '\n'
  );
}

export const print = (lines: readonly string[]): void => void process.stdout.write(textOf(lines));

export const printJson = (value: unknown): void =>
  void process.stdout.write(`${jsonForTerminal(JSON.stringify(maskSecretsDeep(value), null, 2))}\n`);

export const warn = (message: string): void => void process.stderr.write(textOf([message]));

/** A diff as lines. Each starts with a mark of the diff's, and a file's name in it is quoted. */
export const diffLines = (diff: string): string[] => diff.trimEnd().split('\n');

/** Indented rows whose columns line up. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, cell.length)), []);
  return rows.map((row) =>
    `  ${row.map((cell, at) => cell.padEnd(Math.min(widths[at] ?? 0, 60))).join('  ')}`.trimEnd(),
  );
}
