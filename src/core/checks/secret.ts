import type { Span } from '../base/text';
import { count } from '../base/words';
import { excerptOf } from '../edits/excerpt';
import { instructionFilesOf } from '../loading/context';
import { hasEntries, sourcePath } from '../loading/shown-files';
import { findOccurrences, isPlainWord, recognisedSecrets, REDACTED } from '../secrets/secrets';
import type { Secret } from '../secrets/values';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck, MAX_FINDINGS_PER_FILE, type CheckFunction, type CheckInput } from './shared/check';
import { forEachFile, noteGap, tooManyFindings } from './shared/for-each-file';
import { locationOf, openFileFix, type CheckReport, type Fix } from './shared/report';
import { withDefinitions } from './shared/with-definitions';

type File = Pick<FileToCheck, 'path' | 'source' | 'editable'>;

/** Every file is searched for each of these, so only the first are followed beyond their own file. */
const MOST_FOLLOWED = 50;

const SUMMARY =
  'Redacted it. You can undo this for 10 minutes, and then Memory Lens deletes its own copies. Replace the credential too: transcripts and git may still hold it.';

/**
 * Each credential once, with all its places. If there are too many to redact at once, the place that gives it away is
 * left for later, so that the finding stays until the last one is gone.
 */
function credentialsIn(input: CheckInput, { path, source }: File): { secret: Secret; places: Span[] }[] {
  const byValue = new Map<string, { secret: Secret; places: Span[] }>();
  let total = 0;
  for (const secret of recognisedSecrets(source)) {
    const value = source.slice(secret.from, secret.to);
    if (byValue.has(value)) continue;
    const repeats = findOccurrences(source, value).filter(({ from }) => from !== secret.from);
    const places =
      repeats.length < MAX_FINDINGS_PER_FILE ? [secret, ...repeats] : repeats.slice(0, MAX_FINDINGS_PER_FILE);
    byValue.set(value, { secret, places });
    total += repeats.length + 1;
    if (total < MAX_FINDINGS_PER_FILE) continue;
    noteGap(input, tooManyFindings(path));
    break;
  }
  return [...byValue.values()];
}

const redactionsIn = ({ path, source }: File, places: readonly Span[]) =>
  places.map((place) => ({ ...excerptOf(path, source, place), text: REDACTED }));

/** "a private key" becomes "Private key". npm keeps its small letter. */
const titleOf = ({ kind }: Secret): string =>
  kind.replace(/^an? (.)/, (_, first: string) => (kind.includes('npm') ? first : first.toUpperCase()));

function describeExposure(importer: string | undefined): string {
  if (importer) return `and ${importer} sends it to the model by importing it`;
  return 'which is sent to the model whenever this text is';
}

function reportsIn(input: CheckInput, file: File, importer?: string): CheckReport[] {
  return credentialsIn(input, file).map(({ secret, places }) => {
    const redact: Fix = {
      title: 'Redact it',
      action: { kind: 'replace', summary: SUMMARY, replacements: redactionsIn(file, places) },
    };
    return {
      ...locationOf(file, secret),
      subject: titleOf(secret),
      about: [file.source.slice(secret.from, secret.to)],
      message: `It holds what looks like ${secret.kind}, ${describeExposure(importer)}.`,
      fixes: file.editable ? [redact, openFileFix()] : [openFileFix('Open the file')],
    };
  });
}

/** Makes Redact take the value out of other files too. Once this file is clean, nothing may show it to be a secret. */
function withRepeats(report: CheckReport, docs: readonly FileToCheck[]): CheckReport {
  const [redact, ...fixes] = report.fixes;
  const value = report.source.slice(report.span?.from, report.span?.to);
  if (redact?.action.kind !== 'replace' || isPlainWord(value)) return report;
  const others = docs
    .filter(({ path, editable }) => editable && path !== report.path)
    .map((doc) => redactionsIn(doc, findOccurrences(doc.source, value).slice(0, MAX_FINDINGS_PER_FILE)))
    .filter((redactions) => redactions.length > 0);
  if (others.length === 0) return report;
  const title = `Redact it here and in ${count(others.length, 'other file')}`;
  const replacements = [...redact.action.replacements, ...others.flat()];
  return { ...report, fixes: [{ title, action: { ...redact.action, replacements } }, ...fixes] };
}

const inDocs = forEachFile(reportsIn);

const findSecrets: CheckFunction = (input) => {
  const { setup } = input.snapshot;
  // An imported .env is the program's own file: the cure is to stop importing it.
  const imported = instructionFilesOf(input.snapshot).flatMap((file) => {
    const importer = file.importers.at(-1);
    if (hasEntries(file) || importer === undefined) return [];
    return reportsIn(
      input,
      { path: sourcePath(setup, file), source: file.source, editable: false },
      setup.label(importer),
    );
  });
  const own = inDocs(input).map((report, index) => (index < MOST_FOLLOWED ? withRepeats(report, input.docs) : report));
  for (const { path } of own.slice(MOST_FOLLOWED)) {
    noteGap(input, {
      path,
      problem: `has secrets past the first ${MOST_FOLLOWED}, which weren't looked for in other files`,
    });
  }
  return [...own, ...imported];
};

export const secret = defineCheck({
  name: 'secret',
  help: 'A credential, password, key or token',
  severity: 'error',
  group: 'fix',
  word: 'secret',
  run: withDefinitions(findSecrets),
});
