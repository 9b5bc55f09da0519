// The files that the server may show, as items to search.
import { cached } from '../core/base/cache';
import {
  archivedSearchItem,
  instructionSearchItems,
  noteSearchItems,
  proposalSearchItem,
  searchSourceOf,
  topicSearchItem,
  type SearchItem,
} from '../core/features/search/items';
import { normalizeForSearch } from '../core/features/search/normalize';
import type { KnownSecrets } from '../core/secrets/secrets';
import { secretsInFile, shownTextOf, type MemoryFile } from './memory-files';
import type { ToolCall } from './tool';

function itemsIn(file: MemoryFile): SearchItem[] {
  const source = searchSourceOf(file.project, [], file.isHere);
  switch (file.kind) {
    case 'topic':
      return [topicSearchItem(file.store.dir, file.topic, source, false)];
    case 'index':
      return noteSearchItems(file.store, source, false);
    case 'instruction':
      return instructionSearchItems(file.file, source);
    case 'archived':
      return [archivedSearchItem(file.entry, file.source, source)];
    case 'proposal':
      return [proposalSearchItem(file.path, file.proposal, source)];
  }
}

/** Blanks some values, and keeps the text's length and lines. */
const withoutValues = (text: string, values: readonly string[]): string =>
  values.reduce((rest, value) => rest.replaceAll(value, () => value.replace(/[^\n]/g, '\0')), text);

/**
 * No word matches a secret in these items. Otherwise an agent could learn one letter by letter, from what is found.
 * `knownKey` changes when `known` does.
 */
const itemsWithoutSecrets = cached(
  (file: MemoryFile, known: KnownSecrets, _knownKey: string): SearchItem[] => {
    const values = [...secretsInFile(file).keys(), ...known.keys()].map(normalizeForSearch);
    return itemsIn(file).map((item) =>
      Object.assign(item, {
        head: withoutValues(item.head, values),
        about: withoutValues(item.about, values),
        text: withoutValues(item.text, values),
        shownText: () => shownTextOf(file, known),
      }),
    );
  },
  (file, _, knownKey) => [file.kind === 'topic' ? file.topic : file.origin, file.path, file.project, knownKey],
);

export function searchItemsOf({ files, known }: ToolCall): SearchItem[] {
  const knownKey = [...known.keys()].join('\0');
  return files.flatMap((file) => itemsWithoutSecrets(file, known, knownKey));
}
