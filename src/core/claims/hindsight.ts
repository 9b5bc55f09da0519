// Text that tells of a removal names what was removed, and is not stale for that.
import { codeSpans } from '../markdown/links';
import { splice } from '../text';
import type { Claim } from './claims';
import { textAt, type Doc } from './documents';

const REMOVED = 'deleted|removed|renamed|replaced|superseded|retired|dropped|deprecated|obsolete|gone';
const MOVED = 'moved|migrated|split|merged|folded|inlined|extracted|ported';
const OTHER_LANGUAGES =
  /삭제[돼되됐된됨했*. ]|제거|폐기|개명|대체[돼되됐된됨]|(?<!\S)구 |削除(?:され|した|済)|廃止|改名|置き換え[たら]|旧|已(?:被|经)?(?:删除|移除)|废弃|重命名|替换为|больше не|удал[её]н|удалили|переименова|gelöscht|entfernt|umbenannt|supprimé|renommé|eliminad|renombrad|removid/i;

/** Said of something anywhere in the sentence. "Deleted users" is not: there the word only describes what the code handles. */
const IN_A_SENTENCE = new RegExp(
  [
    String.raw`\b(?:was|were|been|got|now|since|we|I|later) (?:\w+ly )?(?:${REMOVED}|${MOVED})\b`,
    String.raw`\b(?:is|are) (?:gone|obsolete|deprecated|dead)\b|\b(?:${REMOVED})(?: (?:in|on|by|to|with|during)\b|\W*$|[,;)])`,
    String.raw`^\W*(?:${REMOVED}|remove|delete|drop|rename)\b|\(\W*(?:${REMOVED}|was|now)\b|\b(?:${MOVED}) (?:from|to|into|out)\b`,
    String.raw`\b(?:no longer|any ?more|used to (?:be|live|have|hold)|previously|formerly|was called|never existed|non-?existent|successor)\b`,
    String.raw`\b(?:does|do|did)(?: not|n't) exist\b|\b(?:not|never|n't) (?:re-?create|re-?add|restore|bring back|reintroduce)\b`,
  ].join('|'),
  'i',
);
const JUST_BEFORE = new RegExp(
  String.raw`\b(?:${REMOVED}|old|legacy|former|stale|dead|renam\w+|replac\w+|supersedes|(?:removal|deletion|instead) of|removing|deleting|there is no)\b(?:\W+[\w'-]+){0,2}\W*$`,
  'i',
);
const IN_A_HEADING = new RegExp(
  String.raw`\b(?:${REMOVED}|removals?|legacy|no longer|history|historical|changelog|archived?)\b`,
  'i',
);

/** What a file or a function is called says nothing about whether it is there. */
const words = (text: string): string =>
  splice(
    text,
    codeSpans(text).map((span) => ({ ...span, text: 'x' })),
  )
    .replace(/\S*\w[/_.]\w\S*\w/g, 'x')
    .replace(/\*+/g, '')
    .replace(/\s+/g, ' ');

const tells = (pattern: RegExp, text: string): boolean =>
  pattern.test(words(text)) || OTHER_LANGUAGES.test(words(text));

/** Whether the text around a claim says itself that the thing is gone. `now` is its new name, if it has one. */
export function isHindsight(doc: Doc, { statement, sentence, from, to }: Claim, now: string | undefined): boolean {
  const { source } = doc;
  const isLines = statement.block.kind === 'table' || statement.block.kind === 'code';
  const next = isLines ? undefined : statement.sentences.find((one) => one.from > from);
  const rest = textAt(doc, isLines ? sentence : statement).replace(source.slice(from, to), '');
  const [oldName, newName] = [source.slice(from, to), now].map((path) => path?.replace(/.*\/(?=.)/, ''));
  return (
    source.slice(statement.from, from).split('~~').length % 2 === 0 ||
    (now !== undefined && rest.includes(newName === oldName ? now : (newName ?? now))) ||
    JUST_BEFORE.test(words(source.slice(sentence.from, from).replace(/`[^`\s]*$/, ''))) ||
    tells(IN_A_SENTENCE, textAt(doc, sentence)) ||
    (next !== undefined &&
      /^\W*(?:It|This|That|They|Both|Now|Since|Deleted|Removed|Renamed)\b/.test(textAt(doc, next)) &&
      tells(IN_A_SENTENCE, textAt(doc, next))) ||
    statement.context.some((text) => tells(IN_A_HEADING, text.slice(0, 120)))
  );
}

const LOG_HEADING = /^#+\W*(?:20\d\d-\d\d-\d\d|(?:round|pass|session|day) \d)/i;

/** Whether a claim stands in one of the dated or numbered entries of a log, which say how things were then. */
export const isInLog = (doc: Doc, { statement }: Claim): boolean =>
  [...statement.context, textAt(doc, statement)].some((text) => LOG_HEADING.test(text)) &&
  doc.statements.filter((one) => one.block.kind === 'section' && LOG_HEADING.test(textAt(doc, one))).length > 2;

/** Whether its sentence may be telling of the past. */
export const isInStory = (doc: Doc, { sentence }: Claim): boolean =>
  /\b(?:was|were|had|v\d|commit|reported)\b(?![.-]\w)/i.test(words(textAt(doc, sentence)));

/** Whether a topic names another repository, whose files it may be describing. */
export const isAboutElsewhere = (doc: Doc): boolean =>
  doc.kind === 'topic' &&
  /\b(?:separate|another|other|sibling|upstream) (?:repo(?:sitory)?|project|codebase)\b/i.test(
    doc.source.slice(0, 1500),
  );
