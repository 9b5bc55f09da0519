// Where the names that memory mentions occur in the code.
import { setImmediate } from 'node:timers/promises';
import picomatch from 'picomatch';
import * as v from 'valibot';
import { decode, readBytes } from '../../core/base/files';
import { idOf } from '../../core/base/ids';
import type { Machine } from '../../core/base/machine';
import { countBreaks, quickHash } from '../../core/base/text';
import { NOT_CODE, type Codebase } from '../../core/checks/claims/evidence';
import type { Cache } from '../state/cache';
import { nameFinder } from './name-finder';

const MAX_SEARCHED_BYTES = 2 * 1024 * 1024;

/** Files are dealt into this many lots, and only the lots that changed are searched again. */
const LOTS = 256;
const lotOf = (path: string): number => quickHash(path) & (LOTS - 1);

const place = v.object({ path: v.string(), line: v.number() });

/** Each lot's version, and by its hash each name, with `null` for one that was looked for in vain. */
const sightings = v.object({ lots: v.array(v.string()), names: v.record(v.string(), v.nullable(place)) });

function textOf(machine: Machine, path: string): string {
  const read = machine.disk.linkTarget(path) === undefined ? readBytes(machine, path, MAX_SEARCHED_BYTES) : undefined;
  return read?.kind === 'read' && !read.value.subarray(0, 4000).includes(0) ? decode(read.value) : '';
}

/** `files` are the versions by path. */
export async function findNames(
  machine: Machine,
  top: string,
  files: ReadonlyMap<string, string>,
  names: readonly string[],
  { cache, signal }: { cache: Cache; signal: AbortSignal | undefined },
): Promise<Codebase['names']> {
  if (names.length === 0) return new Map();
  const members = Array.from({ length: LOTS }, (): string[] => []);
  for (const path of files.keys()) members[lotOf(path)]?.push(path);
  const lots = members.map((paths) => idOf(paths.map((path) => `${path} ${files.get(path) ?? ''}`).join()));
  const cached = cache.read('names', top, sightings);
  const changed = new Set(lots.flatMap((version, lot) => (version === cached?.lots[lot] ? [] : lot)));

  const found = new Map<string, v.InferOutput<typeof place>>();
  const [absent, unknown] = [new Set<string>(), new Set<string>()];
  for (const name of names) {
    const seen = cached?.names[idOf(name)];
    if (seen && !changed.has(lotOf(seen.path))) found.set(name, seen);
    else (seen === null ? absent : unknown).add(name);
  }
  if (unknown.size + changed.size === 0) return found;

  const isProse = picomatch(NOT_CODE, { dot: true });
  async function search(paths: readonly string[], wanted: Set<string>): Promise<void> {
    const find = nameFinder(wanted);
    // Tests name what the code has, so a link into the code itself is of more use.
    const isTest = (path: string): boolean => /test|spec/i.test(path);
    for (const [at, path] of [...paths.filter((one) => !isTest(one)), ...paths.filter(isTest)].entries()) {
      if (wanted.size === 0) break;
      if (at % 100 === 0) await setImmediate(undefined, { signal });
      if (isProse(path)) continue;
      const text = textOf(machine, machine.paths.join(top, path));
      // A file's own name counts too, and stands after its text.
      find(`${text}\n${path}`, (name, offset) => {
        if (wanted.delete(name)) {
          found.set(name, { path, line: offset > text.length ? 0 : countBreaks(text.slice(0, offset)) });
        }
      });
    }
  }
  const inLots = (areChanged: boolean): string[] =>
    [...files.keys()].filter((path) => changed.has(lotOf(path)) === areChanged);
  await search(inLots(true), new Set([...absent, ...unknown]));
  await search(inLots(false), new Set([...unknown].filter((name) => !found.has(name))));

  const now = Object.fromEntries(names.map((name) => [idOf(name), found.get(name) ?? null]));
  cache.write('names', top, { lots, names: { ...(changed.size === 0 && cached?.names), ...now } });
  return found;
}
