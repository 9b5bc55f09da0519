import { findInvisibleRuns, textSpelledBy } from '../base/invisible';
import { sliceWithSplices, type Span } from '../base/text';
import { count, formatList } from '../base/words';
import { wholeLinesAround } from '../edits/excerpt';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { isGarbled } from './not-utf8';
import { defineCheck, type CheckInput } from './shared/check';
import { shortPathOrName } from './shared/file-name';
import { firstProblemsOf, forEachFile } from './shared/for-each-file';
import { locationOf, openFileFix, replaceFix, type CheckReport } from './shared/report';

/** The two characters that show the text after them in the opposite order. */
const OVERRIDE = /[\u202D\u202E]/;

/** Fewer than this on a line are more likely left over from pasting than meant to hide something. */
const SUSPICIOUS_AMOUNT = 3;

const codeOf = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

/** The runs of one line, and the span from the first of them to the last. */
interface Line {
  readonly from: number;
  to: number;
  readonly runs: Span[];
}

function linesWithInvisibleRuns(source: string): Line[] {
  const lines: Line[] = [];
  let lineEnd = -1;
  for (const run of findInvisibleRuns(source)) {
    const last = lines.at(-1);
    if (last && run.from < lineEnd) {
      last.runs.push(run);
      last.to = run.to;
    } else {
      lines.push({ ...run, runs: [run] });
      lineEnd = wholeLinesAround(source, run).to;
    }
  }
  return lines;
}

function describe(characters: readonly string[], spelled: string, hasOverride: boolean): string {
  if (spelled) return `Claude reads "${spelled}" here, in characters that you can't see.`;
  const codes = formatList([...new Set(characters)].map(codeOf));
  const effect = hasOverride ? ', so the line may look different to you than to Claude' : '';
  return `Claude reads ${count(characters.length, 'character')} here that you can't see (${codes})${effect}.`;
}

function reportOf({ snapshot }: CheckInput, doc: FileToCheck, { runs, ...span }: Line): CheckReport {
  const name = snapshot.setup.label(doc.path);
  const hidden = runs.map((run) => textAt(doc, run)).join('');
  const characters = Array.from(hidden);
  const spelled = textSpelledBy(characters).trim();
  const hasOverride = OVERRIDE.test(hidden);

  const cuts = runs.map((run) => ({ ...run, text: '' }));
  const splice = { ...span, text: sliceWithSplices(doc.source, span, cuts) };
  const summary = `Removed invisible characters from ${name}.`;
  const remove = replaceFix('Remove the invisible characters', doc, [splice], { summary });
  return {
    ...locationOf(doc, span),
    subject: spelled ? `Hidden text "${spelled}"` : count(characters.length, 'invisible character'),
    message: describe(characters, spelled, hasOverride),
    isHint: !spelled && !hasOverride && characters.length < SUSPICIOUS_AMOUNT,
    cause: {
      key: doc.path,
      subject: `Invisible characters in ${shortPathOrName(snapshot.setup, doc.path)}`,
      noun: 'line',
      fixTitle: doc.editable ? 'Remove them all' : undefined,
    },
    fixes: doc.editable ? [remove, openFileFix()] : [openFileFix()],
  };
}

const findInvisibleText = forEachFile((input, doc) => {
  const lines = isGarbled(doc) ? [] : linesWithInvisibleRuns(doc.source);
  return firstProblemsOf(input, doc, lines).map((line) => reportOf(input, doc, line));
});

export const invisibleText = defineCheck({
  name: 'invisible-text',
  help: "Characters that Claude reads and you can't see",
  severity: 'warning',
  group: 'fix',
  word: 'invisible text',
  run: findInvisibleText,
});
