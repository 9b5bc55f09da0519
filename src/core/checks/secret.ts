import type { Span } from '../base/text';
import { count } from '../base/words';
import { excerptOf } from '../edits/excerpt';
import { instructionFilesOf } from '../loading/context';
import { hasEntries, sourcePath } from '../loading/shown-files';
import { isPlainWord, placesOf, recognisedSecrets, REDACTED } from '../secrets/secrets';
import type { Secret } from '../secrets/values';
import type { Doc } from './claims/documents';
import { eachDoc } from './shared/each-doc';
import { defineCheck, MOST_IN_A_FILE, type CheckFunction } from './shared/check';
import { at, editFix, type Fix, type Report } from './shared/report';

type File = Pick<Doc, 'path' | 'source' | 'editable'>;

/** Every file is searched for each of these, so only the first are followed beyond their own file. */
const MOST_FOLLOWED = 50;

const SUMMARY =
  'Redacted it. You can undo this for 10 minutes, and then Memory Lens deletes its own copies. Replace the credential too: transcripts and git may still hold it.';

/** Each credential once, with all its places. Of very many, the one that gives it away stays, and so does the finding. */
function credentialsIn({ source }: File): { secret: Secret; places: Span[] }[] {
  const byValue = new Map<string, { secret: Secret; places: Span[] }>();
  let total = 0;
  for (const secret of recognisedSecrets(source)) {
    const value = source.slice(secret.from, secret.to);
    if (byValue.has(value)) continue;
    const repeats = placesOf(source, value).filter(({ from }) => from !== secret.from);
    const places = repeats.length < MOST_IN_A_FILE ? [secret, ...repeats] : repeats.slice(0, MOST_IN_A_FILE);
    byValue.set(value, { secret, places });
    total += repeats.length + 1;
    if (total >= MOST_IN_A_FILE) break;
  }
  return [...byValue.values()];
}

const redactionsIn = ({ path, source }: File, places: readonly Span[]) =>
  places.map((place) => ({ ...excerptOf(path, source, place), text: REDACTED }));

function reportsIn(file: File, importer?: string): Report[] {
  const sent = importer
    ? `and ${importer} sends it to the model by importing it`
    : 'which is sent to the model whenever this text is';
  return credentialsIn(file).map(({ secret, places }) => {
    const redact: Fix = {
      title: 'Redact it',
      action: { kind: 'replace', summary: SUMMARY, replacements: redactionsIn(file, places) },
    };
    return {
      ...at(file, secret),
      subject: secret.kind.replace(/^an? (.)/, (_, first: string) =>
        secret.kind.includes('npm') ? first : first.toUpperCase(),
      ),
      message: `It holds what looks like ${secret.kind}, ${sent}.`,
      fixes: file.editable ? [redact, editFix()] : [editFix('Open the file')],
    };
  });
}

/** Has Redact take the value out of other files too, where nothing may give it away once this one is clean. */
function withRepeats(report: Report, docs: readonly Doc[]): Report {
  const [redact, ...fixes] = report.fixes;
  const value = report.source.slice(report.span?.from, report.span?.to);
  if (redact?.action.kind !== 'replace' || isPlainWord(value)) return report;
  const others = docs
    .filter(({ path, editable }) => editable && path !== report.path)
    .map((doc) => redactionsIn(doc, placesOf(doc.source, value).slice(0, MOST_IN_A_FILE)))
    .filter((redactions) => redactions.length > 0);
  if (others.length === 0) return report;
  const title = `Redact it here and in ${count(others.length, 'other file')}`;
  const replacements = [...redact.action.replacements, ...others.flat()];
  return { ...report, fixes: [{ title, action: { ...redact.action, replacements } }, ...fixes] };
}

const inDocs = eachDoc((_, doc) => reportsIn(doc));

const findSecrets: CheckFunction = (input) => {
  const { setup } = input.snapshot;
  // An imported .env is the program's own file: the cure is to stop importing it.
  const imported = instructionFilesOf(input.snapshot).flatMap((file) => {
    const importer = file.importers.at(-1);
    return hasEntries(file) || importer === undefined
      ? []
      : reportsIn({ path: sourcePath(setup, file), source: file.source, editable: false }, setup.label(importer));
  });
  const own = inDocs(input).map((report, at) => (at < MOST_FOLLOWED ? withRepeats(report, input.docs) : report));
  return [...own, ...imported];
};

export const secret = defineCheck({
  name: 'secret',
  help: 'A credential, password, key or token',
  severity: 'error',
  group: 'secrets',
  word: 'secret',
  run: findSecrets,
});
