// The texts that a topic can be promoted as, and which of them states its rule.
import { cached } from '../../base/cache';
import { parseBlocks } from '../../markdown/blocks';
import type { Topic } from '../../model/stores/store';
import { findPersonalData, findPersonalWording } from '../personal-data';
import { trimAndNormalizeText } from '../promoted-text';
import { firstSentenceOf, passagesOf, type Passage } from './topic-passages';
import { binds, capitalized } from './without-history';
import { hasLimit, isAccountOfPast, isLabel, isRule } from './wording';

/** Sizes are in bytes, which follow the cost in tokens across scripts better than characters do. */
const SHORT_BYTES = 600;
const MAX_SURE_BYTES = 1000;
const MAX_RULE_BYTES = 6000;
/** No more of a body is read than this many characters. */
const MAX_READ = 12_000;

const fits = (text: string, most: number): boolean => Buffer.byteLength(text) <= most;

/** One text that an entry can be promoted as, and the part of the topic that it comes from. */
export interface PromotionText {
  readonly kind: 'rule' | 'opening' | 'description' | 'body';
  readonly text: string;
}

const isPersonal = (text: string): boolean => findPersonalWording(text).length > 0;

/** Two paragraphs become one, so that a short rule makes one list item. After a longer lead, a list keeps its label. */
function joined(lead: string, advice: string): string {
  if (!lead || !advice) return lead || advice;
  const [before, after] = [parseBlocks(lead), parseBlocks(advice)];
  const kinds = [...before, ...after].map(({ kind }) => kind);
  if (kinds.join() === 'paragraph,paragraph') return `${lead.replace(/[\p{L}\p{N})`]$/u, '$&.')} ${advice}`;
  const needsLabel = (before.length > 1 || before[0]?.kind === 'item') && after[0]?.kind === 'item';
  return `${lead}\n\n${needsLabel ? 'How to apply:\n\n' : ''}${advice}`;
}

const textOf = (passages: readonly Passage[]): string => passages.flatMap(({ text }) => text || []).join('\n\n');

/** A file's name in code, such as `cart.ts`. */
const FILE_NAME = /`[\w/-]{1,200}\.[a-z]{1,4}`/;
/** Advice that says where it holds, and the words by which it would lean on the opening. */
const OWN_SCOPE = /^(?:any|every|when(?:ever)?|before) /i;
const REFERS_BACK = /\b(?:this|these|those|such|above|same|it|them)\b/i;

/** The opening, with the description in place of a story or a person's wish, and before a text that gives no order. */
function leadOf(opening: readonly Passage[], advice: string, description: string): string {
  const text = textOf(opening);
  const isOneCase = FILE_NAME.test(firstSentenceOf(text)) && !binds(text);
  if (isOneCase && OWN_SCOPE.test(advice) && !REFERS_BACK.test(advice) && opening.length === 1) return '';
  const statement = capitalized(textOf(passagesOf(description)));
  if (isLabel(statement) || isPersonal(statement) || !isRule(statement)) return text;
  const first = firstSentenceOf(text);
  const isWish = isPersonal(first) && !isRule(first) && (!hasLimit(first) || hasLimit(statement));
  if (isWish) return joined(statement, text.slice(first.length).trim());
  const startsWithStory = opening[0]?.isWhole === false && !isRule(first);
  if (startsWithStory && !binds(text)) return statement;
  return startsWithStory || !text || !isRule(`${text}\n${advice}`) ? joined(statement, text) : text;
}

/** What would start a heading, a quote, a code fence or a comment. */
const BLOCK_MARKER = /^(?:#+ |>|```|~~~|<!--)/;

/**
 * A topic's rule is what is left of it without its reasons and its history, since a condition or a ban can stand in any
 * other part. It is sure where it starts with an order, is short, and nothing but the reasons had to go.
 */
function findTexts(topic: Topic): { texts: PromotionText[]; isSure: boolean } {
  const body = trimAndNormalizeText(topic.content?.body ?? '');
  const description = (topic.description ?? '').replace(BLOCK_MARKER, '\\$&');
  const all = passagesOf(body.slice(0, MAX_READ));
  // After the first "Why", a passage with no label counts if it gives an order or has a "Why" of its own.
  const passages = all.filter(
    ({ part, text }, at) => part !== 'later' || isRule(text) || hasLimit(text) || all[at + 1]?.part === 'why',
  );
  const openings = passages.filter(({ part }) => part === 'opening');
  const rest = textOf(passages.slice(openings.length));
  const lead = leadOf(openings, rest, description);
  const whole = joined(lead, rest);
  const isWhole = body.length <= MAX_READ && all.every((one) => one.isWhole && (passages.includes(one) || !one.text));

  const isShort =
    fits(body, SHORT_BYTES) && !body.includes('**Why') && all.every(({ part }) => part !== 'why') && !isPersonal(body);
  const shortBody = isShort && (isWhole || !isRule(whole)) ? body : '';
  const opening = openings[0]?.text ?? '';
  const summary = isLabel(description) ? '' : description;
  const rule = [shortBody, body.length <= MAX_READ ? whole : '', summary, opening].find(
    (text) => text && fits(text, MAX_RULE_BYTES),
  );
  const choices: PromotionText[] = [
    { kind: 'body', text: body },
    { kind: 'description', text: description },
    { kind: 'opening', text: opening === body ? '' : opening },
  ];
  const text = rule ?? (description || body);
  const first = choices.find((one) => one.text === text) ?? { kind: 'rule', text };
  const isPlainOrder = isRule(firstSentenceOf(opening)) && !isAccountOfPast(text) && !isPersonal(text);
  const needsOthers = text.includes('[[') || findPersonalData(text, '').length > 0;
  return {
    texts: [first, ...choices.toReversed().filter((one) => one !== first)].filter((one) => one.text),
    isSure: isWhole && isPlainOrder && !needsOthers && fits(whole, MAX_SURE_BYTES),
  };
}

const textsOf = cached(findTexts, (topic) => [topic.content ?? topic, topic.description]);

/** The texts that a topic can be promoted as, the default first. */
export const promotionTextsOf = (topic: Topic): readonly PromotionText[] => textsOf(topic).texts;

/** A topic's default text, if that is sure to need no rewording. */
export const sureRuleOf = (topic: Topic): string | undefined =>
  textsOf(topic).isSure ? promotionTextsOf(topic)[0]?.text : undefined;
