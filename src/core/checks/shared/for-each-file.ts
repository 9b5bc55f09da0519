import { cached, sameItems } from '../../base/cache';
import { HOUR_MS } from '../../base/words';
import type { FileToCheck } from '../claims/files-to-check';
import type { CheckFunction, CheckInput } from './check';
import type { CheckReport } from './report';

/** What the wording and the fixes of a file's reports depend on. For an index, that is all of its store's topics. */
function surroundingsOf({ snapshot }: CheckInput, doc: FileToCheck): unknown {
  if (doc.kind === 'topic') return doc.topic;
  if (doc.kind === 'index') return doc.store;
  return [doc.editable, snapshot.startup.includes(doc.file)].join();
}

/** What a check said of a file, and what that depended on. */
interface Result {
  readonly inputs: readonly unknown[];
  readonly reports: readonly CheckReport[];
  readonly surroundings: unknown;
}

/** The last results for one text of a file, by the function that gave each. */
const resultsOf = cached<[FileToCheck['passages']], Map<object, Result>>(() => new Map());

/**
 * Makes a check's function from one that looks at one file at a time. It only runs again for a file whose result could
 * differ. `inputsOf` lists everything besides the file's text that decides whether it finds something.
 */
export function forEachFile(
  checkDoc: (input: CheckInput, doc: FileToCheck) => CheckReport[],
  inputsOf: (input: CheckInput, doc: FileToCheck) => readonly unknown[] = () => [],
): CheckFunction {
  function reportsOf(input: CheckInput, doc: FileToCheck): readonly CheckReport[] {
    const results = resultsOf(doc.passages);
    const inputs = inputsOf(input, doc);
    const last = results.get(checkDoc);
    if (last && sameItems(last.inputs, inputs)) {
      if (last.reports.length === 0 || last.surroundings === surroundingsOf(input, doc)) return last.reports;
    }
    const reports = checkDoc(input, doc);
    const surroundings = reports.length > 0 ? surroundingsOf(input, doc) : undefined;
    results.set(checkDoc, { inputs, reports, surroundings });
    return reports;
  }
  return (input) => input.docs.flatMap((doc) => reportsOf(input, doc));
}

/** An input for a check that reads the clock. Deadlines pass, and the ages of dates grow, on the hour. */
export const currentHour = ({ snapshot }: CheckInput): number => Math.floor(snapshot.setup.machine.now() / HOUR_MS);
