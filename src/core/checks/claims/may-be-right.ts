// Where something is gone, but the text that names it may be right all the same. That is no proof.
import { cached } from '../../base/cache';
import type { CodeClaim } from './claims';
import { isConstant, isInCapitals } from './constants';
import type { CodebaseFacts, Gone } from './evidence';
import { textAt, type FileToCheck, type Passage, type TopicToCheck } from './files-to-check';
import { hasFinishedMarker } from './finished-wording';
import { describesRemoval, patternForAnyOf, withoutNames } from './removal-wording';
import { commitOfLine } from './written';

/** A heading such as `## 2026-03-01` or `## Round 2`. */
const LOG_HEADING = /^#\W*(?:20\d\d-\d\d-\d\d|(?:round|pass|session|day) \d)/i;
/** A line that starts with a date. */
const LOG_LINE = /^\W*20\d\d-\d\d-\d\d/;

/** The kinds of entries that a file has three or more of. */
const logPatternsOf = cached(
  (doc: FileToCheck) =>
    [LOG_HEADING, LOG_LINE].filter(
      (pattern) => doc.passages.filter((one) => pattern.test(textAt(doc, one))).length > 2,
    ),
  (doc) => [doc.passages],
);

/** Whether a passage stands in one of the dated or numbered entries of a log, which say how things were then. */
export const isInLog = (doc: FileToCheck, passage: Passage): boolean =>
  logPatternsOf(doc).some((pattern) => [...passage.context, textAt(doc, passage)].some((text) => pattern.test(text)));

const DID =
  'built|wrote|added|created|fixed|found|checked|confirmed|verified|tested|ran|addressed|updated|reviewed|modified|changed|removed|deleted|emptied';
/** A sentence that tells what happened or is planned, such as "We fixed x". Names in it have become `x`. */
const STORY = patternForAnyOf(
  String.raw`\b(?:was|were|had|v\d(?= x)|commit (?:x|[\da-f]{7,})|reported|first (?:seen|observed|noticed)|before (?:this|that|deletion|removal)|legacy(?= x)|successfully|round \d|got|this session|re-enable)\b(?![.-]\w)`,
  String.raw`(?:^|[:;—(]|\b(?:I|we|x|then|also|and))\W{0,20}(?:${DID})\b|\b20\d\d-\d\d-\d\d|\((?:new|planned|future|todo|phase \d)`,
  '(?:修复|修改|新增|添加|实现|完成|创建)了|已(?:修复|完成)|当时|当初|당시|当時',
);
/** A heading over what is past or planned, such as `## Changelog` or `Files changed:`. */
const PAST_HEADING = patternForAnyOf(
  String.raw`^#\W*(?:(?:\w+ )?(?:history|changelog|archive)\W*$|(?:historical|archived|legacy|completed|resolved|done|planned|future)\b)`,
  String.raw`^\W*(?:(?:files|tests|changes|what was) )?(?:${DID}|made)\W*$|\b(?:${DID}) (?:in|on|this|during)\b|^#.*✅|已完成|历史|履歴`,
);
/** The name of a topic that records one piece of work. */
const RECORD =
  /(?:^|[\W_])(?:approved|done|closed|resolved|completed?|remediation|postmortem|recap|history|status|log|cleanup|(?:sprint|task|session|round)[\W_]?\d+|20\d\d[-_]\d\d[-_]\d\d)(?:[\W_]|$)/i;
