// Credentials that one file gives away and that others may repeat without a word about them.
import { cached } from '../base/cache';
import { instructionFilesOf } from '../loading/context';
import { collectSecrets, isPlainWord, type KnownSecrets } from '../secrets/secrets';
import { definitionsAndAgentsFilesOf } from './definitions';
import { storesThatAreOpen, type Snapshot } from './snapshot';
import type { Store } from './stores/store';

/** The secrets of one file, without plain words, which may mean something else in another file. */
const ownValues = cached(
  (_file: object, text: string): KnownSecrets =>
    new Map([...collectSecrets([text])].filter(([value]) => !isPlainWord(value))),
);

const together = (all: readonly KnownSecrets[]): KnownSecrets => new Map(all.flatMap((values) => [...values]));

const secretsInStore = ({ index, topics }: Store): KnownSecrets =>
  together([
    ...(index ? [ownValues(index.outline, index.outline.source)] : []),
    ...[...topics.values()].flatMap(({ content }) => (content ? ownValues(content, content.text) : [])),
  ]);

/** Those of the open stores, the instruction files and the definitions. */
export const secretsInProject = (snapshot: Snapshot): KnownSecrets =>
  together([
    ...storesThatAreOpen(snapshot).map(secretsInStore),
    ...instructionFilesOf(snapshot).map(({ origin, source }) => ownValues(origin, source)),
    ...definitionsAndAgentsFilesOf(snapshot).map(({ file }) => ownValues(file, file.text)),
  ]);
