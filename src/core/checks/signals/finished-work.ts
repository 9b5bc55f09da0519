// Whether a topic says, in its opening or by its date, that its work is over.
import type { Span } from '../../base/text';
import { age, DAY_MS } from '../../base/words';
import { markdownToPlainText } from '../../markdown/render';
import { textAt, type TopicToCheck } from '../claims/files-to-check';
import { FINISHED_WORD, hasFinishedMarker, isLesson } from '../claims/finished-wording';
import { DATE_PATTERN, endOfDate } from '../shared/dates';
import { withOneFullStop } from '../shared/report';
import { prosePlacesOf, type Signal } from './signal';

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

const OLD_AFTER_DAYS = 30;

/** A text that speaks for a whole topic. It has no span if it stands in the index. */
interface Headline {
  readonly text: string;
  readonly span: Span | undefined;
}

/** The sentences that head a topic. Further down, "fixed" is about one detail. */
function openingSentences(doc: TopicToCheck): Headline[] {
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
function summariesOf({ topic, source }: TopicToCheck): Headline[] {
  return [topic.description, topic.name, topic.listing?.indexText].flatMap((text) => {
    if (!text) return [];
    const from = source.indexOf(text.slice(0, 20));
    return [{ text, span: from < 0 ? undefined : { from, to: from + text.length } }];
  });
}

/** The text that labels a topic as finished, if one does. */
function markerOf(doc: TopicToCheck): Headline | undefined {
  const { topic } = doc;
  const headlines = [...openingSentences(doc), ...summariesOf(doc)];
  if (headlines.some(({ text }) => text !== topic.listing?.indexText && LEFT_TO_DO.test(text))) return undefined;
  // A lesson outlives the work that taught it, unless it is itself replaced.
  return headlines.find(({ text }) => hasFinishedMarker(text) && (!isLesson(doc) || REPLACED.test(text)));
}

function describeMarker({ topic }: TopicToCheck, marker: Headline): string {
  const inIndex = topic.listing?.indexText ?? '';
  const disagrees = marker.text !== inIndex && STILL_OPEN.test(inIndex) && !FINISHED_WORD.test(inIndex);
  const contrast = disagrees ? `, while its index line still says "${markdownToPlainText(inIndex, 80)}"` : '';
  return withOneFullStop(`It says "${markdownToPlainText(marker.text, 80)}"${contrast}.`);
}

/** A sentence on a plan, a recap or the like whose date is long past. Gives nothing for any other topic. */
function describeOldNote({ topic, store, path }: TopicToCheck, now: number): string | undefined {
  if (topic.type === 'feedback' || topic.type === 'user') return undefined;
  const names = [topic.title, path.slice(store.dir.length)].filter((name) => PASSING.test(name));
  const kind = PASSING.exec(names[0] ?? '')?.[0];
  if (kind === undefined) return undefined;
  const date = new RegExp(DATE_PATTERN).exec([...names, topic.description].join(' '))?.[0];
  const isOld = date !== undefined && now - endOfDate(date) > OLD_AFTER_DAYS * DAY_MS;
  if (!isOld) return undefined;
  return `This ${kind.replaceAll('_', '').toLowerCase()} note is dated ${date}, ${age(now - endOfDate(date))} ago.`;
}

/** The label of a part that is meant for later work, such as `**How to apply:**` or `## Lessons`. */
const ADVICE_LABEL = /^[#*_ -]{0,8}(?:how to apply|(?:\w{1,12} )?lessons?\b|rules?[*:]|takeaways?\b)/im;

/** Why a topic seems finished. If it `hasAdvice`, pruning it could lose a rule that still holds. */
export function finishedWorkIn(
  doc: TopicToCheck,
  now: number,
): { message: string; span: Span | undefined; hasAdvice: boolean } | undefined {
  const marker = markerOf(doc);
  const message = marker ? describeMarker(doc, marker) : describeOldNote(doc, now);
  if (message === undefined) return undefined;
  return { message, span: marker?.span, hasAdvice: ADVICE_LABEL.test(doc.source) };
}

/** Finished work that the check `finished` leaves alone, since its topic also gives advice. */
export const finishedWithAdvice: Signal = ({ snapshot }, doc) => {
  const found = finishedWorkIn(doc, snapshot.setup.machine.now());
  if (!found?.hasAdvice) return [];
  const places = prosePlacesOf(doc);
  const place = places.find(({ sentence }) => sentence.from === found.span?.from) ?? places[0];
  return place ? [{ place, message: `${found.message} Only its advice may still be of use.`, weight: 0.4 }] : [];
};
