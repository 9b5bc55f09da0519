// A panel never gets or gives a path. It knows things by id, and a handle says what an id stands for.
import { cached } from '../base/cache';
import { createIdDeduplicator, stableId } from '../base/ids';
import type { FileLine } from '../base/text';
import type { EntryRef } from '../edits/entry-ref';

/** What an id stands for: a place to open, and the entries that Prune and Promote would act on. */
export interface PanelTarget {
  readonly place?: FileLine | undefined;
  readonly prune?: EntryRef | undefined;
  readonly promote?: EntryRef | undefined;
}

/** The handles of one answer to a panel, by id. */
export type PanelTargetsById = Map<string, PanelTarget>;

/** Each set of handles numbers its equal entries by itself. */
const idSeriesOf = cached<[PanelTargetsById], ReturnType<typeof createIdDeduplicator>>(createIdDeduplicator);

/** Gives an entry an id that lasts while its own text does. Entries with the same text are told apart by order. */
export function registerEntryId(handles: PanelTargetsById, ref: EntryRef, place: FileLine, prunable = true): string {
  const id =
    ref.kind === 'topic' ? stableId(ref.storeDir, ref.path) : idSeriesOf(handles)(stableId(ref.path, ref.text));
  handles.set(id, { place, prune: prunable ? ref : undefined });
  return id;
}

/** Gives a file an id that lasts as long as its path does. */
export function registerFileId(handles: PanelTargetsById, path: string): string {
  const id = stableId(path);
  if (!handles.has(id)) handles.set(id, { place: { path, line: 0 } });
  return id;
}
