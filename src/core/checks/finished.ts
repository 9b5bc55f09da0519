import type { Span } from '../base/text';
import { age, DAY } from '../base/words';
import { plainText } from '../markdown/render';
import { textAt, type Doc } from './claims/documents';
import { DATE, endOf } from './shared/dates';
import { eachDoc, hourOf } from './shared/each-doc';
import { defineCheck } from './shared/check';
import { at, editFix } from './shared/report';
import { pruneTopic } from './shared/pruning';

const OVER = 'resolved|fixed|merged|superseded|completed?|done|finished|shipped|closed|obsolete|abandoned';

/** A label, as opposed to the same word in a sentence such as "once it is merged". */
const MARKERS = [
  new RegExp(
    String.raw`(?<!\b(?:NOT|[Nn]ot|until|once|when|if|PARTIALLY|[Pp]artially|partly) )\b(?:${OVER.toUpperCase()})\b(?! (?!in|on|to|by|as|via|and|with)[a-z])`,
  ),
  new RegExp(String.raw`\bstatus\W{1,6}(?:${OVER})\b|[[(](?:${OVER})[\])]|\bsuperseded by\b|✅ *(?:${OVER})`, 'i'),
  new RegExp(String.raw`(?:^|[.,;—–] )\W*(?:${OVER})(?:\W*$|[.:]| (?:in|as|via|to main|(?:on )?20\d\d)\b)`, 'i'),
  new RegExp(
    String.raw`^(?:This|The|PR) (?!.*\b(?:once|when|if|until|after)\b)[^.,]{0,40}?\b(?:(?:is now|was|has been) (?:${OVER})\b|is (?:complete|resolved|finished)\.|merged on\b)`,
    'i',
  ),
  /(?:対応完了|(?:状态|ステータス)[:：] ?(?:已完成|已解决|完了)|Статус: (?:решено|завершено|готово))|[[(【（](?:完了|解決済み?|已完成|已解决|완료|해결됨)[\])】）]|^\W*(?:完了|解決済み?|已完成|已解决|완료)[。.:：]/,
];
const STILL_OPEN =
  /\b(?:broken|still|open|todo|pending|in progress|in flight|blocked|wip|unresolved|fails|failing|not yet|remain(?:s|ing))\b/i;
const LEFT_TO_DO =
  /\b(?:still (?:open|to|needs?)|remain(?:s|ing)|todo|pending|in progress|next(?: is| up|:)|left to|not yet|except|but)\b|\(open\)/i;
const PASSING = /(?:\b|_)(?:plan|recap|session|handoff|progress|summary|status|standup|sprint|review|audit)(?:\b|_)/i;

/** A marker that comes later in its sentence is about a detail. */
const MAX_LEAD = 50;
const OLD_AFTER_DAYS = 30;

type TopicDoc = Extract<Doc, { kind: 'topic' }>;

/** Only what heads a topic speaks for all of it. Further down, "fixed" is about one detail. */
function markerOf(doc: TopicDoc): { text: string; span: Span | undefined } | undefined {
  const { topic, passages, source } = doc;
  const opening = passages.slice(0, passages.findIndex(({ block }) => block.kind !== 'section') + 1);
  const status = passages.slice(0, 6).filter((one) => /^\W*status\b/i.test(textAt(doc, one)));
  const head = [...opening, ...status].flatMap(({ sentences, block }) =>
    block.kind === 'code' || block.kind === 'table'
      ? []
      : sentences.slice(0, doc.outline.blocks.length === 1 && passages[0]?.block.kind !== 'section' ? 3 : 1),
  );
  const fields = [topic.description, topic.name, topic.listing?.hook].flatMap((text) => {
    const from = text ? source.indexOf(text.slice(0, 20)) : -1;
    return text ? [{ text, span: from < 0 ? undefined : { from, to: from + text.length } }] : [];
  });
  const all = [...head.map((span) => ({ text: textAt(doc, span), span })), ...fields];
  if (all.some(({ text }) => text !== topic.listing?.hook && LEFT_TO_DO.test(text))) return undefined;
  // A lesson outlives the work that taught it, unless it is itself replaced.
  const isLesson = topic.type === 'feedback' || topic.type === 'user' || topic.type === 'reference';
  const words = (text: string): string => text.replace(/`[^`]*`/g, '…');
  return all.find(
    ({ text }) =>
      MARKERS.some((marker) => (marker.exec(words(text))?.index ?? Infinity) < MAX_LEAD) &&
      (!isLesson || /^\W*(?:superseded|obsolete|resolved)\b|SUPERSEDED|OBSOLETE/i.test(text)),
  );
}

function evidenceOf(doc: TopicDoc, now: number): { message: string; span?: Span | undefined } | undefined {
  const { topic, store, path } = doc;
  const marker = markerOf(doc);
  const hook = topic.listing?.hook ?? '';
  if (marker) {
    const disagrees = marker.text !== hook && STILL_OPEN.test(hook) && !new RegExp(OVER, 'i').test(hook);
    return {
      span: marker.span,
      message:
        `It says "${plainText(marker.text, 80)}"${disagrees ? `, while its index line still says "${plainText(hook, 80)}"` : ''}.`.replace(
          '.".',
          '."',
        ),
    };
  }
  const names = [topic.title, path.slice(store.dir.length)].filter((name) => PASSING.test(name));
  const date = new RegExp(DATE).exec([...names, ...(names.length > 0 ? [topic.description] : [])].join(' '))?.[0];
  const isOld =
    date !== undefined &&
    now - endOf(date) > OLD_AFTER_DAYS * DAY &&
    topic.type !== 'feedback' &&
    topic.type !== 'user';
  const kind =
    PASSING.exec(names[0] ?? '')?.[0]
      .replaceAll('_', '')
      .toLowerCase() ?? '';
  return isOld ? { message: `This ${kind} note is dated ${date}, ${age(now - endOf(date))} ago.` } : undefined;
}

const findFinishedTopics = eachDoc(
  ({ snapshot }, doc) => {
    const evidence = doc.kind === 'topic' && evidenceOf(doc, snapshot.setup.machine.now());
    if (!evidence) return [];
    const fixes = [pruneTopic(doc.store, doc.topic), editFix('Open the topic')];
    return [
      {
        ...at(doc, evidence.span),
        subject: doc.topic.title,
        message: evidence.message,
        identity: doc.topic.content?.body ?? '',
        fixes,
      },
    ];
  },
  (input, doc) => (doc.kind === 'topic' ? [hourOf(input), doc.topic.title, doc.topic.listing?.hook] : []),
);

export const finished = defineCheck({
  name: 'finished',
  help: 'A topic about work that is done',
  severity: 'hint',
  group: 'finished',
  word: 'finished',
  isPrunable: true,
  run: findFinishedTopics,
});
