import type { Span } from '../base/text';
import { age, DAY_MS } from '../base/words';
import { markdownToPlainText } from '../markdown/render';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { defineCheck } from './shared/check';
import { DATE_PATTERN, endOfDate } from './shared/dates';
import { currentHour, forEachFile } from './shared/for-each-file';
import { pruneTopic } from './shared/pruning';
import { locationOf, openFileFix, withOneFullStop } from './shared/report';

const OVER = 'resolved|fixed|merged|superseded|completed?|done|finished|shipped|closed|obsolete|abandoned';

/** The ways to label work as finished, as opposed to using the same word in a sentence such as "once it is merged". */
const MARKERS = [
  // In capitals: "RESOLVED", but not "NOT RESOLVED".
  new RegExp(
    String.raw`(?<!\b(?:NOT|[Nn]ot|until|once|when|if|PARTIALLY|[Pp]artially|partly) )\b(?:${OVER.toUpperCase()})\b(?! (?!in|on|to|by|as|via|and|with)[a-z])`,
  ),
  // As a tag: "Status: done", "[fixed]", "superseded by".
  new RegExp(String.raw`\bstatus\W{1,6}(?:${OVER})\b|[[(](?:${OVER})[\])]|\bsuperseded by\b|✅ *(?:${OVER})`, 'i'),
  // As a clause of its own: "Merged in #12."
  new RegExp(String.raw`(?:^|[.,;—–] )\W*(?:${OVER})(?:\W*$|[.:]| (?:in|as|via|to main|(?:on )?20\d\d)\b)`, 'i'),
  // As an opening sentence: "This bug has been fixed."
  new RegExp(
    String.raw`^(?:This|The|PR) (?!.*\b(?:once|when|if|until|after)\b)[^.,]{0,40}?\b(?:(?:is now|was|has been) (?:${OVER})\b|is (?:complete|resolved|finished)\.|merged on\b)`,
    'i',
  ),
  // The same labels in Japanese, Chinese, Korean and Russian.
  /(?:対応完了|(?:状态|ステータス)[:：] ?(?:已完成|已解决|完了)|Статус: (?:решено|завершено|готово))|[[(【（](?:完了|解決済み?|已完成|已解决|완료|해결됨)[\])】）]|^\W*(?:完了|解決済み?|已完成|已解决|완료)[。.:：]/,
];
/** Words with which an index line says that the work goes on. */
const STILL_OPEN =
  /\b(?:broken|still|open|todo|pending|in progress|in flight|blocked|wip|unresolved|fails|failing|not yet|remain(?:s|ing))\b/i;
/** Words that say that a part of the work is left, as in "Done, except for the docs". */
const LEFT_TO_DO =
  /\b(?:still (?:open|to|needs?)|remain(?:s|ing)|todo|pending|in progress|next(?: is| up|:)|left to|not yet|except|but)\b|\(open\)/i;
/** A word in a topic's name that marks it as of passing interest, as in `sprint_recap.md`. */
const PASSING = /(?:\b|_)(?:plan|recap|session|handoff|progress|summary|status|standup|sprint|review|audit)(?:\b|_)/i;
/** A line such as `**Status:** done`. */
const STATUS_LINE = /^\W*status\b/i;
/** A label that says that the topic itself no longer applies. */
const REPLACED = /^\W*(?:superseded|obsolete|resolved)\b|SUPERSEDED|OBSOLETE/i;

/** A marker that comes later in its sentence is about a detail. */
const MAX_LEAD = 50;
const OLD_AFTER_DAYS = 30;

type TopicDoc = Extract<FileToCheck, { kind: 'topic' }>;

/** A text that speaks for a whole topic. It has no span if it stands in the index. */
interface Headline {
  readonly text: string;
  readonly span: Span | undefined;
}

