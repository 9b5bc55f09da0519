// What the tools say beside a text: the doubt about it, the proposals for it, and what they had to leave out.
import { gapSentences } from '../core/base/gaps';
import { linesOf } from '../core/base/text';
import { count, truncateToLine } from '../core/base/words';
import type { DoubtfulTopic } from '../core/checks/doubt/doubtful-topics';
import { storeGaps } from '../core/model/gaps';
import type { Proposal } from '../core/model/proposals';
import { maskWithKnownSecrets, type KnownSecrets } from '../core/secrets/secrets';
import type { ToolCall } from './tool';

/** The start of a text, on one line. */
export const excerptOf = (text: string, known: KnownSecrets, limit = 160): string =>
  truncateToLine(maskWithKnownSecrets(known, text), limit);

/** The first of some items as a list, with a last line that counts the rest. */
export function listOf<T>(items: readonly T[], most: number, describe: (item: T) => string): string[] {
  const lines = items.slice(0, most).map((item) => `- ${describe(item)}`);
  return items.length > most ? [...lines, `- and ${items.length - most} more`] : lines;
}

/** A list under its heading, or nothing if it is empty. */
export const underHeading = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [heading, ...lines] : [];

/** A topic's reasons for doubt. `shownText` is the topic with its secrets masked. */
export function describeReasons({ reasons }: DoubtfulTopic, shownText: string, most: number): string[] {
  const lines = linesOf(shownText);
  const provenFirst = reasons.toSorted((a, b) => Number(b.isFinding) - Number(a.isFinding));
  return listOf(
    provenFirst,
    most,
    ({ line, message }) => `Line ${line + 1}, "${truncateToLine(lines[line] ?? '', 100)}": ${message}`,
  );
}

export function describeProposal({ action, title, quote, by }: Proposal, known: KnownSecrets): string {
  const subject = title || quote;
  return subject === '' ? `${action}, by ${by}` : `${action} "${excerptOf(subject, known, 100)}", by ${by}`;
}

/** The stores and files that an error, a limit or the lack of the user's consent kept from being read. */
export function describeUnserved({ snapshot }: ToolCall): string[] {
  const sentences = gapSentences('read', storeGaps(snapshot), snapshot.setup.label);
  const rest = sentences.length > 3 ? [`The same goes for ${count(sentences.length - 3, 'more place')}.`] : [];
  return [...sentences.slice(0, 3), ...rest];
}
