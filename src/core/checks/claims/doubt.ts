// Where something is gone, but the text that names it may be right all the same. That is worth only a hint.
import { cached } from '../../base/cache';
import type { CodeClaim } from './claims';
import type { CodebaseFacts } from './evidence';
import { textAt, type FileToCheck } from './files-to-check';
import { patternForAnyOf, withoutNames } from './removal-wording';

/** A heading such as `## 2026-03-01` or `## Round 2`. */
const LOG_HEADING = /^#\W*(?:20\d\d-\d\d-\d\d|(?:round|pass|session|day) \d)/i;
/** A line that starts with a date. */
const LOG_LINE = /^\W*20\d\d-\d\d-\d\d/;

/** Whether a claim stands in one of the dated or numbered entries of a log, which say how things were then. */
export function isInLog(doc: FileToCheck, { passage }: CodeClaim): boolean {
  const count = (pattern: RegExp): number => doc.passages.filter((one) => pattern.test(textAt(doc, one))).length;
  const above = [...passage.context, textAt(doc, passage)];
  return [LOG_HEADING, LOG_LINE].some((pattern) => above.some((text) => pattern.test(text)) && count(pattern) > 2);
}

const DID =
  'built|wrote|added|created|fixed|found|checked|confirmed|verified|tested|ran|addressed|updated|reviewed|modified|changed|removed|deleted|emptied';
/** A sentence that tells what happened or is planned, such as "We fixed x". Names in it have become `x`. */
const STORY = patternForAnyOf(
  String.raw`\b(?:was|were|had|v\d(?= x)|commit (?:x|[\da-f]{7,})|reported|before (?:this|that|deletion|removal)|legacy(?= x)|successfully|round \d|got|this session|re-enable)\b(?![.-]\w)`,
  String.raw`(?:^|[:;—(]|\b(?:I|we|x|then|also|and))\W{0,20}(?:${DID})\b|\b20\d\d-\d\d-\d\d|\((?:new|planned|future|todo|phase \d)`,
);
/** A heading over what is past or planned, such as `## Changelog` or `Files changed:`. */
const PAST_HEADING = patternForAnyOf(
  String.raw`^#\W*(?:(?:\w+ )?(?:history|changelog|archive)\W*$|(?:historical|archived|legacy|completed|resolved|done|planned|future)\b)`,
  String.raw`^\W*(?:(?:files|tests|changes|what was) )?(?:${DID}|made)\W*$|\b(?:${DID}) (?:in|on|this|during)\b|已完成|历史|履歴`,
);
/** The name of a topic that records one piece of work. */
const RECORD =
  /(?:^|[\W_])(?:approved|closed|resolved|completed?|remediation|postmortem|recap|history|status|log|cleanup|(?:sprint|task|session|round)[\W_]?\d+|20\d\d[-_]\d\d[-_]\d\d)(?:[\W_]|$)/i;
/** Words that say that git doesn't have a file. */
const NOT_IN_GIT = /\b(?:git-?ignored|untracked|not (?:committed|tracked)|(?:is|are) generated|build output)\b/i;
/** Words that introduce an example or a naming convention. */
const EXAMPLE = patternForAnyOf(
  String.raw`\b(?:e\.g|for (?:example|instance)|examples?|such as|sample|template|naming|conventions?)\b`,
  String.raw`\b(?:(?:camel|pascal|snake|kebab)[_-]?case|named? (?:\w+ )?(?:after|like))\b`,
);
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

/** A topic as a whole may be a record, be about the very change, or describe another project's files. */
function doubtsTopic(doc: Extract<FileToCheck, { kind: 'topic' }>, claim: CodeClaim, top: string): boolean {
  const { description = '', path } = doc.topic;
  const isBare = claim.kind === 'path' && !claim.name.includes('/');
  return (
    RECORD.test(path.slice(doc.store.dir.length)) ||
    new RegExp(`^\\W*(?:${DID})\\b`, 'i').test(description) ||
    (CHANGE.test(description) && description.includes(textAt(doc, claim))) ||
    OTHER_PROJECT.test(doc.source.slice(0, 1500)) ||
    (isBare && (doc.source.match(OUTSIDE_PATH)?.some((one) => !one.startsWith(top)) ?? false))
  );
}

/** Every file as a line such as `/src/a.ts/`, so that one search finds any run of whole names. */
const searchableList = cached((files: CodebaseFacts['files']) => `/${files.join('/\n/')}/`);

function doubtsPath({ name }: CodeClaim, { names, files }: CodebaseFacts): boolean {
  const bare = name.replace(/\/$/, '');
  return (
    // The code still names the file, so it is probably data that lives outside git.
    names.has(name) ||
    // One word could be a folder anywhere, also one that the program makes.
    LONE_FOLDER.test(name) ||
    // It moved into a package, and may be written from there.
    searchableList(files).includes(`/${bare}/`)
  );
}

/** Whether a claim's text may be right although what it names is gone, as in a story, an example or a ban. */
export function isDoubtful(doc: FileToCheck, claim: CodeClaim, codebase: CodebaseFacts): boolean {
  const { passage, sentence } = claim;
  const text = withoutNames(textAt(doc, sentence));
  const lead = doc.source.slice(sentence.from, claim.from).replace(PATH_WORD, '');
  const isTemplate = passage.block.kind === 'code' && MARKDOWN_FENCE.test(textAt(doc, passage));
  return (
    // Memories name old functions in too many ways to be told from stale ones nine times in ten.
    ((claim.kind === 'symbol' || claim.kind === 'value') && doc.kind !== 'instruction') ||
    STORY.test(text) ||
    NOT_IN_GIT.test(text) ||
    BAN.test(lead) ||
    // Git can't see what a .env file holds.
    (claim.kind === 'symbol' && ENV_FILE.test(textAt(doc, sentence))) ||
    isTemplate ||
    [lead, ...passage.context.slice(-1)].some((before) => EXAMPLE.test(before) && !POINTER.test(before)) ||
    passage.context.some((heading) => PAST_HEADING.test(heading)) ||
    (claim.kind === 'path' && doubtsPath(claim, codebase)) ||
    (doc.kind === 'topic' && doubtsTopic(doc, claim, codebase.top))
  );
}
