// How a text says that some work is still to be done.
import { cached } from '../../base/cache';
import { textAt, type TopicToCheck } from '../claims/files-to-check';
import { hasFinishedMarker, isLesson } from '../claims/finished-wording';
import { isInLog } from '../claims/may-be-right';
import { patternForAnyOf, withoutNames } from '../claims/removal-wording';
import { MAX_FINDINGS_PER_FILE } from '../shared/check';
import { termsOf } from './shared-words';
import { prosePlacesOf, sentenceAt, type Place } from './signal';

const STATES = 'open|pending|todo|next(?: steps?| up)?|remaining|deferred|blocked|in progress|follow-?ups?|outstanding';

/** A label such as "TODO", "Next:", "(open)", "Status: pending" or an empty checkbox. */
const LABEL = patternForAnyOf(
  String.raw`^\W*(?:still )?(?:${STATES}|(?:current )?bug|gap|known (?:bug|issue|gap)|fix needed)\W{0,3}[:=：—]`,
  String.raw`[[(](?:still )?(?:${STATES})[\])]|\bstatus\W{1,6}(?:${STATES})\b|^\W*\[ \]|[⏳🚧☐]`,
  '待办|待[实修处完确]|未(?:完成|实现|修复|解决|対応|実装|着手)|尚未|下一步|미(?:구현|완료|해결)|남은 (?:작업|일)',
);
/** A label that is only one in capitals, such as "TODO", or the rank of a review's finding, such as "HIGH:". */
const LABEL_IN_CAPITALS =
  /\b(?:TODO|FIXME|TBD|WIP|DEFERRED|UNFIXED|(?:OPEN|PENDING|NEXT|BUG)(?! [a-z]{3}))\b(?![-_])|^\W*(?:\d+\W+)?(?:HIGH|MEDIUM|LOW)\b/;

const BUILT = 'implemented|built|wired|merged|fixed|added|written|supported|covered|tested|started|done|addressed';

/** Words that tell of work to come, or of something that the code lacks for now. */
const IN_WORDS = patternForAnyOf(
  String.raw`\bnot yet\b|(?:\bnot?|n't)\b[^.;]{0,60}\byet\b|\byet to\b|\b(?:is|are|stays?|remains?) (?:still )?(?:open|pending|deferred|unfixed|unresolved|broken|next)\b`,
  String.raw`\bstill (?:open|to|needs?|missing|lacks?|broken|fails|pending|has no|uses|says|a stub)\b|\b(?:awaiting|pending (?:since|\w+ (?:approval|confirmation|review))|deferred (?:to|until)|decision needed)\b`,
  String.raw`\bneeds? to be (?:${BUILT}|updated|removed|replaced)\b|\bwill (?:be (?:${BUILT}|replaced|removed)|add|replace|need|land)\b`,
  String.raw`\bnot (?:${BUILT})\b|\b(?:unimplemented|untested|for now|planned for|missing from|has no tests?|no tests? (?:for|covers?))\b`,
  String.raw`\bcurrently (?:no|not|only|has no|lacks|does not|doesn't|hard-?coded)\b|\b(?:is|are) (?:an? |only an? )?(?:stub|placeholder)s?\b|\bnext (?:task|is)\b`,
);

/** Those words in the past tense, which tell a story. */
const IN_THE_PAST = /\b(?:was|were|had been) (?:\w+ )?(?:not|still|missing|pending|open|deferred|untested)\b/i;

const WORK =
  'items?|questions?|issues?|work|steps|tasks|bugs|findings|decisions|details|problems|gaps|limitations|threads';

/** A heading, a lead-in or a file's name over work to be done: "Pending", "Open design questions" or "Bugs (open)". */
const HEADING = patternForAnyOf(
  String.raw`^\W*(?:\d+\W+)?(?:\w+ )?(?:${STATES}|planned|unresolved|missing|gaps|to do|tech(?:nical)? debt|blockers) ?(?:[:(—/]|\W*$)`,
  String.raw`\b(?:${STATES}|known|active|current|unresolved|action|pre-existing) (?:\w+ )?(?:${WORK})\b|^\W*not yet\b|\b(?:still|left) open\W*$`,
  String.raw`[[(—] ?(?:${STATES})\W*$|\bbug\w* (?:\w+ )?open\W*$|待办|未完成|遗留|残タスク|남은`,
);

/** A sentence that gives a reason, points elsewhere or says what happens in some case, and not what is to be done. */
const CONDITION = /^\W*(?:if|when|whenever|unless|never|always|why|how to apply|see)\b/i;

/** A ticked checkbox at the start of a text, or a tick anywhere in it. */
const TICKED = /^\W*\[x\]|✅/i;

const isClosed = (text: string): boolean => TICKED.test(text) || hasFinishedMarker(text);

/** What stands between the words of a file's name, and what stands before and after that name. */
const BETWEEN_WORDS = /^.*[\\/]|\.md$|[-_]/g;

/** Whether a sentence starts one of the things that stand under a heading such as "Next steps" or "Known bugs". */
function isListedAsOpen(doc: TopicToCheck, { passage, sentence }: Place): boolean {
  const { block, context, sentences } = passage;
  const isStart = block.kind === 'table' ? sentence.kind === 'row' : sentences[0] === sentence;
  if (!isStart || sentence.kind === 'description') return false;
  const above = [doc.path.replace(BETWEEN_WORDS, ' '), ...context].map((text) => text.slice(0, 200));
  // An item may have a heading of its own under that one.
  const isUnderHeading = above.slice(block.kind === 'item' ? -1 : -2).some((text) => HEADING.test(text));
  return isUnderHeading && ![...above, textAt(doc, sentence)].some(isClosed);
}

/** Words in quotation marks, which are someone else's. */
const QUOTED = /"[^"]*"|“[^“”]*”/g;

function saysOpen(doc: TopicToCheck, text: string): boolean {
  if (LABEL.test(text) || LABEL_IN_CAPITALS.test(text)) return true;
  // A lesson uses the same words for what can happen at any time.
  return !isLesson(doc) && IN_WORDS.test(text) && !IN_THE_PAST.test(text);
}

function isOpen(doc: TopicToCheck, place: Place): boolean {
  const text = sentenceAt(doc, place);
  const isSaid = saysOpen(doc, text) && saysOpen(doc, withoutNames(text).replace(QUOTED, 'x'));
  if (!isSaid && !isListedAsOpen(doc, place)) return false;
  const isOverItems = place.sentence.kind === 'heading' && HEADING.test(text) && text.length < 50;
  return !isOverItems && !CONDITION.test(text) && !TICKED.test(text) && !isInLog(doc, place.passage);
}

/** A statement that something is still to be done. */
export interface OpenItem extends Place {
  readonly terms: ReadonlySet<string>;
}

export const openItemsOf = cached(
  (doc: TopicToCheck): OpenItem[] =>
    prosePlacesOf(doc)
      .filter((place) => isOpen(doc, place))
      .slice(0, MAX_FINDINGS_PER_FILE)
      .map((place) => ({ ...place, terms: termsOf(sentenceAt(doc, place)) })),
  (doc) => [doc.passages],
);
