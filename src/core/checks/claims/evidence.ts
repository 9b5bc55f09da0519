// What the host finds out about a project's code, for claims to be judged by. Paths are from `top`, with forward
// slashes.
import { quickHash, type FileLine } from '../../base/text';
import type { ScriptRunner } from './claims';
import type { UnreadCode } from './unread-code';

/** A commit, as a message names it. */
export interface Commit {
  readonly hash: string;
  readonly date: string;
  /** In milliseconds. */
  readonly time: number;
  readonly subject: string;
}

/** The subject of the commit that stands for what is staged, and what messages call it. */
export const STAGED_CHANGE = 'the staged change';

/** Something that a commit took out of the file at `path`, or that file itself. */
export interface GitRemoval {
  readonly commit: Commit;
  readonly path: string;
  /** Where a file was renamed to. */
  readonly to?: string | undefined;
}

/** What commits have taken out of the project. */
export interface GitHistory {
  /** Newest first. */
  readonly files: readonly GitRemoval[];
  /** By a claim's name. */
  readonly scripts: ReadonlyMap<string, GitRemoval>;
  readonly names: ReadonlyMap<string, GitRemoval>;
  /** For a name whose declaration no commit is known to have removed: the last removal of a line that used it. */
  readonly uses: ReadonlyMap<string, GitRemoval>;
  /** The tops of the repository's other checkouts. */
  readonly worktrees: readonly string[];
}

/** A commit and the files that it changed. One that changes very many says little about each, and lists none. */
export interface Change extends Commit {
  readonly files: readonly string[];
}

/** What has happened in the project lately. */
export interface RecentChanges {
  /** Newest first, without those that changed only Claude's own files. */
  readonly commits: readonly Change[];
  /** The commit that first had each line of the committed stores, by the line's `lineKey`. */
  readonly lineCommits: ReadonlyMap<number, Pick<Commit, 'hash' | 'time'>>;
}

/** How many lines of code with some name a commit added and removed. A changed line counts as both. */
export interface NameEdit {
  readonly commit: Change;
  readonly added: number;
  readonly removed: number;
}

/** What a line of a store is known by in `lineCommits`. */
export const lineKey = (line: string): number => quickHash(line.trim());

/** Where the code has a name or a value. Lines count from 0. */
interface Occurrence extends FileLine {
  /** Whether this place and all the others are in comments. */
  readonly isComment?: boolean | undefined;
  /** The number that a constant is given there. */
  readonly value?: number | undefined;
}

/** The commits that are being checked as one change. */
export interface CheckedChange {
  readonly commits: ReadonlySet<string>;
  /** The text that a file had before them. The path is whole. */
  readonly textBefore: (path: string) => string;
}

/** A project's code as it is now, and its history where git could give one. */
export interface CodebaseFacts {
  readonly top: string;
  /** Those on disk that git doesn't ignore. */
  readonly files: readonly string[];
  readonly unread?: UnreadCode;
  /** Whether git gave `files`. */
  readonly isFromGit: boolean;
  /** Where each name or value that was asked about occurs now, if it does. */
  readonly names: ReadonlyMap<string, Occurrence>;
  readonly history: GitHistory | undefined;
  readonly checkedChange?: CheckedChange | undefined;
  /** Missing where there is no history, or no topic to compare with it. */
  readonly changes?: RecentChanges | undefined;
  /** By each name of the topics, at least from when it was written. */
  readonly nameEdits?: ReadonlyMap<string, readonly NameEdit[]> | undefined;
}

const PACKAGE_JSON = /(?:^|\/)package\.json$/;
/** `Makefile`, `GNUmakefile`, `Makefile.am` or `rules.mk`. */
const MAKEFILE = /(?:(?:^|\/)(?:GNUm|[Mm])akefile(?:\.\w+)?|\.mk)$/;
/** `justfile`, `.justfile` or `ci.just`. */
const JUSTFILE = /(?:(?:^|\/)\.?[Jj]ustfile|\.just)$/;

/** The runner whose scripts a file defines, if it defines any. */
export function runnerOf(path: string): ScriptRunner | undefined {
  if (PACKAGE_JSON.test(path)) return 'npm';
  if (MAKEFILE.test(path)) return 'make';
  return JUSTFILE.test(path) ? 'just' : undefined;
}

