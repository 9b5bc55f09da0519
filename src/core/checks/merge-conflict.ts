import { lineEndOf } from '../base/text';
import { count } from '../base/words';
import { bodyLinesOf, linesMissingFrom, linesOfBoth } from '../edits/conflicts';
import { excerptOf } from '../edits/excerpt';
import { codeAndCommentRanges } from '../markdown/blocks';
import { findConflicts, type Conflict, type ConflictSide } from '../markdown/conflict-markers';
import { markdownToPlainText } from '../markdown/render';
import type { ConfirmationQuestion } from '../plan/questions';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { conflictCopiesIn, type ConflictCopy } from './shared/conflict-copies';
import { shortPathOrName } from './shared/file-name';
import { firstProblemsOf, forEachFile } from './shared/for-each-file';
import { repairFix } from './shared/repair-fix';
import { locationOf, openFileFix, type CheckReport, type Fix } from './shared/report';

/** The ways to resolve a conflict. The first loses nothing, except in frontmatter, where a key can't stand twice. */
function resolutionsOf(doc: FileToCheck, conflict: Conflict, file: string): Fix[] {
  const end = lineEndOf(doc.source);
  const keep = (title: string, lines: readonly string[], question?: ConfirmationQuestion): Fix =>
    repairFix(title, {
      kind: 'resolve-conflict',
      conflict: excerptOfLines(doc, conflict),
      text: lines.map((line) => line + end).join(''),
      question,
    });
  function keepOnly(side: ConflictSide, other: ConflictSide, place: string): Fix {
    const [lost, ...more] = linesMissingFrom(side.lines, other.lines);
    const question: ConfirmationQuestion | undefined =
      lost === undefined
        ? undefined
        : { kind: 'text-lost', file, text: markdownToPlainText(lost, 50), more: more.length };
    return keep(`Keep only ${side.label || `the ${place} side`}`, side.lines, question);
  }

  if (!conflict.sides) return [keep('Remove the marker', [])];
  const [ours, theirs] = conflict.sides;
  const oneSide = [keepOnly(ours, theirs, 'first'), keepOnly(theirs, ours, 'second')];
  if (conflict.line < doc.outline.bodyLine) return oneSide;
  return [keep('Keep both sides', linesOfBoth(ours.lines, theirs.lines)), ...oneSide];
}

/** A conflict's excerpt is found again by its own lines, so that it doesn't depend on the line after it. */
function excerptOfLines(doc: FileToCheck, { from, to }: Conflict): ReturnType<typeof excerptOf> {
  const text = textAt(doc, { from, to });
  return { ...excerptOf(doc.path, doc.source, { from, to: from + text.trimEnd().length }), to: text.length };
}

function reportConflict({ snapshot }: CheckInput, doc: FileToCheck, conflict: Conflict, isHint: boolean): CheckReport {
  const name = snapshot.setup.label(doc.path);
  const short = shortPathOrName(snapshot.setup, doc.path);
  const isResolvedByFirstFix = doc.editable && conflict.line >= doc.outline.bodyLine;
  const cause = {
    key: doc.path,
    subject: `${short} has merge conflicts`,
    noun: 'conflict',
    fixTitle: 'Keep both sides',
  };
  return {
    ...locationOf(doc, { from: conflict.from, to: conflict.from + textAt(doc, conflict).trimEnd().length }),
    subject: `${short} has a merge conflict`,
    message: conflict.sides
      ? 'A merge conflict was never resolved, so Claude reads both sides and their markers.'
      : 'A marker is left over from a merge conflict.',
    isHint,
    cause: isResolvedByFirstFix && !isHint ? cause : undefined,
    fixes: [...(doc.editable ? resolutionsOf(doc, conflict, name) : []), openFileFix('Resolve it by hand')],
  };
}

/** A text with one of these words may well show what a conflict looks like. */
const SPEAKS_OF_CONFLICTS = /[ck]onfli|merg|marker|rebas|example|冲突|競合|コンフリクト|충돌|конфликт/i;

const findMarkers = forEachFile((input, doc) => {
  const conflicts = firstProblemsOf(input, doc, findConflicts(doc.source));
  if (conflicts.length === 0) return [];
  const code = codeAndCommentRanges(doc.source, doc.outline.bodyLine);
  const mayHaveExamples = SPEAKS_OF_CONFLICTS.test(doc.source);
  return conflicts.flatMap((conflict) => {
    const isInCode = code.some(({ start, end }) => start <= conflict.line && conflict.line < end);
    return isInCode && mayHaveExamples ? [] : reportConflict(input, doc, conflict, isInCode);
  });
});

function reportCopy({ snapshot }: CheckInput, { path, source, original, maker }: ConflictCopy): CheckReport {
  const { paths } = snapshot.setup.machine;
  const name = paths.basename(original.path);
  const own = linesMissingFrom(bodyLinesOf(original.source), bodyLinesOf(source));
  const removal = { kind: 'remove-copy', path: original.path, copy: path } as const;
  const merge = repairFix(`Merge it into ${name}`, { ...removal, merges: true });
  const remove = repairFix('Delete the copy', { ...removal, merges: false });
  const compare: Fix = { title: 'Show both', action: { kind: 'compare', other: { path: original.path, line: 0 } } };
  // A copy with markers is the file as it was before somebody resolved its conflicts.
  const hasNews = own.length > 0 && findConflicts(source).length === 0;
  const edits = hasNews ? [merge, remove] : [remove];
  const lines = hasNews ? `, with ${count(own.length, 'line')} that ${name} doesn't have` : '';
  return {
    path,
    source,
    subject: paths.basename(path),
    message: `${maker} left this copy of ${name}${lines}.`,
    isHint: !hasNews,
    identity: own.join('\n'),
    fixes: original.editable ? [...edits, compare] : [compare],
  };
}

const findCopies = (input: CheckInput): CheckReport[] =>
  [...conflictCopiesIn(input).values()].map((copy) => reportCopy(input, copy));

export const mergeConflict = defineCheck({
  name: 'merge-conflict',
  help: "Conflict markers, or a sync tool's conflict copy",
  severity: 'warning',
  group: 'fix',
  word: 'merge conflict',
  run: (input) => [...findMarkers(input), ...findCopies(input)],
});
