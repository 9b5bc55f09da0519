import { resolve } from 'node:path';
import { catalogOf } from '../core/projects/catalog';
import { fillShelves, itemsOn, type Shelves } from '../core/search/library';
import { search as find } from '../core/search/search';
import { takeSnapshot } from '../core/snapshot';
import { count, dotted } from '../core/words';
import { thisMachine } from '../host/machine';
import { findStart } from '../host/start';
import { print, printJson, warn } from './output';

interface Options {
  readonly json?: boolean;
  readonly type?: string;
  readonly project?: string;
  readonly limit: number;
  readonly configDir?: string[];
}

export async function search(words: string[], options: Options): Promise<void> {
  const machine = thisMachine();
  const snapshot = takeSnapshot(machine, await findStart(machine, process.cwd()), () => false);
  const shelves: Shelves = new Map();
  Array.from(
    fillShelves(
      snapshot,
      catalogOf(
        snapshot.setup,
        options.configDir?.map((dir) => resolve(dir)),
      ),
      shelves,
    ),
  );
  const filters = (['type', 'project'] as const).flatMap((key) =>
    options[key] ? `${key}:"${options[key].replaceAll('"', '')}"` : [],
  );
  const { results, total, isPartial } = find(
    machine,
    itemsOn(shelves),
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
      `${title} (${dotted(project, type ?? kind, archived && 'archived')})`,
      `  ${path}:${line + 1}`,
      `  ${snippet}`,
    ]),
    ...(total > results.length ? [`${count(total - results.length, 'more result')}. Add --limit to see them.`] : []),
  ]);
}
