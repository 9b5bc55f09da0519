// Stores whose indexes pass a limit, in the shapes that real ones do.
import { topic } from './world';

const range = (amount: number) => Array.from({ length: amount }, (_, n) => n + 1);
const TYPES = ['project', 'feedback', 'reference', 'project'];

const storeOf = (lines: string[], names: [name: string, type: string][]) => ({
  'MEMORY.md': `${lines.join('\n')}\n`,
  ...Object.fromEntries(
    names.map(([name, type]) => [`${name}.md`, topic(name, `The fact of ${name} is here.`, { type })]),
  ),
});

/** 260 lines: four sections of index lines, and a notebook section. */
export function manyLines() {
  const names = ['phase', 'style', 'board', 'bug'].map((word, at) => range(57).map((n) => [`${word}-${n}`, TYPES[at]]));
  const sections = names.flatMap((own, at) => [
    '',
    `## ${['Plans', 'Ways of working', 'Reference', 'Bugs'][at]}`,
    ...own.map(([name]) => `- [${name.replace('-', ' ')}](${name}.md) — The hook of ${name} is short.`),
  ]);
  const notes = range(21).map((n) => `- Job ${n} runs at ${n}:00.`);
  return storeOf(['# Memory', ...sections, '', '## Schedule', ...notes], names.flat());
}

/** 90 lines of 28,000 characters in all. */
export function longLines() {
  const lines = range(90).map((n) => {
    const start = `- [Case ${n}](case-${n}.md) — Case ${n} failed in the nightly run. The cause of case ${n} was a retry in \`pay(${n}. x)\`. `;
    return `${start.padEnd(n === 1 ? 319 : 309, 'It was then fixed by hand ')}.`;
  });
  return storeOf(
    lines,
    range(90).map((n) => [`case-${n}`, TYPES[n % 4]]),
  );
}

export const placedAt = (folder: string, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** Every heading, label and sentence of a store. */
export const sentencesOf = (files): string[] =>
  Object.values(files).flatMap((text: string) =>
    text.split(/\n| — |(?<=[a-z`]\.) /).map((part) => part.replace(/^(?:#+|-) /, '')),
  );
