// Text that tells of a removal names what was removed, and is not stale for that.
import { applySplices } from '../../base/text';
import { codeSpans } from '../../markdown/links';
import { LIST_MARKER } from '../../markdown/outline';
import { withSilencingBlanked } from '../../markdown/silencing';
import type { CodeClaim } from './claims';
import type { Gone } from './evidence';
import { textAt, type FileToCheck, type Passage } from './files-to-check';

/** An expression that matches wherever one of the patterns does, whatever the case. */
export const patternForAnyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const REMOVED = 'deleted|removed|renamed|replaced|superseded|retired|dropped|eliminated|deprecated|obsolete|gone';
const MOVED = 'moved|migrated|split|merged|folded|inlined|extracted|ported|refactored|changed|consolidated';

/** Past and perfect forms only, since the plain words also name features, such as deleting a user. */
const OTHER_LANGUAGES = [
  '삭제[돼되됐된됨했]|삭제[. ]*$|제거[돼되됐된됨했]|폐기|개명|대체[돼되됐된됨]|(?<!\\S)구 |더 이상',
  '削除(?:され|した|済)|廃止|改名|置き換え[たら]|移動(?:した|され|済)|存在しない|旧',
  '已(?:[被经經于於随从在][^，。；]{0,30}?|整体|全部|彻底|完全)?(?:[删刪]|移[除到至入动]|[迁遷]|退役|下[线線]|[废廢弃棄]|拆|合[并併]|清[理除]|去[掉除]|取消|停用|归档)',
  '(?:[删刪]除|移除|[删刪]掉|去掉|拆分|合并|移动)了|[删刪][掉了]|被[^，。；]{0,40}?(?:取代|替代|替换|[删刪]除|移除)|[（(](?:[删刪]除|移除)',
  '[废廢][弃棄除]|[弃棄]用|重命名|[改更]名|替[换換][为為成]|[迁遷]移?[入出至到自]|[并併]入|拆分?[为為成]|不存在|不再|不复存在|原[先来本名为]|曾经|此前|舊',
  'больше не|удал[её]н|удалили|переименова|перенес[её]?[нл]',
  'gelöscht|entfernt|umbenannt|supprimé|renommé|eliminad|renombrad|removid',
];

/**
 * A sentence that tells of a removal, such as "x was deleted" or "x no longer exists". "Deleted users" and "sessions
 * are removed by the job" say what the code does, and don't match.
 */
const IN_THE_SENTENCE = patternForAnyOf(
  String.raw`\b(?:was|were|been|got|now|since|we|I|later) (?:\w+ly )?(?:${REMOVED}|${MOVED})\b`,
  String.raw`\b(?:is|are) (?:gone|obsolete|deprecated|dead)\b|(?<!\b(?:are|be|gets?) )\b(?:(?:replaced|superseded) by|(?:${REMOVED})(?: (?:in|on|to|with|during|entirely|completely|outright)\b|\W*$|[,;)]))`,
  String.raw`^\W*(?:${REMOVED})\b|\([^\w(]*(?:${REMOVED}|was)\b|(?<!\b(?:is|are|be|gets?) )\b(?:${MOVED}) (?:from|into|out)\b`,
  String.raw`\b(?:no longer|any ?more|used to (?:be|live|have|hold)|previously|formerly|was called|never existed|non-?existent|got rid of)\b`,
  String.raw`\b(?:does|do|did)(?: not|n't) exist\b|^\W*no\b.*\bexists?\b|(?:\bnot|\bnever|n't) (?:re-?create|re-?add|restore|bring back|reintroduce)\b`,
  ...OTHER_LANGUAGES,
);
/** A word that may stand between "removed" and the name. A preposition may not: "removed from x" leaves x there. */
const LINKING_WORD = String.raw`(?!(?:by|in|via|from|through|into|to|for|of|with|at|and|when)\b)\w+(?:['-]\w+){0,4}`;
/** The words before a name that say that it is gone, such as "the old" or "instead of". */
const JUST_BEFORE = patternForAnyOf(
  String.raw`\b(?:${REMOVED}|old|legacy|former|stale|dead|remove|delete|renam\w+|replac\w+|supersedes|(?:removal|deletion|instead|rid) of|removing|deleting|there(?: is|'s| are) no|still (?:shows|says|lists|mentions|references))\b(?:[^\w.;]+(?:${LINKING_WORD}|and)){0,3}[^\w.;]*$`,
  String.raw`(?:\bnot|\bno|(?:\bnot|n't|\bnever) (?:reference|mention|look for))(?: x(?:,| or| and|\/))*\W*$`,
  '(?:原|[删刪]除?|移除|自|取代|替代|没有|无)(?:的|文件|目录)? ?$',
);
/** The words after a name that say that it is gone, such as "is now x" or "→ x". */
const JUST_AFTER = patternForAnyOf(
  String.raw`^\W*(?:(?:and x )?(?:removed|deleted|dropped) from\b|(?:is|are) now x|now (?:x|in|at|an?|the|split|lives)\b|(?:moved|migrated) to\b|(?:→|->|=>) ?\S)`,
  String.raw`^(?:(?:,| and) x){0,8} (?:deletion|removal|(?:is|are) (?:deleted|removed)) ?(?:[),.;—]|$)`,
  '^[ —–:-]{0,3}(?:삭제|제거|[はもを]? ?(?:なし|削除)|(?:文件|目录)?(?:[删刪]除|移除)(?:[，。；）]|$))',
);
/** A heading over things that are gone, such as "Removed files". */
const IN_A_HEADING = patternForAnyOf(
  String.raw`^\W*(?:\w+ )?(?:${REMOVED})\b|\b(?:${REMOVED})\W*$|\b(?:removals|no longer|previously|formerly)\b`,
  ...OTHER_LANGUAGES,
);

