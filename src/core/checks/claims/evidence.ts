// What the host finds out about a project's code, for claims to be judged by. Paths are from `top`, with forward slashes.
import type { Place } from '../../base/text';
import type { Runner } from './claims';

export interface Commit {
  readonly hash: string;
  readonly date: string;
  readonly subject: string;
}

/** Something that a commit took out of the file at `path`, or that file itself. */
export interface Removal {
  readonly commit: Commit;
  readonly path: string;
  /** Where a file was renamed to. */
  readonly to?: string | undefined;
}

export interface History {
  /** Newest first. */
  readonly files: readonly Removal[];
  /** By a claim's name. */
  readonly scripts: ReadonlyMap<string, Removal>;
  readonly names: ReadonlyMap<string, Removal>;
  /** The tops of the repository's other checkouts. */
  readonly worktrees: readonly string[];
}

export interface Codebase {
  readonly top: string;
  /** Those on disk that git doesn't ignore. */
  readonly files: readonly string[];
  /** Whether git gave `files`. */
  readonly isFromGit: boolean;
  /** Where each name or value that was asked about occurs now, if it does. Lines count from 0. */
  readonly names: ReadonlyMap<string, { readonly path: string; readonly line: number }>;
  readonly history: History | undefined;
}

export function runnerOf(path: string): Runner | undefined {
  if (/(?:^|\/)package\.json$/.test(path)) return 'npm';
  if (/(?:(?:^|\/)(?:GNUm|[Mm])akefile(?:\.\w+)?|\.mk)$/.test(path)) return 'make';
  return /(?:(?:^|\/)\.?[Jj]ustfile|\.just)$/.test(path) ? 'just' : undefined;
}

/** The scripts that one line of a manifest defines, judged without the lines around it. */
export function scriptsOnLine(runner: Runner, line: string): string[] {
  if (runner === 'make') return /^(?![.\t#])([\w./ -]+)::?(?!=)/.exec(line)?.[1]?.match(/\S+/g) ?? [];
  if (runner === 'just') {
    return [/^(?:alias +([\w-]+) *:=|@?([\w-]+)(?: [^:]*)?:(?!=))/.exec(line)?.slice(1).find(Boolean) ?? []].flat();
  }
  // A dependency's value is a version or an address.
  return [...line.matchAll(/"([^"\s]+)"\s*:\s*"(?![\d^~<>*=]|latest"|\w+:)/g)].map(({ 1: name = '' }) => name);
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

/** Whether a line declares a name, rather than merely using one that may be another project's. */
export function defines(line: string, name: string): boolean {
  if (/^\s*(?:\/\/|\/?\*|#(?!define|[\w-]+ *\{)|--\s|<!--|import\b|from\b|using\b|use\b)|\brequire\(/.test(line)) {
    return false;
  }
  if (/^[#\d]/.test(name)) return true;
  const at = line.search(new RegExp(`(?<![\\w-])${name}(?![\\w-])`));
  const [before, after] = [line.slice(Math.max(0, at - 200), at), line.slice(at + name.length, at + name.length + 400)];
  // A local variable's name is too likely to be something else's as well.
  const isLocal =
    /^\s+(?:const|let|var|val) +(?:mut +)?$/.test(before) &&
    /^[a-z]/.test(name) &&
    !/^ *= *(?:async|function|\(|use[A-Z]\w*\(\()/.test(after);
  return (
    at >= 0 &&
    !isLocal &&
    (/\b(?:function\*?|class|interface|enum|struct|trait|record|object|type|def|fn|fun|func(?: \([^)]*\))?|const|let|var|val|define|module|namespace|message|[Tt][Aa][Bb][Ll][Ee]) +(?:mut +|<[^>]*> *)?$/.test(
      before,
    ) ||
      (/^\s*(?:public|private|protected|internal|static|pub|export)\b[^=(]*[\s>*&]$/.test(before) &&
        /^\s*[(<={;:]/.test(after) &&
        !/:\s*$|\b(?:extends|implements|new) +$/.test(before)) ||
      (/^\s*(?:async +|get +)?$/.test(before) && /^\([^()]*\)(?:: [^=;]+| *)\{\s*$/.test(after)) ||
      (/^\s*$/.test(before) && /^[A-Z][A-Z\d_]+$|^--/.test(name) && /^\s*(?:=(?!=)|:)/.test(after)) ||
      (/^[A-Z][A-Z\d_]+$/.test(name) && /\b(?:env|environ|[gG]etenv|ENV|var)(?:\.|(?:\.get)?[[(]["'])$/.test(before)) ||
      (/(?:^|[\s,}])\.$/.test(before) && /^[^;()=]*\{/.test(after)))
  );
}

export interface Gone {
  readonly status: 'gone';
  readonly removal: Removal;
  /** What stands in a deleted file's place under nearly its name, though git sees no rename. */
  readonly successor?: string | undefined;
  /** What to write instead. */
  readonly replacement?: string | undefined;
}

/** Only history can show that something is gone. What left no trace is merely not found. */
export type Verdict = { readonly status: 'confirmed'; readonly place: Place } | Gone | { readonly status: 'not found' };
