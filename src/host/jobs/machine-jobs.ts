// The jobs that list, search and record the memory of the whole machine.
import { setImmediate } from 'node:timers/promises';
import { changesOf, type Changed } from '../../core/features/history/changes';
import { scopesOf, storeScope } from '../../core/features/history/scopes';
import { matchesOf } from '../../core/features/language/rule-patterns';
import { catalogOf } from '../../core/features/projects/catalog';
import { lessonsIn } from '../../core/features/projects/lessons';
import { predecessorsOf } from '../../core/features/projects/successor';
import { search } from '../../core/features/search/search';
import { fillSearchCache, itemsOn, type SearchCache } from '../../core/features/search/search-cache';
import { readSetup } from '../../core/loading/setup';
import { filesBelow } from '../git/code';
import { snapshotFor, type JobInput } from './context';

import { writeContextOn } from '../state/write-context';
import { isHistoryOn, takeVersions } from '../writing/history';
import { trimHistory } from '../writing/trim-history';

const searchCache: SearchCache = new Map();
let filling = Promise.resolve();

const catalogAt = ({ machine, start, otherConfigDirs }: JobInput) =>
  catalogOf(readSetup(machine, start.folder), otherConfigDirs);

/** Searches go on between its steps, and are answered from what has been read. */
function fill(input: JobInput): Promise<void> {
  const run = async (): Promise<void> => {
    const steps = fillSearchCache(snapshotFor(input), catalogAt(input), searchCache, input.otherConfigDirs);
    while (!steps.next().done) await setImmediate();
  };
  return (filling = filling.then(run, run));
}

export const MACHINE_JOBS = {
  match: async (
    { machine, isTrusted }: JobInput,
    { folder, patterns }: { folder: string; patterns: readonly string[] },
  ) => matchesOf(patterns, await filesBelow(machine, folder, isTrusted)),
  catalog: catalogAt,
  predecessors: (input: JobInput) => predecessorsOf(readSetup(input.machine, input.start.folder), catalogAt(input)),
  fill,
  search: ({ machine }: JobInput, { text, limit }: { text: string; limit: number }) =>
    search(machine, itemsOn(searchCache), text, limit),
  lessons: (input: JobInput) => fill(input).then(() => lessonsIn(itemsOn(searchCache))),
  /** Lets go of the texts, which are many. */
  forget: () => searchCache.clear(),

  /** Takes versions of the open stores and instruction files, and gives what the user hasn't seen. */
  changes(input: JobInput): Changed[] {
    if (!isHistoryOn(input.machine)) return [];
    const snapshot = snapshotFor(input);
    for (const scope of scopesOf(snapshot, true)) {
      takeVersions(
        writeContextOn(input.machine, () => undefined),
        scope,
      );
    }
    return changesOf(snapshot);
  },
  /** Takes versions of every store on the machine, and drops those past the limits. */
  async keepAll(input: JobInput): Promise<void> {
    const context = writeContextOn({ ...input.machine, cache: new Map() }, () => undefined);
    for (const { dir } of isHistoryOn(context.machine) ? catalogAt(input) : []) {
      takeVersions(context, storeScope(context.machine, dir));
      await setImmediate();
    }
    await trimHistory(context);
  },
};
