// The jobs that look at the whole machine. They have a worker of their own, so that checks never hold up a search.
import { setImmediate } from 'node:timers/promises';
import type { Environment, Machine } from '../../core/base/machine';
import { changesOf, type Changed } from '../../core/features/history/changes';
import { scopesOf, storeScope } from '../../core/features/history/scopes';
import { matchesOf } from '../../core/features/language/rule-patterns';
import { catalogOf } from '../../core/features/projects/catalog';
import { lessonsIn } from '../../core/features/projects/lessons';
import { predecessorsOf } from '../../core/features/projects/successor';
import { search } from '../../core/features/search/search';
import { fillSearchCache, itemsOn, type SearchCache } from '../../core/features/search/search-cache';
import type { Start } from '../../core/loading/context';
import { readSetup } from '../../core/loading/setup';
import { takeSnapshot, type Snapshot } from '../../core/model/snapshot';
import { filesBelow } from '../git/code';

import { writeContextOn } from '../state/write-context';
import { isHistoryOn, takeVersions } from '../writing/history';
import { trimHistory } from '../writing/trim-history';

interface Place extends WorkerContext {
  readonly machine: Machine;
}

const searchCache: SearchCache = new Map();
let filling = Promise.resolve();

const snapshotOf = ({ machine, start, consented }: Place): Snapshot =>
  takeSnapshot(machine, start, (path) => consented.includes(path));
const catalogAt = ({ machine, start, otherConfigDirs }: Place) =>
  catalogOf(readSetup(machine, start.folder), otherConfigDirs);

/** Searches go on between its steps, and are answered from what has been read. */
function fill(place: Place): Promise<void> {
  const run = async (): Promise<void> => {
    const steps = fillSearchCache(snapshotOf(place), catalogAt(place), searchCache, place.otherConfigDirs);
    while (!steps.next().done) await setImmediate();
  };
  return (filling = filling.then(run, run));
}

export const WORKER_QUERIES = {
  match: async ({ machine, isTrusted }: Place, { folder, patterns }: { folder: string; patterns: readonly string[] }) =>
    matchesOf(patterns, await filesBelow(machine, folder, isTrusted)),
  catalog: catalogAt,
  predecessors: (place: Place) => predecessorsOf(readSetup(place.machine, place.start.folder), catalogAt(place)),
  fill,
  search: ({ machine }: Place, { text, limit }: { text: string; limit: number }) =>
    search(machine, itemsOn(searchCache), text, limit),
  lessons: (place: Place) => fill(place).then(() => lessonsIn(itemsOn(searchCache))),
  /** Lets go of the texts, which are many. */
  forget: () => searchCache.clear(),

  /** Takes versions of the open stores and instruction files, and gives what the user hasn't seen. */
  changes(place: Place): Changed[] {
    if (!isHistoryOn(place.machine)) return [];
    const snapshot = snapshotOf(place);
    for (const scope of scopesOf(snapshot, true)) {
      takeVersions(
        writeContextOn(place.machine, () => undefined),
        scope,
      );
    }
    return changesOf(snapshot);
  },
  /** Takes versions of every store on the machine, and drops those past the limits. */
  async keepAll(place: Place): Promise<void> {
    const context = writeContextOn({ ...place.machine, cache: new Map() }, () => undefined);
    for (const { dir } of isHistoryOn(context.machine) ? catalogAt(place) : []) {
      takeVersions(context, storeScope(context.machine, dir));
      await setImmediate();
    }
    await trimHistory(context);
  },
};

export type WorkerQueries = typeof WORKER_QUERIES;

/** Enough for the worker to take the snapshot that the editor has. */
export interface WorkerContext {
  readonly env: Environment;
  readonly start: Start;
  readonly consented: readonly string[];
  readonly isTrusted: boolean;
  readonly otherConfigDirs: readonly string[];
}
