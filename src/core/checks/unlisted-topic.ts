import { factsOf } from '../graph/topic-facts';
import { codeSpans } from '../markdown/links';
import { unlistedTopics } from '../stores/entries';
import type { Store, Topic } from '../stores/store';
import { count, quotedTitles, totalTokens } from '../words';
import { pruneFix, type Check, type Report } from './finding';

/** Whether nearly every line of a topic, headings aside, has a link. */
function onlyGathersLinks({ content }: Topic): boolean {
  const lines = content?.body.split('\n').filter((line) => /^[^#\s]|^\s+[-*+] /.test(line)) ?? [];
  const plain = lines.filter((line) => !/\]\(|\[\[/.test(line)).length;
  return plain < lines.length && plain <= Math.max(lines.length > 1 ? 1 : 0, lines.length / 5);
}

/** The topics that Claude can't learn of from the index. */
function unreachable(store: Store, source: string): Topic[] {
  if (unlistedTopics(store).length === 0) return [];
  const named = codeSpans(source).map(({ from, to }) =>
    store.resolve({ kind: 'wiki', target: source.slice(from, to).replaceAll('`', '') }, store.indexPath),
  );
  const reached = new Set([...named, ...[...store.topics.values()].filter(({ item }) => item).map(({ path }) => path)]);
  for (const path of reached) {
    const topic = store.topics.get(path ?? '');
    for (const link of topic && onlyGathersLinks(topic) ? factsOf(topic).links : []) {
      reached.add(store.resolve(link, topic?.path ?? ''));
    }
  }
  return unlistedTopics(store).filter(({ path }) => !reached.has(path));
}

export const unlistedTopic: Check = ({ docs }) =>
  docs.flatMap((doc): Report[] => {
    const topics = doc.kind === 'index' ? unreachable(doc.store, doc.source) : [];
    if (doc.kind !== 'index' || topics.length === 0) return [];
    const storeDir = doc.store.dir;
    const them = topics.length === 1 ? 'it' : 'them';
    const tokens = totalTokens(topics.flatMap(({ content }) => content ?? []));
    const hasRoom = doc.store.index?.cut.line === undefined;
    return [
      {
        path: doc.path,
        source: doc.source,
        subject: `${count(topics.length, 'topic')} not in the index`,
        message: `The index doesn't mention ${quotedTitles(topics)}, so Claude isn't told of ${them}.`,
        identity: topics.map(({ path }) => path).join(),
        fixes: [
          ...(hasRoom
            ? [
                {
                  title: `List ${them}`,
                  action: { kind: 'list', storeDir, topics: topics.map(({ path }) => path) },
                } as const,
              ]
            : []),
          pruneFix(
            `Archive ${them}`,
            topics.map(({ path }) => ({ kind: 'topic', path, storeDir })),
            { text: count(topics.length, 'unlisted topic'), tokens, atStart: false },
          ),
        ],
      },
    ];
  });
