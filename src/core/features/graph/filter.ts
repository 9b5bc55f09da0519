import { normalizeForSearch } from '../search/normalize';
import type { GraphNodeSource, GraphWithSources } from './graph';

function textsOf(subject: GraphNodeSource): (string | undefined)[] {
  if (subject.kind === 'file') return [subject.file.text];
  if (subject.kind !== 'topic') return [];
  const { store, topic } = subject;
  return [
    topic.path.slice(store.dir.length),
    topic.name,
    topic.description,
    topic.listing?.indexText,
    topic.content?.body,
  ];
}

/** The nodes that have every word, in their label, their file's name or their text. An index only has its label. */
export function nodeIdsMatching({ subjects }: GraphWithSources, query: string): string[] {
  const words = normalizeForSearch(query).split(/\s+/);
  return [...subjects].flatMap(([id, subject]) => {
    const text = normalizeForSearch([subject.node.label, ...textsOf(subject)].join('\n'));
    return words.every((word) => text.includes(word)) ? id : [];
  });
}
