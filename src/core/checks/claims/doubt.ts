// Where something is gone, but the text that names it may be right all the same. That is worth only a hint.
import { cached } from '../../base/cache';
import type { Claim } from './claims';
import { textAt, type Doc } from './documents';
import type { Codebase } from './evidence';
import { anyOf, words } from './removal-wording';

const LOG_HEADING = /^#\W*(?:20\d\d-\d\d-\d\d|(?:round|pass|session|day) \d)/i;
const LOG_LINE = /^\W*20\d\d-\d\d-\d\d/;

/** Whether a claim stands in one of the dated or numbered entries of a log, which say how things were then. */
export function isInLog(doc: Doc, { passage }: Claim): boolean {
  const count = (pattern: RegExp): number => doc.passages.filter((one) => pattern.test(textAt(doc, one))).length;
  const above = [...passage.context, textAt(doc, passage)];
  return [LOG_HEADING, LOG_LINE].some((pattern) => above.some((text) => pattern.test(text)) && count(pattern) > 2);
}

const DID =
  'built|wrote|added|created|fixed|found|checked|confirmed|verified|tested|ran|addressed|updated|reviewed|modified|changed|removed|deleted|emptied';
const STORY = anyOf(
  String.raw`\b(?:was|were|had|v\d(?= x)|commit (?:x|[\da-f]{7,})|reported|before (?:this|that|deletion|removal)|legacy(?= x)|successfully|round \d|got|this session|re-enable)\b(?![.-]\w)`,
  String.raw`(?:^|[:;—(]|\b(?:I|we|x|then|also|and))\W{0,20}(?:${DID})\b|\b20\d\d-\d\d-\d\d|\((?:new|planned|future|todo|phase \d)`,
);
const PAST_HEADING = anyOf(
  String.raw`^#\W*(?:(?:\w+ )?(?:history|changelog|archive)\W*$|(?:historical|archived|legacy|completed|resolved|done|planned|future)\b)`,
  String.raw`^\W*(?:(?:files|tests|changes|what was) )?(?:${DID}|made)\W*$|\b(?:${DID}) (?:in|on|this|during)\b|已完成|历史|履歴`,
);
/** The name of a topic that records one piece of work. */
const RECORD =
  /(?:^|[\W_])(?:approved|closed|resolved|completed?|remediation|postmortem|recap|history|status|log|cleanup|(?:sprint|task|session|round)[\W_]?\d+|20\d\d[-_]\d\d[-_]\d\d)(?:[\W_]|$)/i;
const NOT_IN_GIT = /\b(?:git-?ignored|untracked|not (?:committed|tracked)|(?:is|are) generated|build output)\b/i;
const EXAMPLE = anyOf(
  String.raw`\b(?:e\.g|for (?:example|instance)|examples?|such as|sample|template|naming|conventions?)\b`,
  String.raw`\b(?:(?:camel|pascal|snake|kebab)[_-]?case|named? (?:\w+ )?(?:after|like))\b`,
);
/** "The example in" points at a real file. */
const POINTER = /\b(?:in|at|from|see|of)\W*$/i;
const BAN = /(?:(?:\bnot|n't|\bnever|\bavoid) (?:call|use|import|create|add|rename \w+ to)\b|\bnever)\W*$/i;
const OTHER_PROJECT = /\b(?:separate|another|other|sibling|upstream) (?:repo(?:sitory)?|project|codebase)\b/i;
const OUTSIDE_PATH = /(?<![\w.~])\/(?:usr|opt|home|Users|srv|mnt)\/[\w./-]+/g;

/** A topic as a whole may be a record, be about the very change, or describe another project's files. */
function doubtsTopic(doc: Extract<Doc, { kind: 'topic' }>, claim: Claim, top: string): boolean {
  const { description = '', path } = doc.topic;
  const isBare = claim.kind === 'path' && !claim.name.includes('/');
  return (
    RECORD.test(path.slice(doc.store.dir.length)) ||
    new RegExp(`^\\W*(?:${DID})\\b`, 'i').test(description) ||
    (/renam|remov|delet|migrat|→/i.test(description) && description.includes(textAt(doc, claim))) ||
    OTHER_PROJECT.test(doc.source.slice(0, 1500)) ||
    (isBare && (doc.source.match(OUTSIDE_PATH)?.some((one) => !one.startsWith(top)) ?? false))
  );
}

/** Every file as a line such as `/src/a.ts/`, so that one search finds any run of whole names. */
const searchableList = cached((files: Codebase['files']) => `/${files.join('/\n/')}/`);

function doubtsPath({ name }: Claim, { names, files }: Codebase): boolean {
  const bare = name.replace(/\/$/, '');
  return (
    // The code still names the file, so it is probably data that lives outside git.
    names.has(name) ||
    // One word could be a folder anywhere, also one that the program makes.
    /^[^/]+\/$/.test(name) ||
    // It moved into a package, and may be written from there.
    searchableList(files).includes(`/${bare}/`)
  );
}

export function isDoubtful(doc: Doc, claim: Claim, codebase: Codebase): boolean {
  const { passage, sentence } = claim;
  const text = words(textAt(doc, sentence));
  const lead = doc.source.slice(sentence.from, claim.from).replace(/(?<!\S)[^\s/]*\/\S*/g, '');
  const isTemplate =
    passage.block.kind === 'code' && /^\s*(?:`{3,}|~{3,}) *(?:md|markdown)\b/.test(textAt(doc, passage));
  return (
    // Memories name old functions in too many ways to be told from stale ones nine times in ten.
    ((claim.kind === 'symbol' || claim.kind === 'value') && doc.kind !== 'instruction') ||
    STORY.test(text) ||
    NOT_IN_GIT.test(text) ||
    BAN.test(lead) ||
    // Git can't see what a .env file holds.
    (claim.kind === 'symbol' && /(?<!\w)\.env\b(?!\.example)/.test(textAt(doc, sentence))) ||
    isTemplate ||
    [lead, ...passage.context.slice(-1)].some((before) => EXAMPLE.test(before) && !POINTER.test(before)) ||
    passage.context.some((heading) => PAST_HEADING.test(heading)) ||
    (claim.kind === 'path' && doubtsPath(claim, codebase)) ||
    (doc.kind === 'topic' && doubtsTopic(doc, claim, codebase.top))
  );
}
