import type { Machine } from '../../base/machine';
import type { Link } from '../../markdown/links';
import type { TopicFile } from './topic';

/** The path that a link in the file `from` leads to. A wiki link or a file's name gives a topic's or nothing. */
export type LinkResolver = (link: Pick<Link, 'kind' | 'target'>, from: string) => string | undefined;

/** Equal for the spellings that people and Claude use for one name. */
export const foldName = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/\.md$/, '')
    .replace(/[\s_-]+/g, '-');
export const untyped = (name: string): string => foldName(name).replace(/^(?:user|feedback|project|reference)-/, '');

export function linkResolver(
  { paths, home }: Machine,
  dir: string,
  topics: readonly Pick<TopicFile, 'path' | 'name'>[],
): LinkResolver {
  const stem = (path: string): string => path.replace(/\.md$/i, '');
  const spellings = [
    (topic: (typeof topics)[number]) => stem(paths.slashed(paths.relative(dir, topic.path))),
    (topic: (typeof topics)[number]) => stem(paths.basename(topic.path)),
    (topic: (typeof topics)[number]) => topic.name,
  ];
  const table = (key: (name: string) => string): Map<string, string> => {
    const names = new Map<string, string>();
    for (const spell of spellings) {
      for (const topic of topics) {
        const name = spell(topic);
        const spelled = name === undefined ? undefined : key(name);
        if (spelled !== undefined && !names.has(spelled)) names.set(spelled, topic.path);
      }
    }
    return names;
  };
  // From the strictest match to the loosest. Each is built when a link first needs it.
  const keys = [stem, foldName, untyped];
  const tables: Map<string, string>[] = [];
  const byPath = new Map(topics.map(({ path }) => [paths.key(path).normalize(), path]));

  return ({ kind, target }, from) => {
    if (kind === 'wiki') {
      for (const [at, key] of keys.entries()) {
        const path = (tables[at] ??= table(key)).get(key(target));
        if (path !== undefined) return path;
      }
      return undefined;
    }
    if (!target || /^[a-z][a-z\d+.-]+:/i.test(target)) return undefined;
    const path = target.startsWith('~/')
      ? paths.join(home, target.slice(2))
      : paths.resolve(paths.dirname(from), target);
    const topicAt = (place: string): string | undefined => byPath.get(paths.key(place).normalize());
    return topicAt(path) ?? (kind === 'name' ? topicAt(paths.resolve(dir, target)) : path);
  };
}