/** A word with a slash, a dot or an underscore in it, such as `src/old.ts`. */
const NAME_IN_PROSE = /(?<![\w.-])[\w.-]*\w[/_.][\w/.-]*[\w/]/g;

/** An arrow at the start that points to plain words, and not to a name. */
const ARROW_TO_WORDS = /^(\W*)(?:→|->|=>)(?! ?x\b)/;

/** The start of a sentence that goes on about the one before it. */
const GOES_ON = /^\W*(?:It|This|That|They|Both|Now|Since|Deleted|Removed|Renamed)\b/;

/** The place before each name of a path. */
const START_OF_NAME = /(?<=^|\/)(?=.)/g;

/** What a file or a function is called says nothing about whether it is there, so each becomes an `x`. */
export const withoutNames = (text: string): string =>
  applySplices(
    withSilencingBlanked(text),
    codeSpans(text).map((span) => ({ ...span, text: 'x' })),
  )
    .replace(NAME_IN_PROSE, (name) => (name === 'e.g' ? name : 'x'))
    .replace(/\*+/g, '')
    .replace(/\s+/g, ' ');

/** A claim's sentence on each side of it, or of the code that it stands in. */
function sidesOf(doc: FileToCheck, { sentence, from, to }: CodeClaim): [before: string, after: string] {
  const text = textAt(doc, sentence);
  const own = { from: from - sentence.from, to: to - sentence.from };
  const span = codeSpans(text).find((code) => code.from < own.from && own.to < code.to) ?? own;
  return [withoutNames(text.slice(0, span.from)), withoutNames(text.slice(span.to))];
}

const isStruckThrough = (doc: FileToCheck, { passage, from }: CodeClaim): boolean =>
  doc.source.slice(passage.from, from).split('~~').length % 2 === 0;

/** In a table or in code, each line stands by itself. */
const isByLine = ({ block }: Passage): boolean => block.kind === 'table' || block.kind === 'code';

/** The shortest end of a new path that tells it from the old one: its name, or as many folders as it takes. */
function distinctTail(newPath: string, old: string): string {
  const starts = [...newPath.matchAll(START_OF_NAME)].map(({ index }) => index);
  const isShared = (tail: string): boolean => `/${old}/`.includes(`/${tail.replace(/\/$/, '')}/`);
  return newPath.slice(starts.findLast((start) => !isShared(newPath.slice(start))) ?? 0);
}

/** Whether the text around a claim also has the new path or the new number. */
function mentionsChange(doc: FileToCheck, claim: CodeClaim, { removal, newPath, remains }: Gone): boolean {
  const around = isByLine(claim.passage) ? claim.sentence : claim.passage;
  const rest = doc.source.slice(around.from, claim.from) + ' ' + doc.source.slice(claim.to, around.to);
  const value = remains?.value;
  if (value !== undefined) {
    const numbers = rest.replace(LIST_MARKER, '').match(/\d+(?:\.\d+)?/g) ?? [];
    return numbers.some((one) => Number(one) === value);
  }
  if (newPath === undefined) return false;
  // Another path in the new folder says nothing about this folder, and is what a fix of that path leaves behind.
  const tail = distinctTail(newPath, removal.path);
  return rest.split(tail).some((after, at) => at > 0 && !(tail.endsWith('/') && /^\w/.test(after)));
}

function nextSentenceTells(doc: FileToCheck, { passage, from }: CodeClaim): boolean {
  const next = isByLine(passage) ? undefined : passage.sentences.find((one) => one.from > from);
  if (!next) return false;
  const text = textAt(doc, next);
  return GOES_ON.test(text) && IN_THE_SENTENCE.test(withoutNames(text));
}

/** Whether the text around a claim says itself that the thing is gone. */
export function describesRemoval(doc: FileToCheck, claim: CodeClaim, gone: Gone | undefined): boolean {
  const [before, after] = sidesOf(doc, claim);
  return (
    isStruckThrough(doc, claim) ||
    (gone !== undefined && mentionsChange(doc, claim, gone)) ||
    JUST_BEFORE.test(before) ||
    // An arrow to plain words explains a thing, and an arrow to a name replaces it.
    JUST_AFTER.test(after.replace(ARROW_TO_WORDS, '$1,')) ||
    IN_THE_SENTENCE.test(withoutNames(textAt(doc, claim.sentence))) ||
    nextSentenceTells(doc, claim) ||
    claim.passage.context.some((text) => IN_A_HEADING.test(withoutNames(text.slice(0, 120))))
  );
}
