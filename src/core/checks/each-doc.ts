import type { Doc } from '../claims/documents';
import { ownText } from '../markdown/outline';
import { memo } from '../memo';
import { reachOf } from '../stores/cost';
import { HOUR } from '../words';
import type { Check, Material, Report } from './finding';

const indexLines = memo<string>();

/** What a report on a file can rest on, besides its own text. An index's rests on its topics, so it is always made anew. */
function standingOf({ snapshot }: Material, doc: Doc): unknown {
  if (doc.kind === 'instruction') return [doc.editable, doc.isAboutProject, snapshot.startup.includes(doc.file)].join();
  if (doc.kind === 'index') return doc.store;
  const [{ index, dir }, { item, listing, title }] = [doc.store, doc.topic];
  return indexLines(doc.topic, [doc.isAboutProject], () => {
    const reach = index && item && reachOf(index, item);
    const line = index &&
      item && [ownText(index.outline, item.block), listing?.hook, reach === 'partly' ? index.cut.text : reach];
    return JSON.stringify([dir, doc.isAboutProject, title, line]);
  });
}

/** A check of one file at a time. It only runs again where the file, its index line or the `input` has changed. */
export function eachDoc(
  check: (material: Material, doc: Doc) => Report[],
  input: (material: Material, doc: Doc) => unknown = () => undefined,
): Check {
  const known = memo<Report[]>();
  return (material) =>
    material.docs.flatMap((doc) =>
      known(doc.statements, [standingOf(material, doc), input(material, doc)], () => check(material, doc)),
    );
}

/** Deadlines pass, and the ages of dates grow, on the hour. */
export const thisHour = ({ snapshot }: Material): number => Math.floor(snapshot.setup.machine.now() / HOUR);
