// An open item that later work seems to have closed: a commit, or a topic that calls the same work finished.
import { cached } from '../../base/cache';
import { count } from '../../base/words';
import { markdownToPlainText } from '../../markdown/render';
import { codeClaimsOf } from '../claims/claims';
import type { TopicToCheck } from '../claims/files-to-check';
import { hasFinishedMarker } from '../claims/finished-wording';
import { describeCommit } from '../claims/verdicts';
import { timeWritten } from '../claims/written';
import type { CheckInput } from '../shared/check';
import { citedFile, commitsAfter, countAfter } from './later-commits';
import { openItemsOf, type OpenItem } from './open-wording';
import { lateMarkerOf } from './passing-time';
import { bestMatch, commitsByTerm, indexByRareTerms, termsOf } from './shared-words';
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

/** Two shared words are enough for an item of up to this many. A longer one needs three. */
const SHORT_ITEM = 12;

function commitWithItsWords({ input, item: { terms }, time }: Question): string | undefined {
  const changes = input.codebase?.changes;
  const least = terms.size <= SHORT_ITEM ? 2 : 3;
  const commit = changes && bestMatch(commitsByTerm(changes), terms, least, (one) => one.time > time);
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
  for (const claim of codeClaimsOf(doc).filter((one) => one[unit] === item[unit])) {
    const file = citedFile(input, doc, claim) ?? '';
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

/** After this many commits, an open item is likely to have been done or dropped. */
const MANY_COMMITS = 20;

function manyCommits({ input, time }: Question): string | undefined {
  const later = countAfter(input.codebase?.changes?.commits ?? [], time);
  return later < MANY_COMMITS ? undefined : `the project has had ${count(later, 'commit')} since`;
}

/** The kinds of evidence, the strongest first. */
const EVIDENCE = [
  { describe: commitWithItsWords, weight: 0.55 },
  { describe: topicWithItsWords, weight: 0.5 },
  { describe: commitToItsFile, weight: 0.45 },
  { describe: markerBelow, weight: 0.4 },
  { describe: manyCommits, weight: 0.3 },
];

export const closedItems: Signal = (input, doc) =>
  openItemsOf(doc).flatMap((item) => {
    const question = { input, doc, item, time: timeWritten(input.codebase, doc, item) };
    for (const { describe, weight } of EVIDENCE) {
      const evidence = describe(question);
      if (evidence !== undefined) return [{ place: item, message: `It reads as still open, but ${evidence}.`, weight }];
    }
    return [];
  });
