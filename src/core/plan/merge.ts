// Making our change in a file that another writer has changed too. None of their statements is dropped or displaced.
import { isUtf8 } from 'node:buffer';
import { decodeUtf8 } from '../base/files';
import { applySplices, bomOf, isBlank, lineEndOf, linesOf, withoutBom, withoutLineEnd } from '../base/text';
import { readFrontmatter } from '../markdown/frontmatter';
import { listRenumberingSplices } from '../model/numbers';
import { parseStatementTree, type StatementParent, type StatementTree } from '../model/statements';
import { compareText, normalizedTextOf, parentText, statementKeyMaker, statementPool } from './compare-text';
import { diffHunks, linesWithoutEnds, mergeLines, type Hunk, type MergeStrategy } from './merge-lines';
import { findUndoableText, parentTexts, statementsOnlyIn } from './own-text';
import { NO_FILE, sameContent, textContent, type FileChange, type FileContent } from './plan';

/** Every way to merge, in the order in which they are tried: the likeliest to succeed comes first. */
const CHOICES: readonly MergeStrategy[] = [true, false].flatMap((sharesLines) =>
  [false, true].flatMap((hasGap) => [false, true].map((isOursLast) => ({ sharesLines, hasGap, isOursLast }))),
);

const parseText = (text: string): StatementTree => parseStatementTree(text, readFrontmatter(text).bodyLine);

/** A line's end, or the empty text at the end of a last line that has none. */
const LINE_END_IF_ANY = /\r\n?|\n|$/;

/** Merged lines as a text. Each of their lines keeps its own line end. */
function joinLines(lines: readonly string[], ours: string, theirs: string): string {
  const lineEnd = lineEndOf(/[\r\n]/.test(theirs) ? theirs : ours);
  const ends = new Map(
    linesOf(withoutBom(theirs)).map((line) => [withoutLineEnd(line), LINE_END_IF_ANY.exec(line)?.[0]]),
  );
  function endOf(line: string, at: number): string {
    const own = ends.get(line);
    // Only the last line may go without a line end.
    if (own === '' && at !== lines.length - 1) return lineEnd;
    return own ?? lineEnd;
  }
  return bomOf(theirs) + lines.map((line, at) => line + endOf(line, at)).join('');
}

/** The lines of some parents, with the blank lines that set them off. An item can't stay without its text. */
function linesOfParents(lines: readonly string[], parents: readonly StatementParent[]): Set<number> {
  const own = parents.filter(({ kind }) => kind !== 'item');
  const near = own.flatMap(({ start, end }) => [start - 1, end].filter((line) => line >= 0 && isBlank(lines[line])));
  return new Set([
    ...near,
    ...own.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at)),
  ]);
}

/**
 * Adds to our hunks the headings, lead-ins and table heads that their lines stood under, if the other writer has
 * removed those.
 */
function withLostParents(
  hunks: readonly Hunk[],
  ours: StatementTree,
  theirs: StatementTree,
  gone: readonly Hunk[],
): Hunk[] {
  const lines = linesWithoutEnds(ours.source);
  const present = new Set(linesWithoutEnds(theirs.source));
  const brought = new Set<StatementParent>();
  let shift = 0;
  return hunks.map((hunk) => {
    const first = hunk.start + shift + hunk.lines.findIndex((line) => !isBlank(line));
    shift += hunk.lines.length - (hunk.end - hunk.start);
    const isInRemovedText = gone.some(
      ({ start, end, lines: added }) => start < hunk.start && hunk.start <= end && added.every(isBlank),
    );
    if (!isInRemovedText) return hunk;
    const offset = linesOf(ours.source).slice(0, first).join('').length;
    const parents = (ours.statements.find(({ from }) => from >= offset)?.parents ?? []).filter(
      (one) => one.kind !== 'item' && one.end <= first && !present.has(lines[one.start] ?? '') && !brought.has(one),
    );
    for (const parent of parents) brought.add(parent);
    const above = [...linesOfParents(lines, parents)].sort((a, b) => a - b).filter((line) => line < first);
    const own = above.length > 0 ? hunk.lines.slice(hunk.lines.findIndex((line) => !isBlank(line))) : hunk.lines;
    return { ...hunk, lines: [...above.map((line) => lines[line] ?? ''), ...own] };
  });
}

/**
 * How well a merged result keeps the statements that we add: `exactly` if each is where it stood, and `nearly` if none
 * is under anything new. A heading or an item that the other writer has reworded counts as the same one. A new lead-in
 * or table head doesn't, since it may say the opposite.
 */