/** `build test: deps`. The group is the targets. */
const MAKE_TARGETS = /^(?![.\t#])([\w./ -]+)::?(?!=)/;
/** `alias b := build`, or `build target:`. One of the two groups is the name. */
const JUST_RECIPE = /^(?:alias +([\w-]+) *:=|@?([\w-]+)(?: [^:]*)?:(?!=))/;
/** `"build": "tsc"`, but no dependency, whose value is a version or an address. The group is the name. */
const NPM_SCRIPT = /"([^"\s]+)"\s*:\s*"(?![\d^~<>*=]|latest"|\w+:)/g;

/** The scripts that one line of a manifest defines, judged without the lines around it. */
export function scriptsOnLine(runner: ScriptRunner, line: string): string[] {
  if (runner === 'make') return MAKE_TARGETS.exec(line)?.[1]?.match(/\S+/g) ?? [];
  if (runner === 'just') return JUST_RECIPE.exec(line)?.slice(1).filter(Boolean) ?? [];
  return [...line.matchAll(NPM_SCRIPT)].map(({ 1: name = '' }) => name);
}

/** Prose, lock files and Claude's own files name things without their being in the code. */
export const NOT_CODE = [
  '**/.claude/**',
  ...['md', 'mdx', 'mdc', 'rst', 'adoc', 'log', 'lock', 'map', 'svg', 'snap', 'min.js', 'patch', 'diff'].map(
    (end) => `**/*.${end}`,
  ),
  '**/*-lock.json',
  '**/*-lock.yaml',
];

/** A comment, or a line that imports something. */
const COMMENT_OR_IMPORT =
  /^\s*(?:\/\/|\/?\*|#(?!define|[\w-]+ *\{)|--\s|<!--|import\b|from\b|using\b|use\b)|\brequire\(/;
/** The start of a line that is a comment, or the start of a comment after some code. */
const COMMENT_START = /^\s*(?:\/\/|\/\*|\* |#+ |-- |<!--)|[\s;]\/\/[/!]? /;

/** Whether what follows this start of a line is in a comment. */
export const startsComment = (before: string): boolean => COMMENT_START.test(before);

/** The start of a colour or a length. */
const VALUE_START = /^[#\d]/;

/** One way to declare a name: what stands before it on its line, and what the name and the rest must look like. */
interface Declaration {
  readonly before: RegExp;
  readonly notBefore?: RegExp;
  readonly name?: RegExp;
  readonly after?: RegExp;
  readonly notAfter?: RegExp;
}

const DECLARATIONS: readonly Declaration[] = [
  // After a keyword: `class Cart`, `func (c *Cart) Total`, `CREATE TABLE carts`.
  {
    before:
      /\b(?:function\*?|class|interface|enum|struct|trait|record|object|type|def|fn|fun|func(?: \([^)]*\))?|const|let|var|val|define|module|namespace|message|[Tt][Aa][Bb][Ll][Ee]) +(?:mut +|<[^>]*> *)?$/,
  },
  // After a modifier: `public int total(`, but not a type or a parent class that such a line names.
  {
    before: /^\s*(?:public|private|protected|internal|static|pub|export)\b[^=(]*[\s>*&]$/,
    notBefore: /:\s*$|\b(?:extends|implements|new) +$/,
    after: /^\s*[(<={;:]/,
  },
  // A method: `async total(items) {`.
  { before: /^\s*(?:async +|get +)?$/, after: /^\([^()]*\)(?:: [^=;]+| *)\{\s*$/ },
  // A constant or a CSS variable: `MAX_ITEMS = 9`, `--brand: red`.
  { before: /^\s*$/, name: /^[A-Z][A-Z\d_]+$|^--/, after: /^\s*(?:=(?!=)|:)/ },
  // An environment variable, which reading it declares: `process.env.API_URL`.
  { before: /\b(?:env|environ|[gG]etenv|ENV|var)(?:\.|(?:\.get)?[[(]["'])$/, name: /^[A-Z][A-Z\d_]+$/ },
  // A CSS class: `.nav-item {`.
  { before: /(?:^|[\s,}])\.$/, after: /^[^;()=]*\{/ },
];

/** An indented `const total = 1`, unless its value is a function. Such a name is too likely to be another's as well. */
const LOCAL_VARIABLE: Declaration = {
  before: /^\s+(?:const|let|var|val) +(?:mut +)?$/,
  name: /^[a-z]/,
  notAfter: /^ *= *(?:async|function|\(|use[A-Z]\w*\(\()/,
};

/** Whether a line declares a name, rather than merely using one that may be another project's. */
export function declaresName(line: string, name: string): boolean {
  if (COMMENT_OR_IMPORT.test(line)) return false;
  if (VALUE_START.test(name)) return true;
  const start = line.search(new RegExp(`(?<![\\w-])${name}(?![\\w-])`));
  if (start < 0) return false;
  const end = start + name.length;
  const before = line.slice(Math.max(0, start - 200), start);
  const after = line.slice(end, end + 400);
  const fits = (form: Declaration): boolean =>
    (form.name?.test(name) ?? true) &&
    form.before.test(before) &&
    (form.after?.test(after) ?? true) &&
    !form.notBefore?.test(before) &&
    !form.notAfter?.test(after);
  return !fits(LOCAL_VARIABLE) && DECLARATIONS.some(fits);
}

/** The verdict on something that a commit removed or renamed. */
export interface Gone {
  readonly status: 'gone';
  readonly removal: GitRemoval;
  /**
   * Whether the change that is being checked removed it, and left the claim's line as it was. Such a line can't be
   * telling of the removal, however it is worded.
   */
  readonly isBrokenByChange?: boolean;
  /** What stands in a deleted file's place under nearly its name, though git sees no rename. */
  readonly successor?: string | undefined;
  /** Where a path is now, from the top, if there is only one answer. */
  readonly newPath?: string | undefined;
  /** What is left of a name or a value: a comment that has the name, or the constant with its new number. */
  readonly remains?: Occurrence | undefined;
}

/** The verdict on something that the code has. */
interface Confirmed {
  readonly status: 'confirmed';
  readonly place: FileLine;
  /** Whether a path is the tail of other paths too, so that `place` may not be the one that is meant. */
  readonly isAmbiguous?: boolean;
}

/** Only history can show that something is gone. What left no trace is merely not found. */
export type ClaimVerdict = Confirmed | Gone | { readonly status: 'not found' };
