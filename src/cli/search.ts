import { resolve } from 'node:path';
import { count, joinWithDots } from '../core/base/words';
import { listAllStores } from '../core/features/projects/catalog';
import { search as find } from '../core/features/search/search';
import {
  cachedSearchItems,
  fillSearchCache,
  unsearchablePathsIn,
  type SearchCache,
} from '../core/features/search/search-cache';
import { takeSnapshot } from '../core/model/snapshot';
import { createRealMachine } from '../host/machine/machine';
import { findStartLocation } from '../host/machine/start';
import { print, printJson, warn } from './output';

interface Options {
  readonly json?: boolean;
  readonly yes?: boolean;
  readonly type?: string;
  readonly project?: string;
  readonly limit: number;
  readonly configDir?: string[];
}

const CLOSED = 'The repository places this store outside the project. Add --yes to search it.';

/** Prints the best matches in every layer, project, subagent and the archive. */
export async function search(words: string[], options: Options): Promise<void> {
  const machine = createRealMachine();
  const snapshot = takeSnapshot(machine, await findStartLocation(machine, process.cwd()), () => options.yes === true);
  const searchCache: SearchCache = new Map();
  const otherConfigDirs = options.configDir?.map((dir) => resolve(dir));
  const catalog = listAllStores(snapshot.setup, otherConfigDirs, snapshot.start.folders);
  Array.from(fillSearchCache(snapshot, catalog, searchCache, otherConfigDirs));
  const closed = snapshot.stores.flatMap(({ store, outside = '' }) =>
    store ? [] : { path: outside, message: CLOSED },
  );
  const skipped = [...closed, ...unsearchablePathsIn(searchCache)];
  for (const { path, message } of skipped) warn(`Left out ${snapshot.setup.label(path)}. ${message}`);
  const filters = (['type', 'project'] as const).flatMap((key) =>
    options[key] ? `${key}:"${options[key].replaceAll('"', '')}"` : [],
  );
  const { results, total, isPartial } = find(
    machine,
    cachedSearchItems(searchCache),
    [...filters, ...words].join(' '),
    options.limit,
  );
  if (options.json) {
    return printJson({
      results: results.map((result) => ({
        ...result,
        line: result.line + 1,
        type: result.type ?? null,
        store: result.store ?? null,
      })),
      total,
      partial: isPartial,
    });
  }
  if (total === 0) return print(['Nothing found.']);
  if (isPartial) warn('Nothing has all of these words. These have some.');
  print([
    ...results.flatMap(({ title, project, type, kind, archived, path, line, snippet }) => [
      `${title} (${joinWithDots(project, type ?? kind, archived && 'archived')})`,
      `  ${path}:${line + 1}`,
      `  ${snippet}`,
    ]),
    ...(total > results.length ? [`${count(total - results.length, 'more result')}. Add --limit to see them.`] : []),
  ]);
}
