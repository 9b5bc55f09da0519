// An open item that later work seems to have closed: by a commit's words, its files, or the time that has passed.
import { codeClaimsOf } from '../claims/claims';
import type { TopicToCheck } from '../claims/files-to-check';
import { describeCommit } from '../claims/verdicts';
import type { CheckInput } from '../shared/check';
import { commitsAfter, describeWorkSince, fileOf, timeSpokenOf } from './later-commits';
import { openItemsOf, type OpenItem } from './open-wording';
import { bestMatch } from './shared-words';
import type { Signal } from './signal';

/** An open item with what is needed to look for its end. */
interface Question {
  readonly input: CheckInput;
  readonly doc: TopicToCheck;
  readonly item: OpenItem;
  readonly time: number;
}

function commitWithItsWords({ input, item: { terms }, time }: Question): string | undefined {
  const changes = input.codebase?.changes;
  const commit = changes && bestMatch(changes, terms, (one) => one.time > time)?.commit;
  return commit && `${describeCommit(commit)} seems to be about it`;
}

/** A file of instructions changes for many reasons, and closes no item. */
const INSTRUCTIONS = /(?:CLAUDE|AGENTS)\.md$/;

function commitToItsFile({ input, doc, item, time }: Question): string | undefined {
  const unit = item.passage.block.kind === 'table' ? 'sentence' : 'passage';
  for (const claim of codeClaimsOf(doc).filter((one) => one.kind === 'path' && one[unit] === item[unit])) {
    const file = fileOf(input, doc, claim) ?? '';
    const commit = commitsAfter(input, file, time).at(-1);
    if (commit && !INSTRUCTIONS.test(file)) return `${describeCommit(commit)} has changed ${file} since`;
  }
  return undefined;
}

/** An idea may wait for ever. */
function manyCommits({ input, item, time }: Question): string | undefined {
  return item.isWish ? undefined : describeWorkSince(input, time);
}

/** The kinds of evidence, the strongest first. */
const EVIDENCE = [
  { describe: commitWithItsWords, weight: 0.55 },
  { describe: commitToItsFile, weight: 0.45 },
  { describe: manyCommits, weight: 0.4 },
];

export const closedItems: Signal = (input, doc) =>
  openItemsOf(doc).flatMap((item) => {
    const question = { input, doc, item, time: timeSpokenOf(input, doc, item) };
    for (const { describe, weight } of EVIDENCE) {
      const evidence = describe(question);
      if (evidence !== undefined) return [{ place: item, message: `It reads as still open, but ${evidence}.`, weight }];
    }
    return [];
  });
