import { fold } from '../search/fold';
import type { Drawing, Subject } from './graph';

function textsOf(subject: Subject): (string | undefined)[] {
  if (subject.kind === 'file') return [subject.file.text];
  if (subject.kind !== 'topic') return [];
  const { store, topic } = subject;
  return [topic.path.slice(store.dir.length), topic.name, topic.description, topic.listing?.hook, topic.content?.body];
}

/** The nodes that have every word, in their label, their file's name or their text. An index only has its label. */
export function nodesWith({ subjects }: Drawing, query: string): string[] {
  const words = fold(query).split(/\s+/);
  return [...subjects].flatMap(([id, subject]) => {
    const text = fold([subject.node.label, ...textsOf(subject)].join('\n'));
    return words.every((word) => text.includes(word)) ? id : [];
  });
}
