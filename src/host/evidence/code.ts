// The project's files as they are on disk, and where names occur in them.
import { setImmediate } from 'node:timers/promises';
import picomatch from 'picomatch';
import * as v from 'valibot';
import { NOT_CODE, type Codebase } from '../../core/claims/evidence';
import { hashOf } from '../../core/edits/plan';
import { decode, readBytes } from '../../core/files';
import { idOf } from '../../core/handles';
import { checkoutOf } from '../../core/loading/project';
import type { Machine } from '../../core/machine';
import { countBreaks } from '../../core/text';
import type { Cache } from '../writing/cache';
import { gitIn, piecesOf, type Git } from './git';
import { nameFinder } from './name-finder';
import { FILE_LISTS } from './standing';

const MAX_SEARCHED_BYTES = 2 * 1024 * 1024;
const MAX_FILES_WITHOUT_GIT = 20_000;

/** Those that git tracks or would, if they are on disk, each with its version. */
export async function listFiles(
  { disk, paths }: Machine,
  top: string,
  git: Git | undefined,
): Promise<Map<string, string>> {
  const names: string[] = [];
  if (git) {
    const lists = FILE_LISTS.map((args) => piecesOf(git, args));
    for (const list of await Promise.all(lists)) for (const name of list) names.push(name);
  } else {
    const { default: glob } = await import('fast-glob');
    const options = {
      cwd: top,
      dot: true,
      followSymbolicLinks: false,
      suppressErrors: true,
      ignore: ['**/{.git,node_modules,.venv}/**'],
    };
    for await (const name of glob.stream('**', options)) if (names.push(String(name)) === MAX_FILES_WITHOUT_GIT) break;
  }
  const files = new Map<string, string>();
  for (const name of names) {
    const stat = disk.stat(paths.join(top, name));
    if (stat.kind === 'file') files.set(name, stat.version);
  }
  return files;
}

const FRESH_MS = 5000;
let recent: { folder: string; time: number; files: Promise<string[]> } | undefined;

/** The files below a folder. They are kept for a moment, since a pattern is counted anew on every key. */
export function filesBelow(machine: Machine, folder: string, mayRunGit: boolean): Promise<string[]> {
  if (recent?.folder === folder && machine.now() - recent.time < FRESH_MS) return recent.files;
  const walk = () => listFiles(machine, folder, undefined);
  const listing =
    mayRunGit && checkoutOf(machine, folder)
      ? listFiles(machine, folder, gitIn(folder, machine.env, undefined)).catch(walk)
      : walk();
  recent = { folder, time: machine.now(), files: listing.then((files) => [...files.keys()]) };
  return recent.files;
}

const sightings = v.object({
  version: v.string(),
  names: v.record(v.string(), v.nullable(v.object({ path: v.string(), line: v.number() }))),
});

/** Where each name first occurs in the code. While no file has changed, only new names are searched for. */
export async function findNames(
  machine: Machine,
  top: string,
  files: ReadonlyMap<string, string>,
  names: readonly string[],
  { cache, signal }: { cache: Cache; signal: AbortSignal | undefined },
): Promise<Codebase['names']> {
  const isProse = picomatch(NOT_CODE, { dot: true });
  // Tests name what the code has, so a link into the code itself is of more use.
  const code = [...files.keys()]
    .filter((path) => !isProse(path))
    .sort((a, b) => Number(/test|spec/i.test(a)) - Number(/test|spec/i.test(b)));
  const version = hashOf(code.map((path) => `${path} ${files.get(path) ?? ''}`).join());
  const cached = cache.read('names', top, sightings);
  const known = cached?.version === version ? cached.names : {};
  const wanted = new Set(names.filter((name) => known[idOf(name)] === undefined));
  const [find, isNews] = [nameFinder(wanted), wanted.size > 0];
  for (const name of wanted) known[idOf(name)] = null;

  for (const [at, path] of code.entries()) {
    if (wanted.size === 0) break;
    if (at % 100 === 0) await setImmediate(undefined, { signal });
    const whole = machine.paths.join(top, path);
    const read =
      machine.disk.linkTarget(whole) === undefined ? readBytes(machine, whole, MAX_SEARCHED_BYTES) : undefined;
    // A file's own name counts too, and stands after its text.
    const text = read?.kind === 'read' && !read.value.subarray(0, 4000).includes(0) ? decode(read.value) : '';
    find(`${text}\n${path}`, (name, offset) => {
      if (wanted.delete(name)) {
        known[idOf(name)] = { path, line: offset > text.length ? 0 : countBreaks(text.slice(0, offset)) };
      }
    });
  }
  if (isNews) cache.write('names', top, { version, names: known });
  return new Map(names.flatMap((name) => [known[idOf(name)] ?? []].flat().map((place) => [name, place] as const)));
}
