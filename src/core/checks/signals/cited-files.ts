// What has happened to the files that a topic cites.
import { cached } from '../../base/cache';
import { decodeUtf8, readBytes } from '../../base/files';
import type { Machine } from '../../base/machine';
import { linesOf } from '../../base/text';
import { count, HOUR_MS } from '../../base/words';
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import type { Change, CodebaseFacts, RecentChanges } from '../claims/evidence';
import { textAt, type TopicToCheck } from '../claims/files-to-check';
import { isInLog, isInStory } from '../claims/may-be-right';
import { describeCommit } from '../claims/verdicts';
import { timeWritten } from '../claims/written';
import { MAX_FINDINGS_PER_FILE, type CheckInput } from '../shared/check';
import { citedFile, commitsAfter } from './later-commits';
import { bestMatch, commitsByTerm, termsOf } from './shared-words';
import { sentenceAt, type Sign, type Signal } from './signal';

/** Work is often committed just after the memory of it is saved. */
const SAME_WORK_MS = HOUR_MS;

/** Files that change all the time, without making anything false: prose, manifests and settings. */
const NO_SOURCE = /\.(?:mdx?|txt|jsonl?|lock|ya?ml|toml|mod)$|(?:^|\/)\.[^/]*$/i;

const pathClaimsOf = (doc: TopicToCheck): CodeClaim[] =>
  codeClaimsOf(doc)
    .filter(({ kind }) => kind === 'path')
    .slice(0, MAX_FINDINGS_PER_FILE);

/** A source file that a topic cites, with the commits that changed it after that line was written. */
interface Citation {
  readonly claim: CodeClaim;
  readonly file: string;
  readonly commits: readonly Change[];
}

type Evidence = Omit<Sign, 'identity'>;

/** A later commit to a cited file also has the words of the sentence that cites it. */
function relatedCommit(changes: RecentChanges, doc: TopicToCheck, { claim, file, commits }: Citation): Evidence[] {
  if (commits.length === 0 || isInLog(doc, claim.passage) || isInStory(doc, claim)) return [];
  const terms = termsOf(sentenceAt(doc, claim).replace(textAt(doc, claim), ' '));
  const commit = bestMatch(commitsByTerm(changes), terms, 2, (one) => commits.includes(one));
  if (!commit) return [];
  const message = `${describeCommit(commit)} changed ${file} after this was written, and seems to be about it.`;
  return [{ place: claim, message, weight: 0.35 }];
}

/** Two or more later commits changed the cited files. That is one sign, at the most changed file. */
function severalCommits(citations: readonly Citation[]): Evidence[] {
  const all = new Set(citations.flatMap(({ commits }) => commits));
  const [most] = citations.toSorted((a, b) => b.commits.length - a.commits.length);
  const [last] = most?.commits ?? [];
  if (!most || !last || all.size < 2) return [];
  const own = `${most.file} has changed in ${count(most.commits.length, 'commit')} since this was written, last in ${describeCommit(last)}.`;
  const others =
    all.size > most.commits.length ? ` In all, ${all.size} commits changed the files that the topic cites.` : '';
  return [{ place: most.claim, message: own + others, weight: Math.min(0.6, 0.15 * Math.log2(1 + all.size)) }];
}

/** Later commits changed the source files that a topic cites. */
export const changedFiles: Signal = (input, doc) => {
  const changes = input.codebase?.changes;
  if (!changes) return [];
  const paths = pathClaimsOf(doc);
  const citations = paths.flatMap((claim) => {
    const file = citedFile(input, doc, claim);
    if (file === undefined || NO_SOURCE.test(file)) return [];
    return { claim, file, commits: commitsAfter(input, file, timeWritten(input.codebase, doc, claim) + SAME_WORK_MS) };
  });
  const signs = [...severalCommits(citations), ...citations.flatMap((one) => relatedCommit(changes, doc, one))];
  // More commits lead to other lines, so these signs are cleared together.
  const identity =
    signs.length > 0
      ? paths
          .map((claim) => sentenceAt(doc, claim))
          .sort()
          .join('\n')
      : '';
  return signs.map((sign) => ({ ...sign, identity }));
};

