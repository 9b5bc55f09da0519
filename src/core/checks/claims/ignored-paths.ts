// Whether a rule's pattern is for files that git ignores, which a fresh clone doesn't have.
import { readText } from '../../base/files';
import { mayBeAbsentInClone } from '../../edits/shared-files';
import { linesOfPattern, rulePatternMatcher } from '../../loading/rule-scope';
import type { Setup } from '../../loading/setup';

/** A choice such as `[Bb]`. The group is its first character. */
const CHARACTER_CLASS = /\[([^\]])[^[\]]{0,50}\]/g;

/** Any number of folders, at the start of a pattern or within it. */
const ANY_FOLDERS = /(?<![^/])\*\*\//g;

/** A pattern can expand to very many, and the first few tell enough. */
const MOST_TRIED = 20;

/** A path that a `.gitignore` line matches, with `word` for each star. */
const sampleOf = (line: string, word: string): string =>
  line
    .replace(/^\//, '')
    .replace(ANY_FOLDERS, '')
    .replace(CHARACTER_CLASS, '$1')
    .replaceAll('?', 'x')
    .replace(/\*+/g, word);

/** The paths that the `.gitignore` files among `files` name, from `folder`. */
function pathsInIgnoreFiles({ machine }: Setup, folder: string, files: readonly string[]): string[] {
  return files
    .filter((file) => `/${file}`.endsWith('/.gitignore'))
    .flatMap((file) => {
      const lines = readText(machine, machine.paths.join(folder, file))?.match(/^[^#!\s].*/gm) ?? [];
      return lines.map((line) => file.slice(0, -'.gitignore'.length) + sampleOf(line.trim(), 'x'));
    });
}

/** Whether a pattern matches files below `folder` that are ignored or personal. `files` are those that git sees there. */
export function matchesIgnoredFiles(setup: Setup, folder: string, files: readonly string[], pattern: string): boolean {
  const lines = linesOfPattern(pattern).slice(0, MOST_TRIED);
  const samples = lines.flatMap((line) => [sampleOf(line, 'x'), sampleOf(line, '')]);
  // A pattern for every `generated` folder also means the ignored `api/generated`, but nothing in `node_modules`.
  const inIgnored = pathsInIgnoreFiles(setup, folder, files).flatMap((ignored) => {
    const names = ignored.split('/').filter(Boolean);
    const name = (names.at(-1) === 'x' ? names.at(-2) : names.at(-1)) ?? '';
    const parent = names.slice(0, names.lastIndexOf(name));
    return samples
      .map((sample) => sample.split('/'))
      .filter((parts) => parts.includes(name))
      .map((parts) => [...parent, ...parts.slice(parts.indexOf(name))].join('/'));
  });
  const isMatch = rulePatternMatcher(pattern);
  return [...samples, ...inIgnored].some(
    (sample) => isMatch(sample) && mayBeAbsentInClone(setup, sample, setup.machine.paths.join(folder, sample)),
  );
}
