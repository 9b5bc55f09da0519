// Cuts the passages that an agent is shown out of messages. A message is always masked whole before it is cut.
import { withSecretsBlanked, withSingleSpaces } from '../../checks/proposals/quotes';
import { findOccurrences, type KnownSecrets } from '../../secrets/secrets';

/** In characters. */
export const PASSAGE_LENGTH = 600;
const CONTEXT_LENGTH = 200;

/**
 * A text of the same length with U+0000 in place of its secrets, which no query and no quote can match. Conversations can
 * give away more values than are followed in one text, so only those that it has are passed on.
 */
export const blankSecrets = (text: string, known: KnownSecrets): string =>
  withSecretsBlanked(text, new Map([...known].filter(([value]) => findOccurrences(text, value).length > 0)));

/** What a cut has left of a word or of a surrogate pair, at the start and at the end of a text. */
const CUT_START = /^\S{0,30}\s|^\p{Cs}/u;
const CUT_END = /\s\S{0,30}$|\p{Cs}$/u;

function excerpt(blanked: string, from: number, length: number): string {
  const [isStartCut, isEndCut] = [from > 0, from + length < blanked.length];
  // The character before the cut shows whether the first word is whole.
  let text = blanked.slice(Math.max(0, from - 1), from + length);
  if (isStartCut) text = `… ${text.replace(CUT_START, '')}`;
  if (isEndCut) text = `${text.replace(CUT_END, '')} …`;
  return withSingleSpaces(text).replace(/\0+/g, '••••••••');
}

/** A text from an offset on, on one line. Near the text's end, it starts earlier. */
export const passageAt = (blanked: string, from: number): string =>
  excerpt(blanked, Math.max(0, Math.min(from, blanked.length - PASSAGE_LENGTH)), PASSAGE_LENGTH);

/** The end of a text, on one line. */
export function endOf(blanked: string): string {
  const text = withSingleSpaces(blanked);
  return excerpt(text, Math.max(0, text.length - CONTEXT_LENGTH), CONTEXT_LENGTH);
}

/** Passages start only at the multiples of half their length, so that neighbouring sentences share one. */
export const PASSAGE_STEP = PASSAGE_LENGTH / 2;

/** The start of the passage that shows what stands at an offset of a text. */
export const passageStartFor = ({ length }: string, offset: number): number =>
  Math.max(0, Math.min(offset - (offset % PASSAGE_STEP), length - PASSAGE_LENGTH));
