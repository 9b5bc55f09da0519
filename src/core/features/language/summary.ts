import { estimateTokens, formatTokenEstimate, joinWithDots, quotedTitle, truncateToLine } from '../../base/words';
import { cutIndex, describeIndexUsage } from '../../loading/cut';
import { describeTrigger } from '../../loading/on-demand';
import { loadedText } from '../../markdown/loaded-text';
import type { MemoryPage } from '../../model/page';
import { listTopicByLinkedTopic } from '../../model/reach';
import { whyCutDoesNotApply, type Snapshot } from '../../model/snapshot';
import { topicStartupTokens } from '../../model/stores/cost';
import { isPastCut, type Store, type Topic } from '../../model/stores/store';

const cost = (text: string): string => `${formatTokenEstimate(estimateTokens(text))} tokens`;

/** How Claude learns of a topic. `start` says when the index loads. */
function describeListing(store: Store, topic: Topic, start: string): string | undefined {
  if (!topic.item) {
    const list = listTopicByLinkedTopic(store).get(topic.path);
    return list ? `reached through ${quotedTitle(list)}` : 'not in the index';
  }
  if (isPastCut(store, topic.item)) return 'its index line is past the cut';
  return topic.listing && `its index line ${formatTokenEstimate(topicStartupTokens(store, topic))} ${start}`;
}

/** When a page loads and what it costs, in a few words. */
export function pageLoadSummary(snapshot: Snapshot, page: MemoryPage): string {
  const { setup, startup, onDemand, notLoaded, stores } = snapshot;
  if (page.kind === 'instruction') {
    const { file } = page;
    if (!file) return `Not loaded by Claude Code: ${notLoaded.find(({ path }) => path === page.path)?.summary ?? ''}`;
    const trigger = onDemand.find((one) => one.file === file)?.trigger;
    const when = trigger
      ? `when Claude reads ${truncateToLine(describeTrigger(trigger, setup), 60)}`
      : `at start, ${startup.indexOf(file) + 1} of ${startup.length}`;
    return joinWithDots(`Loads ${when}`, cost(loadedText(page.source).text.trim()));
  }
  if (page.kind === 'definition') return '';
  const one = stores.find(({ store }) => store === page.store);
  const remark = one && whyCutDoesNotApply(snapshot, one)?.replace(/\.$/, '');
  const start = one?.subagent ? `when ${one.subagent.name} starts` : 'at start';
  if (page.kind === 'index') {
    const cut = cutIndex(page.source);
    return remark ?? joinWithDots(`Loads ${start}`, describeIndexUsage(cut), cost(cut.text));
  }
  const standing = describeListing(page.store, page.topic, start);
  return joinWithDots('Loads when Claude opens it', cost(page.source), remark ?? standing);
}