/** What follows a file's name in `a.ts:12`, `a.ts:12-30`, `a.ts#L12` or "`a.ts` line 12". The groups are the lines. */
const CITED_LINES = /^`?(?::~?|#L|,? \(?(?:at )?(?:lines? ~?|L))(\d{1,6})(?:[-–]L?(\d{1,6}))?/;

/** A name counts as still at its line if it is this near. */
const NEAR = 4;

/** A cited line may be this far into the body of the function whose name stands beside it. */
const FUNCTION_LENGTH = 40;

const MAX_CITED_BYTES = 1024 * 1024;

/** The lines of the cited files, which are read once for each reading of the code. */
const citedLinesOf = cached<[CodebaseFacts], Map<string, readonly string[]>>(() => new Map());

function linesOfFile(machine: Machine, codebase: CodebaseFacts, file: string): readonly string[] {
  const known = citedLinesOf(codebase);
  if (!known.has(file)) {
    const { disk, paths } = machine;
    const path = disk.realPath(paths.join(codebase.top, file));
    const read = paths.within(path, codebase.top) ? readBytes(machine, path, MAX_CITED_BYTES) : undefined;
    known.set(file, read?.kind === 'read' ? linesOf(decodeUtf8(read.value)) : []);
  }
  return known.get(file) ?? [];
}

const namesBeside = (doc: TopicToCheck, { sentence }: CodeClaim): string[] =>
  codeClaimsOf(doc).flatMap((one) => (one.sentence === sentence && one.kind === 'symbol' ? one.name : []));

/** The numbers of the lines that have a name, from 1. */
const linesWith = (name: string, lines: readonly string[]): number[] =>
  lines.flatMap((line, at) => (line.includes(name) ? at + 1 : []));

/** Why the lines that follow a path no longer seem to hold what the sentence says, if they don't. */
function describeMove(input: CheckInput, doc: TopicToCheck, claim: CodeClaim): string | undefined {
  const { codebase, snapshot } = input;
  const [, first, last = first] = CITED_LINES.exec(doc.source.slice(claim.to, claim.to + 30)) ?? [];
  const file = first === undefined || isInLog(doc, claim.passage) ? undefined : citedFile(input, doc, claim);
  if (!codebase || file === undefined) return undefined;
  const lines = linesOfFile(snapshot.setup.machine, codebase, file);
  const [start, end] = [Number(first), Number(last)];
  const commits = commitsAfter(input, file, timeWritten(codebase, doc, claim));
  if (lines.length === 0) return undefined;
  if (start > lines.length) return `It cites line ${start} of ${file}, which has only ${count(lines.length, 'line')}.`;

  const lead = commits.length > 0 ? NEAR : FUNCTION_LENGTH;
  const places = namesBeside(doc, claim).flatMap((name) => linesWith(name, lines).map((line) => ({ name, line })));
  if (places.some(({ line }) => line >= start - lead && line <= end + NEAR)) return undefined;
  const [nearest] = places.sort((a, b) => Math.abs(a.line - start) - Math.abs(b.line - start));
  if (nearest) return `It cites line ${start} of ${file}, but the nearest ${nearest.name} is at line ${nearest.line}.`;
  if (commits.length < 2) return undefined;
  return `It cites line ${start} of ${file}, which has changed in ${count(commits.length, 'commit')} since.`;
}

/** A cited line is past the end of its file, or what the sentence names is now elsewhere in that file. */
export const movedLines: Signal = (input, doc) =>
  pathClaimsOf(doc).flatMap((claim) => {
    const message = describeMove(input, doc, claim);
    return message === undefined ? [] : [{ place: claim, message, weight: 0.45 }];
  });
