// A panel never gets or gives a path. It knows things by id, and a handle says what an id stands for.
import { cached } from '../base/cache';
import { idOf, idSeries } from '../base/ids';
import type { Place } from '../base/text';
import type { EntryRef } from '../edits/entry-ref';

/** What an id stands for: a place to open, and the entries that Prune and Promote would act on. */
export interface Handle {
  readonly place?: Place | undefined;
  readonly prune?: EntryRef | undefined;
  readonly promote?: EntryRef | undefined;
}

/** The handles of one answer to a panel, by id. */
export type Handles = Map<string, Handle>;

/** Each set of handles numbers its equal entries by itself. */
const idSeriesOf = cached<[Handles], ReturnType<typeof idSeries>>(idSeries);

/** Gives an entry an id that lasts while its own text does. Entries with the same text are told apart by order. */
export function entryId(handles: Handles, ref: EntryRef, place: Place, prunable = true): string {
  const id = ref.kind === 'topic' ? idOf(ref.storeDir, ref.path) : idSeriesOf(handles)(idOf(ref.path, ref.text));
  handles.set(id, { place, prune: prunable ? ref : undefined });
  return id;
}

/** Gives a file an id that lasts as long as its path does. */
export function fileId(handles: Handles, path: string): string {
  const id = idOf(path);
  if (!handles.has(id)) handles.set(id, { place: { path, line: 0 } });
  return id;
}
