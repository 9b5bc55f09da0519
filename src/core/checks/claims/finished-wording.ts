// How a text says that some work is over.
import type { TopicToCheck } from './files-to-check';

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
  // After a label, or with its source: "Update (May): now fixed", "Resolved by #12".
  new RegExp(
    String.raw`^\W*(?:update|edit|outcome|resolution)\b[^:]{0,30}:\W*(?:this )?(?:is |was )?(?:now )?(?:${OVER})\b|^\W*(?:${OVER})\W{0,3} (?:\(20\d\d|by (?:commit|PR|#))`,
    'i',
  ),
  // As an opening sentence: "This bug has been fixed."
  new RegExp(
    String.raw`^(?:This|The|PR) (?!.*\b(?:once|when|if|until|after)\b)[^.,]{0,40}?\b(?:(?:is now|was|has been) (?:${OVER})\b|is (?:complete|resolved|finished)\.|merged on\b)`,
    'i',
  ),
  // The same labels in Japanese, Chinese, Korean and Russian.
  /(?:対応完了|(?:状态|ステータス)[:：] ?(?:已完成|已解决|完了)|Статус: (?:решено|завершено|готово))|[[(【（](?:完了|解決済み?|已完成|已解决|완료|해결됨)[\])】）]|^\W*(?:完了|解決済み?|已完成|已解决|완료)[。.:：]/,
];

/** One of those words, wherever it stands. */
export const FINISHED_WORD = new RegExp(
  String.raw`\b(?:${OVER})\b|✅|已(?:完成|解决|修复)|完了|解決済|완료|해결됨`,
  'i',
);

/** A marker that comes later in its sentence is about a detail. */
const MAX_LEAD = 50;

/** A marker that introduces a decision which still holds, as in "Resolved: always round last". */
const STANDING_RULE = new RegExp(
  String.raw`\b(?:${OVER})\b[^:：—.]{0,40}[:：—][^.]{0,60}?\b(?:always|never|must|should|prefer|use|don't|do not|from now on)\b`,
  'i',
);

/** Whether a sentence labels some work as finished. */
export function hasFinishedMarker(text: string): boolean {
  const start = text.slice(0, 600);
  if (!FINISHED_WORD.test(start) && /^[ -~]*$/.test(start)) return false;
  const withoutCode = start.replace(/`[^`]*`/g, '…');
  return (
    MARKERS.some((marker) => (marker.exec(withoutCode)?.index ?? Infinity) < MAX_LEAD) &&
    !STANDING_RULE.test(withoutCode)
  );
}

/** Whether a topic holds something that outlasts a piece of work. */
export const isLesson = ({ topic: { type } }: TopicToCheck): boolean =>
  type === 'feedback' || type === 'user' || type === 'reference';
