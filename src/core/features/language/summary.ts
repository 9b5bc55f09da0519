import { approximately, clipped, dotted, estimateTokens, quoted } from '../../base/words';
import { cutIndex, describeCut } from '../../loading/cut';
import { describeTrigger } from '../../loading/on-demand';
import { loadedText } from '../../markdown/loaded-text';
import type { Page } from '../../model/page';
import { gatheredTopics } from '../../model/reach';
import { whyUnlimited, type Snapshot } from '../../model/snapshot';
import { topicStartCost } from '../../model/stores/cost';
import { isPastCut, type Store, type Topic } from '../../model/stores/store';

const cost = (text: string): string => `${approximately(estimateTokens(text))} tokens`;

/** How Claude learns of a topic. `start` says when the index loads. */
function describeListing(store: Store, topic: Topic, start: string): string | undefined {
  if (!topic.item) {
    const list = gatheredTopics(store).get(topic.path);
    return list ? `reached through ${quoted(list)}` : 'not in the index';
  }
  if (isPastCut(store, topic.item)) return 'its index line is past the cut';
  return topic.listing && `its index line ${approximately(topicStartCost(store, topic))} ${start}`;
}

/** When a page loads and what it costs, in a few words. */
export function summaryOf(snapshot: Snapshot, page: Page): string {
  const { setup, startup, onDemand, notLoaded, stores } = snapshot;
  if (page.kind === 'instruction') {
    const { file } = page;
    if (!file) return `Not loaded: ${notLoaded.find(({ path }) => path === page.path)?.summary ?? ''}`;
    const trigger = onDemand.find((one) => one.file === file)?.trigger;
    const when = trigger
      ? `when Claude reads ${clipped(describeTrigger(trigger, setup), 60)}`
      : `at start, ${startup.indexOf(file) + 1} of ${startup.length}`;
    return dotted(`Loads ${when}`, cost(loadedText(page.source).text.trim()));
  }
  if (page.kind === 'definition') return '';
  const one = stores.find(({ store }) => store === page.store);
  const remark = one && whyUnlimited(snapshot, one)?.replace(/\.$/, '');
  const start = one?.subagent ? `when ${one.subagent.name} starts` : 'at start';
  if (page.kind === 'index') {
    const cut = cutIndex(page.source);
    return remark ?? dotted(`Loads ${start}`, describeCut(cut), cost(cut.text));
  }
  const standing = describeListing(page.store, page.topic, start);
  return dotted('Loads when Claude opens it', cost(page.source), remark ?? standing);
}
