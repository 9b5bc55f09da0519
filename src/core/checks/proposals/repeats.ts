// Whether a proposal says what an earlier one did, or what memory says already. An agent seldom uses the same words twice.
import { slugOf } from '../../edits/new-topic';
import { sharedWordCount, textsAgree, tokenizeText, wordFingerprintOf, type TokenizedText } from '../../model/alike';
import type { Proposal } from '../../model/proposals';
import { textAt, type FileToCheck } from '../claims/files-to-check';

const isAlike = (a: Pick<TokenizedText, 'words'>, b: Pick<TokenizedText, 'words'>, likeness: number): boolean =>
  a.words.size + b.words.size === 0 ||
  sharedWordCount(wordFingerprintOf(a), wordFingerprintOf(b), likeness) !== undefined;

const saysTheSame = (a: TokenizedText, b: TokenizedText): boolean =>
  a.text === b.text || (a.words.size > 0 && isAlike(a, b, 0.7) && textsAgree(a, b));

const haveSameNumbers = (a: TokenizedText, b: TokenizedText): boolean =>
  [...new Set(a.numbers)].sort().join() === [...new Set(b.numbers)].sort().join();

/** Two corrections of one statement share most of their words, so only the words that each brings are compared. */
function isSameCorrection(one: Proposal, other: Proposal): boolean {
  const old = tokenizeText(`${one.quote} ${other.quote}`);
  const newPartOf = ({ text }: Proposal): TokenizedText => {
    const all = tokenizeText(text);
    const words = [...all.words, ...all.tools].filter((word) => !old.words.has(word) && !old.tools.includes(word));
    return { ...all, words: new Set(words), numbers: all.numbers.filter((number) => !old.numbers.includes(number)) };
  };
  const [a, b] = [newPartOf(one), newPartOf(other)];
  const isQuotedAlike = [one, other].some(({ quote }) => one.quote.includes(quote) && other.quote.includes(quote));
  return isQuotedAlike && haveSameNumbers(a, b) && a.negations === b.negations && isAlike(a, b, 0.5);
}

const citationsOf = ({ evidence }: Proposal) => evidence.filter((one) => one.kind === 'session');

/** Whether most of the words of the shorter quote are in the other. */
function quotesOverlap(one = '', other = ''): boolean {
  const [a, b] = [tokenizeText(one).words, tokenizeText(other).words];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared > 0.6 * Math.min(a.size, b.size);
}

/**
 * Two lessons are the same, however they are worded, if they rest on the same words of the user's. Two from one
 * conversation need far fewer words in common than others.
 */
function isSameAddition(one: Proposal, other: Proposal): boolean {
  const [a, b] = [tokenizeText(one.text), tokenizeText(other.text)];
  if (saysTheSame(a, b)) return true;
  if (slugOf(one.title) === slugOf(other.title) && haveSameNumbers(a, b) && isAlike(a, b, 0.35)) return true;
  return citationsOf(one).some(({ session, quote }) =>
    citationsOf(other).some(
      (earlier) => earlier.session === session && (isAlike(a, b, 0.35) || quotesOverlap(quote, earlier.quote)),
    ),
  );
}

export function isRepeatOf(proposal: Proposal, earlier: Proposal): boolean {
  const { action, version, clears } = proposal;
  if (action !== earlier.action) return false;
  if (action === 'add') return isSameAddition(proposal, earlier);
  if (action === 'reword' && proposal.id === earlier.id) return true;
  if (version !== earlier.version) return false;
  if (action === 'reword') return isSameCorrection(proposal, earlier);
  return clears.every((id) => earlier.clears.includes(id));
}

/** The file that says this text already, in one passage or as a whole topic. */
export function findFileThatSays(docs: readonly FileToCheck[], text: string): FileToCheck | undefined {
  const wanted = tokenizeText(text);
  return docs.find((doc) => {
    const body = doc.kind === 'topic' ? [doc.topic.content?.body ?? ''] : [];
    const texts = [...body, ...doc.passages.map((passage) => textAt(doc, passage))];
    return texts.some((one) => one.length < 3 * text.length && saysTheSame(wanted, tokenizeText(one)));
  });
}
