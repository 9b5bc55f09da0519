import { count, listed } from '../../base/words';
import { cutIndex } from '../../loading/cut';
import type { Snapshot } from '../../model/snapshot';
import { contentAsText } from '../../plan/diff';
import { Refusal, type Change, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { storeAt } from '../entry-ref';
import { addToIndex, lineFor } from '../index-lines';
import { freePath, newTopic } from '../new-topic';

const fits = ({ after }: Change): boolean => cutIndex(contentAsText(after)).line === undefined;

/** Gives topics index lines. If those wouldn't fit, they go into one topic that only gathers links. */
export function planList(snapshot: Snapshot, dir: string, paths: readonly string[]): Plan {
  const { setup } = snapshot;
  const store = storeAt(snapshot, dir);
  const topics = paths.flatMap((path) => store.topics.get(path) ?? []).filter(({ item }) => !item);
  const lines = topics.map((topic) => lineFor(setup, store, topic)).join('\n');
  const direct = addToIndex(setup, store, lines, undefined, paths);
  const hub = fits(direct)
    ? undefined
    : newTopic(setup, store, freePath(setup, store, 'more-topics', new Set()), {
        title: 'More topics',
        description: listed(topics.map(({ title }) => title)),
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
