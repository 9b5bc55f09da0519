// The texts that a topic can be promoted as, and which of them states its rule.
import { cached } from '../../base/cache';
import type { Block } from '../../markdown/blocks';
import { isEntryBlock, outlineOf, textOfLines, type Outline } from '../../markdown/outline';
import { sentencesIn } from '../../markdown/sentences';
import { isLeadIn } from '../../model/statements';
import type { Topic } from '../../model/stores/store';
import { findPersonalWording } from '../personal-data';
import { trimAndNormalizeText } from '../promoted-text';
import { isAccountOfPast, isLabel, isRule } from './wording';

/** Sizes are in bytes, which follow the cost in tokens across scripts better than characters do. */
const MAX_PROSE_BYTES = 600;
const MAX_BYTES_WITH_LIST = 1200;
const MAX_BYTES_INSTEAD_OF_LABEL = 4000;

const fits = (text: string, most: number): boolean => Buffer.byteLength(text) <= most;

/** One text that an entry can be promoted as, and the part of the topic that it comes from. */
export interface PromotionText {
  readonly kind: 'description' | 'opening' | 'advice' | 'opening-and-advice' | 'body';
  readonly text: string;
}

/** One of the labels that Claude Code asks for, in a form such as `**Why:**`, `Why:` or `## Why`. */
const labelOf = (words: string): RegExp =>
  new RegExp(String.raw`\*\*(?:${words})[^*\n]{0,40}\*\*(?:[:：]| —)?|^(?:${words})[:：]|^#{1,6} (?:${words}).*`, 'im');

const HOW_LABEL = labelOf('how to apply');
const WHY_LABEL = labelOf(String.raw`why\b`);
const WHY_OR_HOW_LABEL = labelOf(String.raw`why\b|how to apply`);

/** The blocks of a text in order, without its headings and with each list item whole. */
const withoutHeadings = (blocks: readonly Block[]): Block[] =>
  blocks.filter(isEntryBlock).flatMap((block) => (block.kind === 'section' ? withoutHeadings(block.children) : block));

/** Whether a text can stand in an instruction file as it is, since it is neither history nor one person's voice. */
const standsAlone = (text: string): boolean =>
  text !== '' && !isAccountOfPast(text) && findPersonalWording(text).length === 0;

/** A wiki link, such as `[[use-pnpm]]`. */
const LINKS_TO_TOPIC = /\[\[[^\s[\]]{1,200}\]\]/;

/** The first sentence of a text. */
export function firstSentenceOf(text: string): string {
  const [first] = sentencesIn(text, { from: 0, to: text.length });
  return text.slice(0, first?.to);
}

/** The first sentences of a paragraph that fit, up to one that turns to the past, to a person or to another topic. */
function leadingSentences(paragraph: string): string {
  const sentences = sentencesIn(paragraph, { from: 0, to: Math.min(paragraph.length, 2 * MAX_PROSE_BYTES) });
  let text = '';
  for (const { from, to } of sentences) {
    const sentence = paragraph.slice(from, to);
    if (text && (!standsAlone(sentence) || (LINKS_TO_TOPIC.test(sentence) && !isRule(sentence)))) break;
    if (!fits(paragraph.slice(0, to), MAX_PROSE_BYTES)) break;
    text = paragraph.slice(0, to);
  }
  return text;
}

/** The list, table, quote or code that starts with the first of these blocks. */
function firstListOrBlock(blocks: readonly Block[]): readonly Block[] {
  if (blocks[0]?.kind !== 'item') return blocks.slice(0, 1);
  const end = blocks.findIndex(({ kind }) => kind !== 'item');
  return end < 0 ? blocks : blocks.slice(0, end);
}

const textFromTo = (outline: Outline, blocks: readonly Block[]): string =>
  textOfLines(outline, { start: blocks[0]?.start ?? 0, end: blocks.at(-1)?.end ?? 0 });

/** A final colon, or words such as "the following", by which a paragraph needs what comes after it. */
const POINTS_AHEAD = /[:：]\W{0,2}$|\b(?:the following|as follows|(?:listed|shown) below)\b|以下の|如下|다음 /i;

/** A line of a few words that stands in for a heading, such as `**Git conventions:**`. */
const isHeadline = (text: string): boolean => isLeadIn(text) && text.length < 60 && !isRule(text);

/**
 * The first passage of some Markdown, up to the next "Why" or "How to apply": a paragraph with what it introduces, or a
 * list. It is empty where nothing of a fitting size can stand by itself.
 */