/** The sentences that head a topic. Further down, "fixed" is about one detail. */
function openingSentences(doc: TopicDoc): Headline[] {
  const { passages, outline } = doc;
  const opening = passages.slice(0, passages.findIndex(({ block }) => block.kind !== 'section') + 1);
  const statusLines = passages.slice(0, 6).filter((one) => STATUS_LINE.test(textAt(doc, one)));
  const isOneBlock = outline.blocks.length === 1 && passages[0]?.block.kind !== 'section';
  return [...opening, ...statusLines]
    .filter(({ block }) => block.kind !== 'code' && block.kind !== 'table')
    .flatMap(({ sentences }) => sentences.slice(0, isOneBlock ? 3 : 1))
    .map((span) => ({ text: textAt(doc, span), span }));
}

/** A topic's description, its name, and what its index line says of it. */
function summariesOf({ topic, source }: TopicDoc): Headline[] {
  return [topic.description, topic.name, topic.listing?.indexText].flatMap((text) => {
    if (!text) return [];
    const from = source.indexOf(text.slice(0, 20));
    return [{ text, span: from < 0 ? undefined : { from, to: from + text.length } }];
  });
}

function hasMarker(text: string): boolean {
  const withoutCode = text.replace(/`[^`]*`/g, '…');
  return MARKERS.some((marker) => (marker.exec(withoutCode)?.index ?? Infinity) < MAX_LEAD);
}

/** The text that labels a topic as finished, if one does. */
function markerOf(doc: TopicDoc): Headline | undefined {
  const { topic } = doc;
  const headlines = [...openingSentences(doc), ...summariesOf(doc)];
  if (headlines.some(({ text }) => text !== topic.listing?.indexText && LEFT_TO_DO.test(text))) return undefined;
  // A lesson outlives the work that taught it, unless it is itself replaced.
  const isLesson = topic.type === 'feedback' || topic.type === 'user' || topic.type === 'reference';
  return headlines.find(({ text }) => hasMarker(text) && (!isLesson || REPLACED.test(text)));
}

function describeMarker({ topic }: TopicDoc, marker: Headline): string {
  const inIndex = topic.listing?.indexText ?? '';
  const disagrees = marker.text !== inIndex && STILL_OPEN.test(inIndex) && !new RegExp(OVER, 'i').test(inIndex);
  const contrast = disagrees ? `, while its index line still says "${markdownToPlainText(inIndex, 80)}"` : '';
  return withOneFullStop(`It says "${markdownToPlainText(marker.text, 80)}"${contrast}.`);
}

/** A sentence on a plan, a recap or the like whose date is long past. Gives nothing for any other topic. */
function describeOldNote({ topic, store, path }: TopicDoc, now: number): string | undefined {
  if (topic.type === 'feedback' || topic.type === 'user') return undefined;
  const names = [topic.title, path.slice(store.dir.length)].filter((name) => PASSING.test(name));
  const kind = PASSING.exec(names[0] ?? '')?.[0];
  if (kind === undefined) return undefined;
  const date = new RegExp(DATE_PATTERN).exec([...names, topic.description].join(' '))?.[0];
  const isOld = date !== undefined && now - endOfDate(date) > OLD_AFTER_DAYS * DAY_MS;
  if (!isOld) return undefined;
  return `This ${kind.replaceAll('_', '').toLowerCase()} note is dated ${date}, ${age(now - endOfDate(date))} ago.`;
}

const findFinishedTopics = forEachFile(
  ({ snapshot }, doc) => {
    if (doc.kind !== 'topic') return [];
    const marker = markerOf(doc);
    const message = marker ? describeMarker(doc, marker) : describeOldNote(doc, snapshot.setup.machine.now());
    if (message === undefined) return [];
    const { store, topic } = doc;
    const fixes = [pruneTopic(store, topic), openFileFix('Open the topic')];
    return [
      { ...locationOf(doc, marker?.span), subject: topic.title, message, identity: topic.content?.body ?? '', fixes },
    ];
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
