// Takes the past out of a sentence, and leaves its orders and its conditions.
import { applySplices } from '../../base/text';
import { enclosedSpans } from '../../markdown/sentences';
import { spanFinder } from '../../markdown/spans';
import { hasLimit, isAccountOfPast, isInPastTense, isRule } from './wording';

/** Code, which is passed over, or a remark in brackets that isn't a link's address. */
const CODE_OR_REMARK = /`[^`]{0,300}`|\s\([^()]{1,300}\)|（[^（）]{1,300}）/g;

/** A dash, a semicolon or a colon between two clauses. */
const CLAUSE_BREAK = /\s[—–-]\s{1,9}|[;:]\s{1,9}/g;

/** Whether a text gives an order or sets a limit. */
export const binds = (text: string): boolean => isRule(text) || hasLimit(text);

/** A sentence without the remarks and clauses that only tell of the past. It is empty if all of it does. */
export function withoutHistory(sentence: string): string {
  if (!isAccountOfPast(sentence)) return sentence;
  const remarks = [...sentence.matchAll(CODE_OR_REMARK)]
    .filter(({ 0: remark }) => isAccountOfPast(remark) && !binds(remark))
    .map(({ index, 0: remark }) => ({ from: index, to: index + remark.length, text: '' }));
  const text = applySplices(sentence, remarks);
  const enclosing = spanFinder(enclosedSpans(text));
  const breaks = [...text.matchAll(CLAUSE_BREAK)].filter(({ index }) => !enclosing(index));
  const starts = [0, ...breaks.map(({ index, 0: mark }) => index + mark.length)];
  const clauses = starts.map((start, at) => text.slice(start, breaks[at]?.index));

  const firstPast = clauses.findIndex((clause) => isAccountOfPast(clause) && !isRule(clause));
  if (firstPast < 0) return text;
  if (firstPast > 0) {
    return clauses.slice(firstPast).some(binds) ? text : `${text.slice(0, breaks[firstPast - 1]?.index)}.`;
  }
  // After "Agreed on 2026-03-02:" comes the rule, even where its words don't show that.
  const [lead = '', ...rest] = clauses;
  const isAnnounced = breaks[0]?.[0].startsWith(':') && !isInPastTense(lead) && !rest.some(isAccountOfPast);
  const ruleAt = isAnnounced ? 1 : clauses.findIndex(isRule);
  if (ruleAt < 0) return hasLimit(text) && !isInPastTense(text) ? text : '';
  return clauses.slice(0, ruleAt).some(hasLimit) ? text : capitalized(text.slice(starts[ruleAt]));
}

/** With a capital for a first word that is plain English, and so no name from the code. */
export const capitalized = (text: string): string => text.replace(/^[a-z](?=[a-z'’]*,? )/, (one) => one.toUpperCase());
