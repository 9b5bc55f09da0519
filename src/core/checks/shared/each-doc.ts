import { sameItems } from '../../base/memo';
import { HOUR } from '../../base/words';
import type { Doc } from '../claims/documents';
import type { Check, CheckInput, Report } from './finding';

/** What the wording and the fixes of a report rest on. An index's rest on all its topics. */
const standingOf = ({ snapshot }: CheckInput, doc: Doc): unknown =>
  doc.kind === 'instruction'
    ? [doc.editable, snapshot.startup.includes(doc.file)].join()
    : doc.kind === 'index'
      ? doc.store
      : doc.topic;

interface Result {
  readonly inputs: readonly unknown[];
  readonly reports: readonly Report[];
  readonly standing: unknown;
}

/**
 * A check of one file at a time, which only runs again where its result could differ. `inputs` are all that decides
 * whether it finds something, besides the file's text.
 */
export function eachDoc(
  check: (input: CheckInput, doc: Doc) => Report[],
  inputs: (input: CheckInput, doc: Doc) => readonly unknown[] = () => [],
): Check {
  const known = new WeakMap<object, Result>();
  return (input) => {
    const all: Report[] = [];
    /** Most files have nothing to report, and sharing one result among them makes the next run quicker. */
    let clean: Result | undefined;
    for (const doc of input.docs) {
      const now = inputs(input, doc);
      let last = known.get(doc.passages);
      if (
        !last ||
        !sameItems(last.inputs, now) ||
        (last.reports.length > 0 && last.standing !== standingOf(input, doc))
      ) {
        const reports = check(input, doc);
        if (reports.length > 0) {
          last = { inputs: now, reports, standing: standingOf(input, doc) };
        } else {
          if (!clean || !sameItems(clean.inputs, now)) clean = { inputs: now, reports, standing: false };
          last = clean;
        }
        known.set(doc.passages, last);
      }
      for (const report of last.reports) all.push(report);
    }
    return all;
  };
}

/** Deadlines pass, and the ages of dates grow, on the hour. */
export const hourOf = ({ snapshot }: CheckInput): number => Math.floor(snapshot.setup.machine.now() / HOUR);
