import { defineCheck } from './shared/check';
import { currentHour, forEachFile } from './shared/for-each-file';
import { pruneTopic } from './shared/pruning';
import { locationOf, openFileFix } from './shared/report';
import { finishedWorkIn } from './signals/finished-work';

const findFinishedTopics = forEachFile(
  ({ snapshot }, doc) => {
    if (doc.kind !== 'topic') return [];
    const found = finishedWorkIn(doc, snapshot.setup.machine.now());
    if (!found || found.hasAdvice) return [];
    const { message, span } = found;
    const { store, topic } = doc;
    const fixes = [pruneTopic(store, topic), openFileFix('Open the topic')];
    return [{ ...locationOf(doc, span), subject: topic.title, message, identity: topic.content?.body ?? '', fixes }];
  },
  (input, doc) => (doc.kind === 'topic' ? [currentHour(input), doc.topic.title, doc.topic.listing?.indexText] : []),
);

export const finished = defineCheck({
  name: 'finished',
  help: 'A topic about work that is done',
  severity: 'hint',
  group: 'stale',
  word: 'finished',
  isPrunable: true,
  run: findFinishedTopics,
});
