// Which folders a store's name stands for. A name can't be decoded, so every path is one that was seen to encode to it.
import { filesParsedBy } from '../../base/cache';
import { decodeUtf8, listFolderSorted } from '../../base/files';
import type { Machine } from '../../base/machine';
import { projectsInClaudeJson } from '../../loading/account';
import { MAX_NAME_LENGTH, projectFolderName } from '../../loading/project';

/** The first rows of a transcript can hold a pasted prompt, so a second try reads more. */
const HEAD_BYTES = [8 * 1024, 512 * 1024];
const MAX_TRANSCRIPTS = 20;
const MAX_LISTINGS = 3000;

/** A transcript's `"cwd": "/home/me/shop"`. The group is the JSON string, with its quotes. */
const CWD_FIELD = /"cwd": ?("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4}){1,4096}")/i;
const CONTROL_CHARACTER = /\p{Cc}/u;

function readStart({ disk }: Machine, path: string): string | undefined {
  for (const bytes of HEAD_BYTES) {
    const head = disk.read(path, bytes);
    if ('kind' in head) return undefined;
    const written = CWD_FIELD.exec(decodeUtf8(head))?.[1];
    if (written && !CONTROL_CHARACTER.test(written)) return JSON.parse(written) as string;
    if (head.length < bytes) return undefined;
  }
  return undefined;
}

/** The folder in which a conversation started. It never changes as the file grows, so it is cached by path alone. */
function startOf(machine: Machine, path: string): string | undefined {
  const starts = filesParsedBy(machine.cache, readStart);
  const start = starts.get(path)?.value ?? readStart(machine, path);
  if (start !== undefined) starts.set(path, { version: '', hash: '', value: start });
  return start;
}

/** The latest conversations in a project's folder, the newest first: where each started, and when it was last written. */
export function latestConversations(machine: Machine, folder: string): { start: string | undefined; time: number }[] {
  return listFolderSorted(machine, folder)
    .filter(({ name }) => name.endsWith('.jsonl'))
    .flatMap(({ name }) => {
      const path = machine.paths.join(folder, name);
      const stat = machine.disk.stat(path);
      return stat.kind === 'file' ? { path, time: stat.modified } : [];
    })
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_TRANSCRIPTS)
    .map(({ path, time }) => ({ start: startOf(machine, path), time }));
}

/** The folders that an account's `.claude.json` lists as projects. */
export function foldersInClaudeJson(machine: Machine, configDir: string): string[] {
  const { paths, home } = machine;
  const isUsual = paths.same(configDir, paths.join(home, '.claude'));
  return [configDir, ...(isUsual ? [home] : [])]
    .flatMap((folder) => projectsInClaudeJson(machine, paths.join(folder, '.claude.json')))
    .map(({ path }) => path);
}

/** VS Code and Claude Code differ in the case of a Windows drive letter. */
export const projectNameKey = ({ paths }: Machine, name: string): string => paths.key(name);

/** Whether `name` is that of the project named `project`, or could be that of a folder inside it. */
export const isNameWithin = (machine: Machine, name: string, project: string): boolean =>
  `${projectNameKey(machine, name)}-`.startsWith(`${projectNameKey(machine, project)}-`);

/** ASCII, and the accents that stand by themselves in decomposed text. */
const LATIN_ONLY = /^[ -~\p{M}]*$/u;

/**
 * Whether a store's name is one that Claude Code once gave this folder, and no longer does. Some versions kept
 * underscores and other characters, an accent counts as one character or as two, and the hash of a long path has
 * changed. The last two fit other folders as well, so they go by `starts`, where the store's conversations started.
 */
export function isOlderSpelling(machine: Machine, name: string, folder: string, starts: readonly string[]): boolean {
  const { paths } = machine;
  const current = projectFolderName(folder);
  if (paths.same(name, current)) return false;
  const isSpellingOf = (path: string): boolean =>
    name.length === path.length &&
    name.split('').every((unit, at) => {
      const original = path.charAt(at);
      return paths.same(unit, original) || unit === projectFolderName(original);
    });
  if (isSpellingOf(folder)) return true;
  const wasStartedHere = starts.some((start) => paths.same(start.normalize(), folder.normalize()));
  if (current.length > MAX_NAME_LENGTH) return wasStartedHere && name.startsWith(current.slice(0, MAX_NAME_LENGTH));
  const canGoByName = starts.length === 0 && LATIN_ONLY.test(folder.normalize('NFD'));
  return (wasStartedHere || canGoByName) && [folder.normalize('NFC'), folder.normalize('NFD')].some(isSpellingOf);
}

/**
 * Each name with those of `paths` and their parents that encode to it, since Claude may have started in a subfolder.
 */
export function foldersByProjectName(machine: Machine, paths: readonly string[]): Map<string, string[]> {
  const folders = paths
    .filter((path) => machine.paths.isAbsolute(path))
    .flatMap((path) => machine.paths.chain(machine.paths.resolve(path)));
  const names = new Map<string, string[]>();
  for (const folder of new Map(folders.map((one) => [machine.paths.key(one), one])).values()) {
    const name = projectNameKey(machine, projectFolderName(folder));
    names.set(name, [...(names.get(name) ?? []), folder]);
  }
  return names;
}

/** The start of a name that encodes a Windows path, such as the `C--` of `C--code-shop`. */
const ENCODED_DRIVE = /^([a-z])--/i;

/** Gives the folders on disk that encode to a name. It only enters folders whose own name begins that one. */
export function projectFolderFinder(machine: Machine): (name: string) => string[] {
  const { paths } = machine;
  const listings = new Map<string, { path: string; own: string }[]>();
  const withName = (path: string) => ({ path, own: projectNameKey(machine, projectFolderName(path)) });
  const foldersIn = (folder: string) => {
    const items =
      listings.get(folder) ??
      (listings.size < MAX_LISTINGS ? listFolderSorted(machine, folder) : []).flatMap(({ name, kind }) =>
        kind === 'folder' ? withName(paths.join(folder, name)) : [],
      );
    listings.set(folder, items);
    return items;
  };
  return (name) => {
    const wanted = projectNameKey(machine, name);
    const walk = (folder: string): string[] =>
      foldersIn(folder).flatMap(({ path, own }) => {
        if (own === wanted) return [path];
        // Past 200 characters a name ends in a hash, which only the whole path can match.
        const leadsThere = wanted.startsWith(`${own}-`.slice(0, MAX_NAME_LENGTH));
        return leadsThere ? walk(path) : [];
      });
    if (paths.sep === '/') return walk('/');
    const drive = ENCODED_DRIVE.exec(name)?.[1];
    return drive ? walk(`${drive.toUpperCase()}:\\`) : [];
  };
}