/** A line that starts with the number of a piece of work, such as "PAY-12:" or "Phase 6". */
const WORK_ENTRY = /^\W*(?:(?!UTF|SHA|ISO|RFC|ADR)[A-Z]{2,6}-\d+|Phase \d+)\b/;
/** Words that say that git doesn't have a file. */
const NOT_IN_GIT = patternForAnyOf(
  String.raw`\b(?:git-?ignored|untracked|(?:not|never) (?:committed|tracked|checked in)|build (?:output|artifact)s?)\b`,
  String.raw`\b(?:(?:is|are) (?:re)?generated|auto-?generated|generated (?:by|from|at|file))\b|\(generated\b|\b(?:re)?generates x`,
  '自[动動]生成|生成的|生成物|产物|자동 생성',
);
/** Words that introduce an example or a naming convention. */
const EXAMPLE = patternForAnyOf(
  String.raw`\b(?:e\.g|for (?:example|instance)|examples?|such as|sample|template|naming|conventions?)\b`,
  String.raw`\b(?:(?:camel|pascal|snake|kebab)[_-]?case|named? (?:\w+ )?(?:after|like))\b`,
);
/** The start of an example in quotation marks, such as `e.g. "See `. */
const QUOTED_EXAMPLE = /\b(?:e\.g\.|for example)[,:]? ["“][^"”]{0,200}$/i;
/** "The example in" points at a real file. */
const POINTER = /\b(?:in|at|from|see|of)\W*$/i;
/** Words just before a name that forbid it, such as "don't use". */
const BAN = /(?:(?:\bnot|n't|\bnever|\bavoid) (?:call|use|import|create|add|rename \w+ to)\b|\bnever)\W*$/i;
/** Words such as "another repo". */
const OTHER_PROJECT = /\b(?:separate|another|other|sibling|upstream) (?:repo(?:sitory)?|project|codebase)\b/i;
/** An absolute path such as `/opt/tool/config`. */
const OUTSIDE_PATH = /(?<![\w.~])\/(?:usr|opt|home|Users|srv|mnt)\/[\w./-]+/g;

/** A word for a rename or a removal. */
const CHANGE = /renam|remov|delet|migrat|→/i;

/** A word with a slash in it. */
const PATH_WORD = /(?<!\S)[^\s/]*\/\S*/g;

/** The start of a code block that holds Markdown. */
const MARKDOWN_FENCE = /^\s*(?:`{3,}|~{3,}) *(?:md|markdown)\b/;

/** `.env`, but not `.env.example` or `process.env`. */
const ENV_FILE = /(?<!\w)\.env\b(?!\.example)/;

/** A single folder's name, such as `out/`. */
const LONE_FOLDER = /^[^/]+\/$/;

/** A description that starts like "Fixed the cart". */
const TELLS_OF_WORK = new RegExp(String.raw`^\W*(?:${DID})\b`, 'i');

/** Words at the top of a topic with which it says that it describes how things once were. */
const BANNER = patternForAnyOf(
  String.raw`^\W*(?:(?:note|status)\W+)?(?:historical|archived)\b|\bhistorical (?:record|reference|note|snapshot)\b`,
  String.raw`\b(?:archived|kept|retained) (?:only )?for (?:reference|history|the record)\b|历史(?:存档|快照)|仅供历史`,
);

/** Whether a topic says at its top that it is only of historical interest. */
export function isHistorical(doc: TopicToCheck): boolean {
  const top = [doc.topic.description ?? '', ...doc.passages.slice(0, 2).map((one) => textAt(doc, one))];
  return top.some((text) => BANNER.test(text.slice(0, 300)));
}

/** Whether a topic is a record of past work. */
export const isRecord = (doc: TopicToCheck): boolean =>
  RECORD.test(doc.path.slice(doc.store.dir.length)) ||
  TELLS_OF_WORK.test(doc.topic.description ?? '') ||
  isHistorical(doc);

/** A topic as a whole may be a record, be about the very change, or describe another project's files. */
function topicMayBeRight(doc: TopicToCheck, claim: CodeClaim, top: string): boolean {
  const { description = '' } = doc.topic;
  const isBare = claim.kind === 'path' && !claim.name.includes('/');
  return (
    isRecord(doc) ||
    WORK_ENTRY.test(textAt(doc, claim.passage)) ||
    (CHANGE.test(description) && description.includes(textAt(doc, claim))) ||
    OTHER_PROJECT.test(doc.source.slice(0, 1500)) ||
    (isBare && (doc.source.match(OUTSIDE_PATH)?.some((one) => !one.startsWith(top)) ?? false))
  );
}

/** Whether the code may still have what a claim means, although a commit removed something of that name. */
function mayMeanSomethingElse(doc: FileToCheck, claim: CodeClaim, gone: Gone, { names }: CodebaseFacts): boolean {
  const { kind, name } = claim;
  if (kind === 'script') return false;
  // A file that the code still names is probably data outside git. One word could be a folder anywhere.
  if (kind === 'path') return (names.has(name) && !names.get(name)?.isComment) || LONE_FOLDER.test(name);
  if (isConstant(name)) return !isInCapitals(name) || gone.remains?.path !== gone.removal.path;
  // Memories name old functions in too many ways to be told from stale ones nine times in ten.
  if (doc.kind !== 'instruction' || gone.remains) return true;
  // Git can't see what a .env file holds.
  return kind === 'symbol' && ENV_FILE.test(textAt(doc, claim.sentence));
}

export const isUnderPastHeading = ({ context }: Passage): boolean => context.some((text) => PAST_HEADING.test(text));

/** Whether a claim stands in a story of past or planned work, or in a paragraph that opens with "Done". */
export const isInStory = cached(tellsOfWork, (_, { sentence }) => [sentence]);

function tellsOfWork(doc: FileToCheck, { passage, sentence }: Pick<CodeClaim, 'passage' | 'sentence'>): boolean {
  const [opening = sentence] = passage.sentences;
  return (
    STORY.test(withoutNames(textAt(doc, sentence))) ||
    isUnderPastHeading(passage) ||
    (opening.kind === 'sentence' && hasFinishedMarker(textAt(doc, opening)))
  );
}

const wordsBefore = (doc: FileToCheck, { sentence, from }: CodeClaim): string =>
  doc.source.slice(sentence.from, from).replace(PATH_WORD, '');

/** Whether a claim's text doesn't say that git has the thing, as with a ban, a template or a generated file. */
export function isOnlyMentioned(doc: FileToCheck, claim: CodeClaim): boolean {
  const { passage, sentence } = claim;
  return (
    NOT_IN_GIT.test(withoutNames(textAt(doc, sentence))) ||
    BAN.test(wordsBefore(doc, claim)) ||
    (passage.block.kind === 'code' && MARKDOWN_FENCE.test(textAt(doc, passage)))
  );
}

const introducesExample = (text: string): boolean =>
  QUOTED_EXAMPLE.test(text) || (EXAMPLE.test(text) && !POINTER.test(text));

/** Whether a claim's own sentence gives it as an example. */
export const isExample = (doc: FileToCheck, claim: CodeClaim): boolean => introducesExample(wordsBefore(doc, claim));

/** Whether a text speaks of something as being in the code today. */
export const isSaidOfToday = (doc: FileToCheck, claim: CodeClaim): boolean =>
  !isInLog(doc, claim.passage) &&
  !describesRemoval(doc, claim, undefined) &&
  ![isInStory, isOnlyMentioned, isExample].some((isSo) => isSo(doc, claim));

/** Whether a claim stands right under a heading such as "Examples" or "Naming". */
export const isAmongExamples = ({ passage }: CodeClaim): boolean => passage.context.slice(-1).some(introducesExample);

/** A line that came with the very commit that deleted a thing probably tells of that, in whatever language. */
const cameWithDeletion = (doc: FileToCheck, claim: CodeClaim, { removal, successor }: Gone, code: CodebaseFacts) =>
  (removal.to ?? successor) === undefined && commitOfLine(code, doc, claim)?.hash === removal.commit.hash;

/** Whether something other than its own sentence leaves room for a claim to be right although it is `gone`. */
export const mayBeRight = (doc: FileToCheck, claim: CodeClaim, gone: Gone, codebase: CodebaseFacts): boolean =>
  mayMeanSomethingElse(doc, claim, gone, codebase) ||
  cameWithDeletion(doc, claim, gone, codebase) ||
  (doc.kind === 'topic' && topicMayBeRight(doc, claim, codebase.top));
