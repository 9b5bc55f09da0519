// Text that tells of a removal names what was removed, and is not stale for that.
import { codeSpans } from '../markdown/links';
import { splice } from '../text';
import type { Claim } from './claims';
import { textAt, type Doc } from './documents';

const REMOVED = String.raw`delet(?:ed|ion|ing)|remov(?:ed|al|ing)|renam(?:ed?|ing)|replac(?:ed|es|ing)|supersede[sd]|retired|dropped|obsolete|deprecated|legacy|no longer|formerly|gone`;
const OTHER_LANGUAGES =
  /삭제|제거|폐기|이전|개명|대체|구 |削除|廃止|改名|置き換え|旧|删除|移除|废弃|重命名|替换|не существует|удал[её]н|переименован|gelöscht|entfernt|umbenannt|supprimé|renommé|eliminad|renombrad|removid/i;
const IN_A_SENTENCE = new RegExp(
  String.raw`\b(?:${REMOVED}|moved|migrated|split (?:from|into|out)|(?:merged|folded|inlined) into|extracted from|ported from|used to|previously|former|old|was called|stale|dead|any ?more|(?:does|do|did)(?: not|n't) exist|there is no|never existed|non-?existent|instead of|successor)\b|\(was\b|^\W*(?:remove|delete|drop)\b`,
  'i',
);
const IN_A_HEADING = new RegExp(String.raw`\b(?:${REMOVED}|history|historical|changelog|archived?|old)\b`, 'i');

/** What a file or a function is called says nothing about whether it is there. */
const words = (text: string): string =>
  splice(
    text,
    codeSpans(text).map((span) => ({ ...span, text: ' ' })),
  ).replace(/\S*\w[/_.]\w\S*/g, ' ');

const tells = (pattern: RegExp, text: string): boolean =>
  pattern.test(words(text)) || OTHER_LANGUAGES.test(words(text));

/** Whether the text around a claim says itself that the thing is gone. `now` is its new name, if it has one. */
export function isHindsight(doc: Doc, { statement, sentence, from, to }: Claim, now: string | undefined): boolean {
  const [before, after] = [doc.source.slice(statement.from, from), doc.source.slice(to, statement.to)];
  const next =
    statement.block.kind === 'table' || statement.block.kind === 'code'
      ? undefined
      : statement.sentences.find((one) => one.from > from);
  return (
    before.split('~~').length % 2 === 0 ||
    (/^`? *(?:→|->|=>) *\S/.test(after) && now !== undefined) ||
    (now !== undefined && textAt(doc, statement).replace(doc.source.slice(from, to), '').includes(now)) ||
    tells(IN_A_SENTENCE, textAt(doc, sentence)) ||
    (next !== undefined &&
      /^\W*(?:It|This|That|They|Both|Now|Since|Deleted|Removed|Renamed)\b/.test(textAt(doc, next)) &&
      tells(IN_A_HEADING, textAt(doc, next))) ||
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
