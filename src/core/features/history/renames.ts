// History goes by path. This finds the paths that a topic had before, from our own moves and from others' renames.
import { exists } from '../../base/files';
import type { Machine } from '../../base/machine';
import { readFrontmatter } from '../../markdown/frontmatter';
import { likeness, MIN_LIKENESS } from '../../model/likeness';
import { storedTextByHash } from './changes';
import { topicMovesInJournal, type TopicMove } from './moves';
import { historyOfScope, type FileVersion, type History } from './records';

/** A file that was removed at `time`. A later file of the same name is another file. */
export interface RemovedFile {
  readonly path: string;
  readonly time: string;
  /** When an earlier file of that name was moved away, whose versions belong to its new name. */
  readonly since?: string | undefined;
}

/**
 * The file that disappeared when `arrival` appeared, and had the same text. If one scan saw both, most of the text is
 * enough.
 */
function renamedFrom(machine: Machine, history: History, arrival: FileVersion): string | undefined {
  // Renaming may change the `name` too.
  const bodyOf = ({ object }: FileVersion): string => readFrontmatter(storedTextByHash(machine, object)).body.trim();
  const body = bodyOf(arrival);
  const candidates = [...history.files].flatMap(([path, versions]) => {
    const last = versions.findLast(({ id }) => id < arrival.id);
    const next = versions.find(({ id }) => id >= arrival.id);
    if (!body || !last?.object) return [];
    if (next?.object === null && next.id === arrival.id) return { path, score: likeness(bodyOf(last), body) };
    // The scan before an edit covers only that edit's files, so the removal may be recorded later, or not yet.
    const isGone = next ? next.object === null && next.by !== 'lens' : !exists(machine, path);
    return isGone && bodyOf(last) === body ? { path, score: 1 } : [];
  });
  return candidates.filter(({ score }) => score >= MIN_LIKENESS).sort((a, b) => b.score - a.score)[0]?.path;
}

/** The history of the store that has a file, however deep it lies. */
export function storeHistoryOf(machine: Machine, path: string): History | undefined {
  for (const folder of machine.paths.chain(machine.paths.dirname(path)).reverse()) {
    const history = historyOfScope(machine, folder);
    if (history.files.has(path)) return history;
  }
  return undefined;
}

/** The renames by the user or another program that led to this path. */
function renamesTo(machine: Machine, history: History, path: string): TopicMove[] {
  return (history.files.get(path) ?? []).flatMap((version) => {
    const isArrival = version.was === null && version.object !== null && version.by !== 'lens';
    const from = isArrival ? renamedFrom(machine, history, version) : undefined;
    return from === undefined ? [] : { from, to: path, time: version.time };
  });
}

/** A topic under its last name, and then under each that it had before, in any store. */
export function topicPathHistory(
  machine: Machine,
  topic: RemovedFile,
  moves = topicMovesInJournal(machine),
): RemovedFile[] {
  const names: RemovedFile[] = [];
  const follow = ({ path, time }: RemovedFile): void => {
    if (names.some((name) => name.path === path && name.time === time)) return;
    const since = moves.findLast((move) => move.from === path && move.time < time)?.time;
    names.push({ path, time, since });
    const history = storeHistoryOf(machine, path);
    const ownMoves = moves.filter(({ to }) => to === path);
    // A rename that a sync brought is in the journal, and history has it as another program's too.
    const renames = history ? renamesTo(machine, history, path) : [];
    const arrivals = [...ownMoves, ...renames.filter(({ from }) => !ownMoves.some((move) => move.from === from))];
    // The edit that removed it may have been the first to see it arrive.
    const removal = history?.files.get(path)?.find((version) => version.object === null && version.time >= time);
    for (const move of arrivals) {
      if (move.time > (since ?? '') && move.time <= (removal?.time ?? time)) {
        follow({ path: move.from, time: move.time });
      }
    }
  };
  follow(topic);
  return names;
}
