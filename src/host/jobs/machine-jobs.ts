// The jobs that list, search and record the memory of the whole machine.
import { setImmediate } from 'node:timers/promises';
import { unseenChangesOf, type UnseenFileChange } from '../../core/features/history/changes';
import { historyScopesOf, storeHistoryScope } from '../../core/features/history/scopes';
import { summarizePatternMatches } from '../../core/features/language/rule-patterns';
import { findAdoptionCandidates } from '../../core/features/projects/adoption-candidates';
import { listAllStores } from '../../core/features/projects/catalog';
import { findCrossProjectFacts } from '../../core/features/projects/cross-project-facts';
import { search } from '../../core/features/search/search';
import {
  cachedSearchItems,
  fillSearchCache,
  gapsInSearch,
  type SearchCache,
} from '../../core/features/search/search-cache';
import { syncOverviewOf } from '../../core/features/sync/overview';
import { readSetup } from '../../core/loading/setup';
import { cachedFilesBelow } from '../git/code';
import { snapshotFor, type JobInput } from './context';

import { createWriteContext } from '../state/write-context';
import { isHistoryOn, recordChangedVersions } from '../writing/history';
import { trimHistory } from '../writing/trim-history';

const searchCache: SearchCache = new Map();
let filling = Promise.resolve();

const catalogAt = ({ machine, start, otherConfigDirs }: JobInput) =>
  listAllStores(readSetup(machine, start.folder), otherConfigDirs, start.folders);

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
  ) => summarizePatternMatches(patterns, await cachedFilesBelow(machine, folder, isTrusted)),
  catalog: catalogAt,
  predecessors: (input: JobInput) =>
    findAdoptionCandidates(readSetup(input.machine, input.start.folder), catalogAt(input)),
  fill,
  search: ({ machine }: JobInput, { text, limit }: { text: string; limit: number }) => ({
    ...search(machine, cachedSearchItems(searchCache), text, limit),
    gaps: gapsInSearch(searchCache),
  }),
  lessons: (input: JobInput) => fill(input).then(() => findCrossProjectFacts(cachedSearchItems(searchCache))),
  /** Lets go of the texts, which are many. */
  forget: () => searchCache.clear(),
  syncOverview: (input: JobInput) => syncOverviewOf(snapshotFor(input)),

  /** Takes versions of the open stores and instruction files, and gives what the user hasn't seen. */
  changes(input: JobInput): UnseenFileChange[] {
    if (!isHistoryOn(input.machine)) return [];
    const snapshot = snapshotFor(input);
    for (const scope of historyScopesOf(snapshot, true)) {
      recordChangedVersions(
        createWriteContext(input.machine, () => undefined),
        scope,
      );
    }
    return unseenChangesOf(snapshot);
  },
  /** Takes versions of every store on the machine, and drops those past the limits. */
  async keepAll(input: JobInput): Promise<void> {
    const context = createWriteContext({ ...input.machine, cache: new Map() }, () => undefined);
    for (const { dir } of isHistoryOn(context.machine) ? catalogAt(input) : []) {
      recordChangedVersions(context, storeHistoryScope(context.machine, dir));
      await setImmediate();
    }
    await trimHistory(context);
  },
};
