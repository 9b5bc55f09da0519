import { describeCut } from '../core/loading/cut';
import { takeSnapshot } from '../core/snapshot';
import { listEntries, type ListedEntry } from '../core/stores/entries';
import { clipped } from '../core/words';
import { thisMachine } from '../host/machine';
import { print, printJson, table, warn } from './output';

const placeOf = (entry: ListedEntry): string =>
  entry.missing ? 'file missing' : entry.pastCut ? 'past the cut' : entry.indexed ? '' : 'not in the index';

export function list(options: { json?: boolean; yes?: boolean }): void {
  const machine = thisMachine();
  const { paths } = machine;
  const { setup, stores } = takeSnapshot(machine, { folder: process.cwd(), folders: [] }, () => options.yes === true);
  const { label } = setup;
  const listings = stores.flatMap(({ store, subagent, outside }) => {
    if (!store) {
      warn(`The repository places a store at ${label(outside ?? '')}, outside the project. Add --yes to open it.`);
      return [];
    }
    for (const { path, message } of store.problems) warn(`${label(path)}: ${message}`);
    for (const { path, problem } of store.topics.values()) if (problem) warn(`${label(path)}: ${problem}`);
    return [{ store, subagent, entries: listEntries(store) }];
  });

  if (options.json) {
    return printJson({
      entries: listings.flatMap(({ store, subagent, entries }) =>
        entries.map((entry) => ({ ...entry, store: store.dir, subagent: subagent?.name ?? null })),
      ),
    });
  }
  const lines = listings.flatMap(({ store, subagent, entries }) => [
    '',
    `${subagent ? `Subagent ${subagent.name}` : 'Auto memory'}: ${label(store.dir)}${store.index ? ` (${describeCut(store.index.cut)})` : ''}`,
    ...(entries.length > 0 ? [] : ['  Nothing yet.']),
    ...table(
      entries.map((entry) => [
        paths.relative(store.dir, entry.path) + (entry.kind === 'note' ? `:${entry.line}` : ''),
        entry.type ?? entry.kind,
        clipped(entry.title, 60),
        placeOf(entry),
      ]),
    ),
  ]);
  print(lines.slice(1));
}
