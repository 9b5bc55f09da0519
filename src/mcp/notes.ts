// What the tools say beside a text: the doubt about it, the proposals for it, and what they had to leave out.
import { gapSentences } from '../core/base/gaps';
import { linesOf } from '../core/base/text';
import { truncateToLine } from '../core/base/words';
import type { DoubtfulTopic } from '../core/checks/doubt/doubtful-topics';
import { storeGaps } from '../core/model/gaps';
import { pagesInStore } from '../core/model/pages';
import type { Proposal } from '../core/model/proposals';
import { storesThatAreOpen } from '../core/model/snapshot';
import { maskWithKnownSecrets, type KnownSecrets } from '../core/secrets/secrets';
import { shownTextOf, type MemoryFile } from './memory-files';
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

/** The last word of a quote that was cut short, if it is long enough to give something away. */
const CUT_WORD = /(?<![^\s"`(])[^\s"`(…]{4,600}…/g;

/** A check cuts its quotes short without knowing the secrets of other files, so one may end in the start of a secret. */
const withoutCutSecrets = (message: string, known: KnownSecrets): string =>
  message.replace(CUT_WORD, (word) =>
    [...known.keys()].some((value) => word.includes(value.slice(0, 4))) ? '…' : word,
  );

/** A topic's reasons for doubt, with what git proves first. */
export function describeReasons(
  { reasons }: DoubtfulTopic,
  file: MemoryFile,
  known: KnownSecrets,
  most: number,
): string[] {
  const lines = linesOf(shownTextOf(file, known));
  const provenFirst = reasons.toSorted((a, b) => Number(b.isFinding) - Number(a.isFinding));
  return listOf(provenFirst, most, ({ line, message }) => {
    return `Line ${line + 1}, "${truncateToLine(lines[line] ?? '', 100)}": ${withoutCutSecrets(message, known)}`;
  });
}

export function describeProposal({ action, title, quote, by }: Proposal, known: KnownSecrets): string {
  const subject = title || quote;
  return subject === '' ? `${action}, by ${by}` : `${action} "${excerptOf(subject, known, 100)}", by ${by}`;
}

const MOST_GAPS = 3;

/** The stores and files that an error, a limit, a link or the lack of the user's consent keeps from the agent. */
export function describeUnserved({ snapshot, files }: ToolCall): string[] {
  const served = new Set(files.map(({ path }) => path));
  const withheld = storesThatAreOpen(snapshot)
    .filter((store) => pagesInStore(store).some(({ path }) => !served.has(path)))
    .map(({ dir }) => ({ path: dir, problem: "leads to files that aren't this project's memory" }));
  const sentences = gapSentences('read', [...storeGaps(snapshot), ...withheld], snapshot.setup.label);
  return sentences.length > MOST_GAPS ? [...sentences.slice(0, MOST_GAPS), 'The same goes for more files.'] : sentences;
}
