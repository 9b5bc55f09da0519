// Finds the files that some instructions are about, as patterns for a rule's `paths`.
import { cached } from '../../base/cache';
import { rulePatternMatcher } from '../../loading/rule-scope';
import { isAlwaysNeeded, type Content } from './content';
import { CI_HEADING, CONVENTION_HEADING, INTERFACE_HEADING, TESTS_HEADING } from './wording';

interface Folders {
  /** How many files each folder has, at any depth. */
  readonly sizes: ReadonlyMap<string, number>;
  /** The folders with a manifest of their own. */
  readonly packages: ReadonlySet<string>;
  /** The folders by their name in lower case. */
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

/** Text that concerns more folders than this concerns the project. */
const MOST_FOLDERS = 8;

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
    if (COMMON_NAME.test(name)) continue;
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)?.push(folder);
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
    const named = folders.byName.get(word) ?? [];
    // "Logging" may be about all code though there is such a folder, so the text has to name a plain folder too.
    const likely = named.filter(
      (folder) => folders.packages.has(folder) || inText.filter((path) => isWithin(path, folder)).length > 1,
    );
    return likely.length === 1 ? likely : [];
  });
}

/** The folders that hold all of some paths, the innermost last. */
const foldersAround = (paths: readonly string[]): string[] =>
  parentsOf(`${paths[0] ?? ''}/`).filter((folder) => paths.every((path) => isWithin(path, folder)));

/** The package that holds every path of a text, if that has enough of them to tell. */
const packageOfAll = ({ packages }: Folders, inText: readonly string[]): string[] =>
  inText.length < 4
    ? []
    : foldersAround(inText)
        .filter((folder) => packages.has(folder))
        .slice(-1);

/** The files that some instructions are about. */
export interface Scope {
  readonly patterns: readonly string[];
  /** For a message, such as `apps/mobile/` or `tests`. */
  readonly label: string;
}

/** A kind of file that a heading can be about. `likely` is a quick test that every such path passes. */
interface FileKind extends Scope {
  readonly heading: RegExp;
  readonly likely: RegExp;
}

const FILE_KINDS: readonly FileKind[] = [
  {
    label: 'tests',
    heading: TESTS_HEADING,
    likely: /test|spec|e2e/,
    patterns: [
      ...['*.test.*', '*.spec.*', '*_test.*', 'test_*.py'].map((name) => `**/${name}`),
      ...['test', 'tests', '__tests__', 'e2e'].map((folder) => `**/${folder}/**`),
    ],
  },
  {
    label: 'the user interface',
    heading: INTERFACE_HEADING,
    likely: /\.(?:[jt]sx|vue|svelte|astro|html|s?css)$/,
    patterns: ['tsx', 'jsx', 'vue', 'svelte', 'astro', 'html', 'css', 'scss'].map((ending) => `**/*.${ending}`),
  },
  { label: 'CI', heading: CI_HEADING, likely: /^\.github/, patterns: ['.github/workflows/**'] },
];

const kindsIn = cached((files: readonly string[]): FileKind[] =>
  FILE_KINDS.map((kind) => {
    const likely = files.filter((file) => kind.likely.test(file));
    return { ...kind, patterns: kind.patterns.filter((pattern) => likely.some(rulePatternMatcher(pattern))) };
  }).filter(({ patterns }) => patterns.length > 0),
);

/** Whether a title says little more than "Testing" or "CSS conventions". */
function isOnlyAbout({ heading }: FileKind, title: string): boolean {
  const words = new Set(title.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));
  const others = [...words].filter((word) => !heading.test(word) && !CONVENTION_HEADING.test(word));
  return heading.test(title) && others.length <= 1;
}

/** The scope of some folders, unless they are too many, or nearly all work happens in them. */
function scopeOfFolders({ sizes, total }: Folders, all: readonly string[]): Scope | undefined {
  const unique = [...new Set(all)];
  const named = unique.filter((one) => !unique.some((outer) => outer !== one && isWithin(one, outer))).sort();
  const size = named.reduce((sum, folder) => sum + (sizes.get(folder) ?? 0), 0);
  const isNarrow = size > 0 && size <= total * MOST_FILES && named.length <= MOST_FOLDERS;
  if (!isNarrow || !named.every((folder) => PLAIN_FOLDER.test(folder))) return undefined;
  const labels = named.map((folder) => `${folder}/`);
  const label =
    labels.length > 3 ? `${labels.slice(0, 2).join(', ')} and ${labels.length - 2} more` : labels.join(', ');
  return { patterns: named.map((folder) => `${folder}/**`), label };
}

/** The files that the text under a title is about. Gives nothing where it may apply to all work. */
export function scopeOfTitle(files: readonly string[], title: string, text: string): Scope | undefined {
  const folders = foldersOf(files);
  const inText = foldersNamedIn(folders, text);
  const titled = foldersInTitle(folders, title, inText);
  const kind = titled.length === 0 ? kindsIn(files).find((one) => isOnlyAbout(one, title)) : undefined;
  if (kind) return kind;

  // Conventions name files as examples, which doesn't tell where they apply.
  const named = titled.length > 0 || CONVENTION_HEADING.test(title) ? titled : packageOfAll(folders, inText);
  const elsewhere = inText.filter((path) => !named.some((folder) => isWithin(path, folder)));
  if (elsewhere.length <= Math.max(1, inText.length / 4)) return scopeOfFolders(folders, named);
  // The title has a path, so the other folders that the text names only have a part in the same work.
  return titled.some((folder) => folder.includes('/') && title.includes(folder))
    ? scopeOfFolders(folders, [...named, ...inText])
    : undefined;
}

/** A bold label that has a name in backticks, in it or right after it, as in **Cart** (`src/cart.ts`). */
const LABEL_WITH_NAME = /^(?:[-*+] +)?(?:\*\*[^*]{1,250}\*\*(?:[\s:：—–-]{0,4}[(（][^)）]{1,200})?|`[^`]{1,200}`)/;

/**
 * The label of an item or a paragraph that goes into the detail of the code that this label names. A short one, such as
 * "`src/log.ts`: use it for all output", is more likely meant for those who work elsewhere.
 */
export function labelOfDetail(text: string): string | undefined {
  const label = text.length >= 250 ? LABEL_WITH_NAME.exec(text)?.[0] : undefined;
  return label?.includes('`') ? label : undefined;
}

/** The folders that the labels of some details name. Where some only name a class or a function, it is the folder around the others. */
export function scopeOfLabels(files: readonly string[], labels: readonly string[]): Scope | undefined {
  const folders = foldersOf(files);
  const named = labels.map((label) => foldersNamedIn(folders, label)).filter((found) => found.length > 0);
  if (named.length < Math.max(2, labels.length / 4)) return undefined;
  return scopeOfFolders(folders, named.length === labels.length ? named.flat() : foldersAround(named.flat()).slice(-1));
}

/** A command that runs tests, such as `npm run test`, `go test` or `pytest -q`. */
const RUNS_TESTS =
  /\b(?:npm|pnpm|yarn|bun|make|just|go|cargo|dotnet|gradlew|mvn)(?: \w+)? test|\b(?:npx|pytest) |`pytest`/;

/** Whether it is soon enough for some text to load when Claude reads a file. A command is run without reading any. */
export const mayLoadWithFiles = ({ label }: Scope, text: string, content: Content): boolean =>
  !isAlwaysNeeded(content) && content.share('commands') <= 0.6 && !(label === 'tests' && RUNS_TESTS.test(text));
