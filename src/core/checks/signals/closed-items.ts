// An open item that later work seems to have closed: a commit, or a topic that calls the same work finished.
import { cached } from '../../base/cache';
import { markdownToPlainText } from '../../markdown/render';
import { codeClaimsOf } from '../claims/claims';
import type { TopicToCheck } from '../claims/files-to-check';
import { hasFinishedMarker } from '../claims/finished-wording';
import { describeCommit } from '../claims/verdicts';
import { timeWritten } from '../claims/written';
import type { CheckInput } from '../shared/check';
import { commitsAfter, describeWorkSince, fileOf, timeSpokenOf } from './later-commits';
import { openItemsOf, type OpenItem } from './open-wording';
import { lateMarkerOf } from './passing-time';
import { bestMatch, commitsByTerm, enoughFor, indexByRareTerms, termsOf } from './shared-words';
import { prosePlacesOf, sentenceAt, type Signal } from './signal';

/** Only the start of a sentence such as "P18 merged, and P19 is next" says what is finished. */
const FINISHED_PART = 90;

/** The sentences of a topic that call some work finished. */
const finishedWorkOf = cached(
  (doc: TopicToCheck) =>
    prosePlacesOf(doc).flatMap((place) => {
      const text = sentenceAt(doc, place);
      const start = text.slice(0, FINISHED_PART);
      return hasFinishedMarker(text) ? [{ place, text: start, terms: termsOf(start) }] : [];
    }),
  (doc) => [doc.passages],
);

const finishedWorkByTerm = cached(({ docs, codebase }: CheckInput) => {
  const topics = docs.flatMap((doc) => (doc.kind === 'topic' && doc.isAboutProject ? doc : []));
  const all = topics.flatMap((doc) =>
    finishedWorkOf(doc).map(({ place, text, terms }) => ({
      doc,
      text,
      terms,
      time: timeWritten(codebase, doc, place),
    })),
  );
  return indexByRareTerms(all, ({ terms }) => terms);
});

/** An open item with what is needed to look for its end. */
interface Question {
  readonly input: CheckInput;
  readonly doc: TopicToCheck;
  readonly item: OpenItem;
  readonly time: number;
}

function commitWithItsWords({ input, item: { terms }, time }: Question): string | undefined {
  const changes = input.codebase?.changes;
  const commit = changes && bestMatch(commitsByTerm(changes), terms, enoughFor(terms), (one) => one.time > time);
  return commit && `${describeCommit(commit)} seems to be about it`;
}

function topicWithItsWords({ input, doc, item, time }: Question): string | undefined {
  const work = bestMatch(finishedWorkByTerm(input), item.terms, 3, (one) => one.time > time);
  if (!work) return undefined;
  const where = work.doc.path === doc.path ? 'a later line' : `the later topic "${work.doc.topic.title}"`;
  return `${where} says "${markdownToPlainText(work.text, 60)}"`;
}

function commitToItsFile({ input, doc, item, time }: Question): string | undefined {
  const unit = item.passage.block.kind === 'table' ? 'sentence' : 'passage';
  for (const claim of codeClaimsOf(doc).filter((one) => one.kind === 'path' && one[unit] === item[unit])) {
    const file = fileOf(input, doc, claim) ?? '';
    const commit = commitsAfter(input, file, time).at(-1);
    if (commit) return `${describeCommit(commit)} has changed ${file} since`;
  }
  return undefined;
}

function markerBelow({ doc, item }: Question): string | undefined {
  const marker = lateMarkerOf(doc);
  if (!marker || marker.from <= item.from || marker.passage.block.kind === 'section') return undefined;
  return `a line below says "${markdownToPlainText(sentenceAt(doc, marker), 60)}"`;
}

/** An idea may wait for ever. */
function manyCommits({ input, item, time }: Question): string | undefined {
  return item.isWish ? undefined : describeWorkSince(input, time);
}

/** The kinds of evidence, the strongest first. */
const EVIDENCE = [
  { describe: commitWithItsWords, weight: 0.55 },
  { describe: topicWithItsWords, weight: 0.5 },
  { describe: commitToItsFile, weight: 0.45 },
  { describe: markerBelow, weight: 0.4 },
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