function howOursIsKept(
  base: StatementTree,
  ours: StatementTree,
  result: StatementTree,
): 'exactly' | 'nearly' | undefined {
  const keyOf = statementKeyMaker(ours);
  const inResult = statementPool(result.statements, statementKeyMaker(result));
  const misplaced = statementsOnlyIn(ours, base).filter((one) => !inResult(keyOf(one)));
  const old = parentTexts(base);
  const present = parentTexts(result);
  const isNear = misplaced.every((one) => {
    const above = one.parents.map((parent) => parentText(ours, parent));
    const gone = one.parents.filter((parent) => !present.has(parentText(ours, parent)));
    function isOwn(parent: StatementParent): boolean {
      const text = parentText(result, parent);
      const mayBeReworded = parent.kind !== 'lead-in' && parent.kind !== 'head' && !old.has(text);
      return above.includes(text) || (mayBeReworded && gone.some(({ kind }) => kind === parent.kind));
    }
    return result.statements.some(
      (other) =>
        other.kind === one.kind &&
        normalizedTextOf(result, other) === normalizedTextOf(ours, one) &&
        other.parents.every(isOwn),
    );
  });
  if (!isNear) return undefined;
  return misplaced.length === 0 ? 'exactly' : 'nearly';
}

function isJson(text: string): boolean {
  try {
    JSON.parse(withoutBom(text));
    return true;
  } catch {
    return false;
  }
}

/**
 * Makes the change from `base` to `ours` in `theirs`. Gives nothing where that can't be done without harm to theirs.
 */
function mergeText(path: string, [base, ours, theirs]: Texts, earlier: readonly string[]): string | undefined {
  const lines = linesWithoutEnds(theirs);
  const ourHunks = diffHunks(linesWithoutEnds(base), linesWithoutEnds(ours));
  const theirHunks = diffHunks(linesWithoutEnds(base), lines);
  if (!ourHunks || !theirHunks) return undefined;
  const input = {
    ours: ourHunks,
    theirs: theirHunks,
    lines,
    needed: new Set<number>(),
    earlier: earlier.map(linesWithoutEnds),
  };
  if (!/\.md$/i.test(path)) {
    const merged = mergeLines(input, { sharesLines: true, hasGap: false, isOursLast: false });
    const text = merged && joinLines(merged, ours, theirs);
    return text !== undefined && path.endsWith('.json') && !isJson(text) ? undefined : text;
  }

  const before = parseText(base);
  const wanted = parseText(ours);
  const now = parseText(theirs);
  const own = findUndoableText(wanted, before, now);
  input.needed = linesOfParents(lines, own.needed);
  input.ours = withLostParents(ourHunks, wanted, now, theirHunks);
  // If the numbered lists of both sides count upwards, those of the result are renumbered to do so too.
  const isCounted = [wanted, now].every((side) => listRenumberingSplices(side).length === 0);
  let nextBest: string | undefined;
  for (const choice of CHOICES) {
    const merged = mergeLines(input, choice);
    if (!merged) continue;
    const joined = parseText(joinLines(merged, ours, theirs));
    const fixes = isCounted ? listRenumberingSplices(joined) : [];
    const result = fixes.length > 0 ? parseText(applySplices(joined.source, fixes)) : joined;
    const { lost, displaced } = compareText(now, result, own);
    const fit = lost.length + displaced.length === 0 ? howOursIsKept(before, wanted, result) : undefined;
    if (fit === 'exactly') return result.source;
    if (fit) nextBest ??= result.source;
  }
  return nextBest;
}

type Texts = readonly [base: string, ours: string, theirs: string];

function textIn(content: FileContent): string | undefined {
  if (content.kind === 'absent') return '';
  return content.kind === 'file' && isUtf8(content.bytes) ? decodeUtf8(content.bytes) : undefined;
}

/**
 * What a file should hold so that both we and another writer keep our changes, or nothing where they overlap.
 * `earlier` are texts that the file has had, which tell the order of lines that both sides bring back.
 */
export function threeWayMerge(
  { path, role }: Pick<FileChange, 'path' | 'role'>,
  base: FileContent,
  ours: FileContent,
  theirs: FileContent,
  earlier: readonly string[] = [],
): FileContent | undefined {
  if (sameContent(theirs, base) || sameContent(theirs, ours)) return ours;
  // A topic is moved whole: half of one would be left without its frontmatter.
  if (role === 'topic' || base.kind !== 'file' || theirs.kind !== 'file') return undefined;
  const [baseText, ourText, theirText] = [base, ours, theirs].map(textIn);
  if (baseText === undefined || ourText === undefined || theirText === undefined) return undefined;
  const text = mergeText(path, [baseText, ourText, theirText], earlier);
  if (text === undefined) return undefined;
  return ours.kind === 'absent' && isBlank(text) ? NO_FILE : textContent(text);
}