function firstPassageOf(markdown: string): string {
  const outline = outlineOf(markdown.split(WHY_OR_HOW_LABEL, 1)[0] ?? '', 0);
  const all = withoutHeadings(outline.blocks);
  const skipsHeadline = all[1]?.kind === 'paragraph' && isHeadline(textFromTo(outline, all.slice(0, 1)));
  const blocks = skipsHeadline ? all.slice(1) : all;
  const [first, ...rest] = blocks;
  if (first?.kind !== 'paragraph') {
    const list = first?.kind === 'item' ? textFromTo(outline, firstListOrBlock(blocks)) : '';
    return fits(list, MAX_BYTES_WITH_LIST) ? list : '';
  }

  const paragraph = textOfLines(outline, first);
  const lead = leadingSentences(paragraph);
  const isOverList = isLeadIn(lead) && rest[0]?.kind !== 'paragraph';
  const introduces = isOverList || POINTS_AHEAD.test(lead);
  if (lead !== paragraph || !(introduces || rest[0]?.kind === 'item')) return lead;
  const introduced = rest[0]?.kind === 'paragraph' ? rest : firstListOrBlock(rest);
  const whole = textFromTo(outline, [first, ...introduced]);
  if (fits(whole, MAX_BYTES_WITH_LIST)) return whole;
  return introduces ? '' : lead;
}

/** What follows "How to apply". */
function adviceOf(body: string): string {
  const label = HOW_LABEL.exec(body);
  if (!label) return '';
  const advice = firstPassageOf(body.slice(label.index + label[0].length).trimStart());
  return advice.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/** Advice needs the opening for what it refers to. Where both together are long, one sentence of the opening must do. */
function openingWithAdvice(opening: string, advice: string): string {
  if (!opening || !advice) return '';
  const isProse = (text: string): boolean => outlineOf(text, 0).blocks.every(({ kind }) => kind === 'paragraph');
  const isShortened =
    isProse(opening) && !isLeadIn(firstSentenceOf(opening)) && !fits(opening + advice, MAX_PROSE_BYTES);
  const lead = isShortened ? firstSentenceOf(opening) : opening;
  const both = lead + (isProse(lead) && isProse(advice) ? ' ' : '\n\n') + advice;
  return fits(both, MAX_BYTES_WITH_LIST) ? both : '';
}

type Texts = Readonly<Record<PromotionText['kind'], string>>;

/**
 * The part that best states a topic's rule. Claude Code asks for the rule first, so that is mostly the opening. Where
 * the opening tells a story or only describes a problem, the rule is in the description or under "How to apply".
 */
function defaultKindOf(texts: Texts): PromotionText['kind'] {
  const { body, opening, description, advice } = texts;
  const statement = isLabel(description) ? '' : description;
  const statesRule = (text: string): boolean => standsAlone(text) && isRule(text);
  // The reason under "Why" is mostly an incident or someone's wish, so a topic that has one isn't taken whole.
  if (fits(body, MAX_PROSE_BYTES) && !WHY_LABEL.test(body) && standsAlone(body)) return 'body';
  if (standsAlone(opening) && isRule(firstSentenceOf(opening))) return 'opening';
  if (statesRule(statement)) return 'description';
  if (statesRule(opening)) return 'opening';
  if (standsAlone(texts['opening-and-advice'])) return 'opening-and-advice';
  if (standsAlone(opening)) return 'opening';
  if (statesRule(advice)) return 'advice';
  if (opening && (isRule(opening) || !standsAlone(statement))) return 'opening';
  return statement || !fits(body, MAX_BYTES_INSTEAD_OF_LABEL) ? 'description' : 'body';
}

/** What would start a heading, a quote, a code fence or a comment. */
const BLOCK_MARKER = /^(?:#+ |>|```|~~~|<!--)/;

function findTexts(topic: Topic): PromotionText[] {
  const body = trimAndNormalizeText(topic.content?.body ?? '');
  const opening = firstPassageOf(body);
  const advice = adviceOf(body);
  const texts: Texts = {
    body,
    opening,
    'opening-and-advice': openingWithAdvice(opening, advice),
    advice,
    description: (topic.description ?? '').replace(BLOCK_MARKER, '\\$&'),
  };
  const kinds = new Set([defaultKindOf(texts), ...(Object.keys(texts) as (keyof Texts)[])]);
  return [...kinds]
    .map((kind) => ({ kind, text: texts[kind] }))
    .filter(({ kind, text }, _, all) => text && (kind === 'body' || text !== body || all[0]?.kind === kind));
}

/** The texts that a topic can be promoted as, the default first. */
export const promotionTextsOf = cached(findTexts, (topic) => [topic.content ?? topic, topic.description]);
