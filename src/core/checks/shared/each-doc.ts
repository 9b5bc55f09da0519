import { sameItems } from '../../base/memo';
import { HOUR } from '../../base/words';
import type { Doc } from '../claims/documents';
import type { Check, Material, Report } from './finding';

/** What the wording and the fixes of a report rest on. An index's rest on all its topics. */
const standingOf = ({ snapshot }: Material, doc: Doc): unknown =>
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
  check: (material: Material, doc: Doc) => Report[],
  inputs: (material: Material, doc: Doc) => readonly unknown[] = () => [],
): Check {
  const known = new WeakMap<object, Result>();
  return (material) => {
    const all: Report[] = [];
    /** Most files have nothing to report, and sharing one result among them makes the next run quicker. */
    let clean: Result | undefined;
    for (const doc of material.docs) {
      const now = inputs(material, doc);
      let last = known.get(doc.passages);
      if (
        !last ||
        !sameItems(last.inputs, now) ||
        (last.reports.length > 0 && last.standing !== standingOf(material, doc))
      ) {
        const reports = check(material, doc);
        if (reports.length > 0) {
          last = { inputs: now, reports, standing: standingOf(material, doc) };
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
export const hourOf = ({ snapshot }: Material): number => Math.floor(snapshot.setup.machine.now() / HOUR);
