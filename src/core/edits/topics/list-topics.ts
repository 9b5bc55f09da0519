import { count, formatList } from '../../base/words';
import { cutIndex } from '../../loading/cut';
import type { Snapshot } from '../../model/snapshot';
import { contentAsText } from '../../plan/diff';
import { Refusal, type FileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { requireOpenStore } from '../entry-ref';
import { addToIndex, indexLineForTopic } from '../index-lines';
import { createTopicFile, unusedTopicPath } from '../new-topic';

const fits = ({ after }: FileChange): boolean => cutIndex(contentAsText(after)).line === undefined;

/** Gives topics index lines. If those wouldn't fit, they go into one topic that only gathers links. */
export function planAddToIndex(snapshot: Snapshot, dir: string, paths: readonly string[]): Plan {
  const { setup } = snapshot;
  const store = requireOpenStore(snapshot, dir);
  const topics = paths.flatMap((path) => store.topics.get(path) ?? []).filter(({ item }) => !item);
  const lines = topics.map((topic) => indexLineForTopic(setup, store, topic)).join('\n');
  const direct = addToIndex(setup, store, lines, undefined, paths);
  const hub = fits(direct)
    ? undefined
    : createTopicFile(setup, store, unusedTopicPath(setup, store, 'more-topics', new Set()), {
        title: 'More topics',
        description: formatList(topics.map(({ title }) => title)),
        type: 'reference',
        body: lines,
      });
  const index = hub ? addToIndex(setup, store, hub.line, undefined, paths) : direct;
  if (!fits(index)) {
    throw new Refusal(`${setup.label(store.indexPath)} has no room for another line. Make room there first.`);
  }
  const what = count(topics.length, 'topic');
  const changes = hub ? [hub.change, index] : [index];
  return validatePlan(snapshot, {
    title: `List ${what}`,
    summary: `Listed ${what}.`,
    changes: topics.length === 0 ? [] : changes,
    intent: {},
    remarks: hub ? ['The index had no room for them all, so it links to one topic that does.'] : [],
  });
}
