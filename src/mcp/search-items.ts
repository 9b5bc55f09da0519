// The files that the server may show, as items to search.
import { cached } from '../core/base/cache';
import type { PathUtils } from '../core/base/paths';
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
import { maskWithKnownSecrets, type KnownSecrets } from '../core/secrets/secrets';
import { secretsInFile, shownTextOf, type MemoryFile } from './memory-files';
import type { ToolCall } from './tool';

function itemsIn(paths: PathUtils, file: MemoryFile): SearchItem[] {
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
      return [proposalSearchItem(paths, file.path, file.proposal, source)];
  }
}

/** Blanks some values, and keeps the text's length and lines. */
const withoutValues = (text: string, values: readonly string[]): string =>
  values.reduce((rest, value) => rest.replaceAll(value, () => value.replace(/[^\n]/g, '\0')), text);

interface ItemContext {
  readonly paths: PathUtils;
  readonly known: KnownSecrets;
  /** Changes when the secrets in `known` do. */
  readonly knownKey: string;
}

/** No word matches a secret in these items. Otherwise an agent could learn one letter by letter, from what is found. */
const itemsWithoutSecrets = cached(
  (file: MemoryFile, { paths, known }: ItemContext): SearchItem[] => {
    const values = [...secretsInFile(file).keys(), ...known.keys()].map(normalizeForSearch);
    return itemsIn(paths, file).map((item) =>
      Object.assign(item, {
        title: known.size > 0 ? maskWithKnownSecrets(known, item.title) : item.title,
        head: withoutValues(item.head, values),
        about: withoutValues(item.about, values),
        text: withoutValues(item.text, values),
        shownText: () => shownTextOf(file, known),
      }),
    );
  },
  (file, { knownKey }) => [file.kind === 'topic' ? file.topic : file.origin, file.path, file.project, knownKey],
);

export function searchItemsOf({ snapshot, files, known }: ToolCall): SearchItem[] {
  const context = { paths: snapshot.setup.machine.paths, known, knownKey: [...known.keys()].join('\0') };
  return files.flatMap((file) => itemsWithoutSecrets(file, context));
}
