import { masked, withoutSecrets } from '../core/secrets/secrets';

/** Memory is untrusted, and a terminal obeys control characters. */
const printable = (text: string): string =>
  masked(text)
    .replace(/\r(?=\n|$)/g, '')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const print = (lines: readonly string[]): void => void process.stdout.write(`${printable(lines.join('\n'))}\n`);

export const printJson = (value: unknown): void =>
  void process.stdout.write(`${JSON.stringify(withoutSecrets(value), null, 2)}\n`);

export const warn = (message: string): void => void process.stderr.write(`${printable(message)}\n`);

/** Indented rows whose columns line up. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, cell.length)), []);
  return rows.map((row) =>
    `  ${row.map((cell, at) => cell.padEnd(Math.min(widths[at] ?? 0, 60))).join('  ')}`.trimEnd(),
  );
}
