// Judges a path that a memory names. Memories often give only a path's tail, or a file's bare name.
import { exists, readText } from '../../base/files';
import { quickHash } from '../../base/text';
import { visibleToGit } from '../../edits/git-ignore';
import type { Setup } from '../../loading/setup';
import type { Doc } from './documents';
import type { Codebase, Removal, Verdict } from './evidence';

/** Finds the files and folders whose path ends in a given one. A folder's path ends in a slash. */
function byTail<T>(items: readonly T[], pathOf: (item: T) => string): (tail: string) => { path: string; item: T }[] {
  // A list for each name would take ten times the memory.
  const searchCache = Array.from({ length: 4096 }, (): { path: string; item: T }[] => []);
  const cacheEntryOf = (name: string) => searchCache[quickHash(name) & (searchCache.length - 1)] ?? [];
  const seen = new Set<string>();
  for (const item of items) {
    const whole = pathOf(item);
    for (let end = whole.length; end > 0 && !seen.has(whole.slice(0, end));) {
      const [path, start] = [whole.slice(0, end), end > 1 ? whole.lastIndexOf('/', end - 2) + 1 : 0];
      seen.add(path);
      cacheEntryOf(path.slice(start).replace('/', '')).push({ path, item });
      end = start;
    }
  }
  return (tail) => {
    const bare = tail.replace(/\/$/, '');
    return cacheEntryOf(bare.replace(/^.*\//, '')).filter(
      ({ path }) => `/${path}`.endsWith(`/${bare}/`) || `/${path}`.endsWith(`/${tail}`),
    );
  };
}

/** Every project has these, so a bare mention is of the kind of file and not of one that was here. */
const COMMON =
  /^(?:(?:CLAUDE(?:\.local)?|AGENTS|MEMORY|README|SKILL)\.md|\.env.*|[\w-]*lock\.?\w*|yarn\.lock|(?:node_modules|dist|build|src|tests?)\/)$/;

const isSame = (a: string, b: string): boolean => a.replace(/\/$/, '') === b.replace(/\/$/, '');

/** How a renamed path is written in the same manner as `written` wrote the old one. */
function respelled(written: string, old: string, now: string): string {
  const hidden = old.slice(0, old.replace(/\/$/, '').length - written.replace(/\/$/, '').length);
  const text = now.startsWith(hidden) ? now.slice(hidden.length) : now;
  return written.endsWith('/') || !old.endsWith('/') ? text : text.replace(/\/$/, '');
}

/** A module that grew into a folder, or was rewritten in a sister language. */
function successorsOf(path: string): string[] {
  const [, stem, extension = ''] = /^(.*)\.(rs|py|[jt]sx?|ya?ml)$/.exec(path) ?? [];
  const sisters = /^y/.test(extension) ? ['yml', 'yaml'] : /^[jt]s/.test(extension) ? ['ts', 'tsx'] : [];
  return stem === undefined ? [] : [...sisters.map((other) => `${stem}.${other}`), `${stem}/`];
}

export function pathJudge(
  { machine, project }: Setup,
  { top, files, history }: Codebase,
): (doc: Doc, name: string) => Verdict | undefined {
  const { paths } = machine;
  const present = byTail(files, (path) => path);
  const removed = byTail(history?.files ?? [], ({ path }) => path);
  const latest = new Map(history?.files.toReversed().map((removal) => [removal.path, removal]));
  const ignoreFile =
    readText(machine, paths.join(top, '.gitignore'))
      ?.replace(/^\/|(?<=\/)\*.*/gm, '')
      .split(/\r?\n/) ?? [];
  const isHere = (path: string): boolean => exists(machine, paths.join(top, path));

  /** Ignored, unless the ignore pattern also covers a folder above it in which git tracks files regardless. */
  function isGenerated(path: string): boolean {
    const isIgnored = (one: string): boolean =>
      !visibleToGit(machine, paths.join(top, one, one.endsWith('/') ? 'file' : ''));
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
    const tracked = folders.findLast((folder) => present(folder).some((one) => one.path === folder));
    return isIgnored(path) && (tracked === undefined || path.startsWith('.') || !isIgnored(tracked));
  }

  /** Follows renames to where a file is now, or to the commit that deleted it. */
  function fate(removal: Removal, hops = 0): Removal {
    if (removal.to === undefined || isHere(removal.to)) return removal;
    const next = hops < 20 ? latest.get(removal.to) : undefined;
    return next ? fate(next, hops + 1) : { ...removal, to: undefined };
  }

  /** A folder was renamed if most of the files that left it last went to one other folder. */
  function folderFate(folder: string, last: Removal): Removal {
    const own =
      history?.files.filter(({ path, commit }) => commit.hash === last.commit.hash && path.startsWith(folder)) ?? [];
    const homes = own.map((removal) => {
      const [rest, { to }] = [removal.path.slice(folder.length), fate(removal)];
      return to?.endsWith(`/${rest}`) ? to.slice(0, -rest.length) : undefined;
    });
    const home = homes.find(Boolean);
    return { ...last, to: homes.filter((one) => one === home).length * 2 > own.length ? home : undefined };
  }

  /** The path from the top, if it is written from somewhere else; `undefined` if it lies outside. */
  function fromTop(doc: Doc, name: string): string | undefined {
    if (!/^(?:\.\.\/|~\/|\/|[A-Za-z]:\/)/.test(name)) return name.replace(/^@(?=.*\.\w+$)/, '');
    const whole = name.startsWith('~/')
      ? paths.join(machine.home, name.slice(2))
      : paths.resolve(paths.dirname(doc.path), name);
    const base = [top, project?.root ?? top].find((folder) => paths.within(whole, folder));
    if (base !== undefined) return paths.slashed(paths.relative(base, whole)) + (name.endsWith('/') ? '/' : '');
    // People write a file from the top with a leading slash. Without an extension, that is more likely a route.
    return /^\/[^/]*\/.*\.\w+$/.test(name) ? name.slice(1) : undefined;
  }

  return (doc, name) => {
    const path = fromTop(doc, name);
    if (!path) return undefined;
    const folders = [top, project?.cwd ?? top, paths.dirname(doc.path), ...('store' in doc ? [doc.store.dir] : [])];
    const here = folders.map((folder) => paths.join(folder, path)).find((whole) => exists(machine, whole));
    // A path from the top that has moved into a package is still the tail of its new one, but no longer leads there.
    const moved =
      here === undefined && /.\/./.test(path) ? removed(path).find((one) => isSame(one.path, path)) : undefined;
    const isRehomed =
      moved &&
      (moved.path.endsWith('/') ? folderFate(moved.path, moved.item) : fate(moved.item)).to?.endsWith(`/${moved.path}`);
    const found = here ?? (isRehomed ? undefined : present(path).map((one) => paths.join(top, one.path))[0]);
    if (found !== undefined) return { status: 'confirmed', place: { path: found, line: 0 } };

    const candidates = COMMON.test(path) ? [] : removed(path);
    const exact = candidates.filter((one) => isSame(one.path, path));
    const matches = exact.length > 0 ? exact : candidates;
    const others = doc.kind === 'instruction' ? [] : (history?.worktrees ?? []);
    for (const { path: old } of matches) {
      const kept = [top, ...others].map((folder) => paths.join(folder, old)).find((whole) => exists(machine, whole));
      if (kept !== undefined) return { status: 'confirmed', place: { path: kept, line: 0 } };
      if (old.endsWith('/') && ignoreFile.includes(old)) return undefined;
      if (isGenerated(old)) return undefined;
    }
    const [match] = matches;
    if (!match) return { status: 'not found' };
    const { commit, to } = match.path.endsWith('/') ? folderFate(match.path, match.item) : fate(match.item);
    const successor =
      to === undefined
        ? successorsOf(match.path).find((other) => present(other).some((one) => one.path === other))
        : undefined;
    const now = to ?? successor;
    const isClear = matches.every((one) => one.path.endsWith('/') || fate(one.item).to === to);
    const spelled = now && (name.endsWith(path) ? name.slice(0, -path.length) + respelled(path, match.path, now) : now);
    return {
      status: 'gone',
      removal: { commit, path: match.path, to },
      successor,
      replacement: isClear ? spelled : undefined,
    };
  };
}
