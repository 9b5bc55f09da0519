// Finds the files that some instructions are about, as patterns for a rule's `paths`.
import { cached } from '../../base/cache';
import { rulePatternMatcher } from '../../loading/rule-scope';
import type { Content } from './content';
import { CONVENTION_HEADING, TESTS_HEADING } from './wording';

interface Folders {
  /** How many files each folder has, at any depth. */
  readonly sizes: ReadonlyMap<string, number>;
  /** The folders with a manifest of their own. */
  readonly packages: ReadonlySet<string>;
  /** The packages and the folders at the top, by their name in lower case. */
  readonly byName: ReadonlyMap<string, readonly string[]>;
  readonly total: number;
}

/** A file that makes its folder a package. */
const MANIFEST =
  /\/(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|requirements\.txt|pubspec\.yaml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|Package\.swift|[^/]{1,80}\.csproj)$/;

/** A folder's path that needs no escaping in a pattern, and isn't hidden. */
const PLAIN_FOLDER = /^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u;

/** Names of folders that are ordinary words in a heading, and say nothing about where its text applies. */
const COMMON_NAME =
  /^(?:src|lib|app|core|docs?|scripts?|tools?|tests?|config|data|build|common|shared|assets|examples?)$/;

/** A folder with more than this share of the files is where nearly all work happens. */
const MOST_FILES = 0.7;

const parentsOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

const foldersOf = cached((files: readonly string[]): Folders => {
  const sizes = new Map<string, number>();
  const packages = new Set<string>();
  const code = files.filter((file) => !file.startsWith('.') && !file.endsWith('.md'));
  for (const file of code) {
    const parents = parentsOf(file);
    for (const folder of parents) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
    if (MANIFEST.test(file) && parents.length <= 3) packages.add(parents.at(-1) ?? '');
  }
  const byName = new Map<string, string[]>();
  for (const folder of sizes.keys()) {
    const name = folder.slice(folder.lastIndexOf('/') + 1).toLowerCase();
    const isNamed = (packages.has(folder) || !folder.includes('/')) && !COMMON_NAME.test(name);
    if (isNamed) byName.set(name, [...(byName.get(name) ?? []), folder]);
  }
  return { sizes, packages, byName, total: code.length };
});

/** A run of the characters that words and paths are made of. */
const WORD_OR_PATH = /[\w./@-]+/g;

/** The innermost folder that exists on each path in a text. */
function foldersNamedIn({ sizes }: Folders, text: string): string[] {
  const paths = (text.match(WORD_OR_PATH) ?? []).filter((word) => word.includes('/') && word.length < 200);
  return paths.flatMap((path) => parentsOf(`${path.replace(/^\.\//, '')}/`).findLast((one) => sizes.has(one)) ?? []);
}

const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The folders that a title names, by their path or, where that leaves no doubt, by their name. */
function foldersInTitle(folders: Folders, title: string, inText: readonly string[]): string[] {
  const byPath = foldersNamedIn(folders, title).filter((folder) => title.includes(folder));
  if (byPath.length > 0) return byPath;
  return (title.toLowerCase().match(WORD_OR_PATH) ?? []).flatMap((word) => {
    const [folder, ...others] = folders.byName.get(word) ?? [];
    if (folder === undefined || others.length > 0) return [];
    // "Logging" may be about all code though there is such a folder, so the text has to name a plain folder too.
    return folders.packages.has(folder) || inText.filter((path) => isWithin(path, folder)).length > 1 ? folder : [];
  });
}

/** The package that holds every path of a text, if that has enough of them to tell. */
function packageOfAll({ packages }: Folders, inText: readonly string[]): string[] {
  const candidates = parentsOf(`${inText[0] ?? ''}/`).filter((folder) => packages.has(folder));
  return inText.length < 4 ? [] : candidates.filter((one) => inText.every((path) => isWithin(path, one))).slice(-1);
}

const TEST_PATTERNS = [
  ...['*.test.*', '*.spec.*', '*_test.*', 'test_*.py'].map((name) => `**/${name}`),
  ...['test', 'tests', '__tests__', 'e2e'].map((folder) => `**/${folder}/**`),
];

/** A command that runs tests, such as `npm run test`, `go test` or `pytest -q`. */
const RUNS_TESTS =
  /\b(?:npm|pnpm|yarn|bun|make|just|go|cargo|dotnet|gradlew|mvn)(?: run)? test|\b(?:npx|pytest) |`pytest`/;

const testPatternsOf = cached((files: readonly string[]): string[] => {
  const likely = files.filter((file) => /test|spec|e2e/.test(file));
  return TEST_PATTERNS.filter((pattern) => likely.some(rulePatternMatcher(pattern)));
});

/** Whether a title says no more than "Testing" or "Test conventions". */
const isOnlyAboutTests = (title: string): boolean =>
  TESTS_HEADING.test(title) &&
  (title.match(/\p{L}+/gu) ?? []).every((word) => TESTS_HEADING.test(word) || CONVENTION_HEADING.test(word));

/** The files that some instructions are about. */
export interface Scope {
  readonly patterns: readonly string[];
  /** For a message, such as `apps/mobile/` or `tests`. */
  readonly label: string;
}

/** The files that the text under a title is about. Gives nothing where it may apply to all work. */
export function scopeOf(files: readonly string[], title: string, text: string, content: Content): Scope | undefined {
  // A command is run without reading any file.
  if (content.hasSafetyRule || content.concernsEveryTask || content.share('commands') > 0.6) return undefined;
  const folders = foldersOf(files);
  const inText = foldersNamedIn(folders, text);
  const titled = [...new Set(foldersInTitle(folders, title, inText))];
  // How to run the tests is needed without reading one. How to write them is not.
  if (titled.length === 0 && isOnlyAboutTests(title)) {
    const patterns = testPatternsOf(files);
    return patterns.length > 0 && !RUNS_TESTS.test(text) ? { patterns, label: 'tests' } : undefined;
  }

  const named = titled.length > 0 ? titled : packageOfAll(folders, inText);
  const elsewhere = inText.filter((path) => !named.some((folder) => isWithin(path, folder)));
  const size = named.reduce((sum, folder) => sum + (folders.sizes.get(folder) ?? 0), 0);
  const isNarrow = size > 0 && size <= folders.total * MOST_FILES && elsewhere.length <= Math.max(1, inText.length / 4);
  if (!isNarrow || !named.every((folder) => PLAIN_FOLDER.test(folder))) return undefined;
  return { patterns: named.map((folder) => `${folder}/**`), label: named.map((folder) => `${folder}/`).join(', ') };
}
