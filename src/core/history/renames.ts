// History goes by path, so a rename is one file that went and another that came with the same text.
import { exists } from '../files';
import type { Machine } from '../machine';
import { readFrontmatter } from '../markdown/frontmatter';
import { textOfObject } from './changes';
import type { History, Version } from './records';

/** A file up to its removal at that time. A later file of the same name is another. */
export interface Removed {
  readonly path: string;
  readonly time: string;
}

const arrivalBefore = (versions: readonly Version[], id: string | undefined): Version | undefined =>
  versions.findLast((one) => one.was === null && one.object !== null && (id === undefined || one.id < id));

function namesBefore(machine: Machine, history: History, arrival: Version | undefined): Removed[] {
  if (!arrival) return [];
  // Renaming may change the `name` too.
  const bodyOf = ({ object }: Version): string => readFrontmatter(textOfObject(machine, object)).body.trim();
  const body = bodyOf(arrival);
  return [...history.files].flatMap(([path, versions]) => {
    const last = versions.findLast(({ id }) => id < arrival.id);
    const next = versions.find(({ id }) => id >= arrival.id);
    if (!body || !last?.object) return [];
    // A look before an edit takes only that edit's files, so the removal may be seen later, or not yet.
    const isGone = next
      ? next.object === null && (next.id === arrival.id || next.by === 'other')
      : !exists(machine, path);
    return isGone && bodyOf(last) === body
      ? [{ path, time: (next ?? arrival).time }, ...namesBefore(machine, history, arrivalBefore(versions, arrival.id))]
      : [];
  });
}

/** The files that a topic was before it got its last name. */
export function formerNames(machine: Machine, history: History, { path, time }: Removed): Removed[] {
  const versions = history.files.get(path) ?? [];
  const removal = versions.find((one) => one.object === null && one.time >= time);
  return namesBefore(machine, history, arrivalBefore(versions, removal?.id));
}
