// The topics that Memory Lens renamed, moved or adopted, as its journal shows them.
import * as v from 'valibot';
import { listFilesRecursively, readParsed } from '../../base/files';
import type { Machine } from '../../base/machine';
import { jsonParser } from '../../base/stored-json';
import { INDEX_FILE_NAME } from '../../loading/places';
import { currentRealPath } from './earlier-paths';
import { contentHashesOf, journalPath, journalRecords, storedContentHash, type JournalRecord } from './journal-records';

const moveSchema = v.object({ from: v.string(), to: v.string(), time: v.string() });
/** A topic that went from one path to another, and when. */
export type TopicMove = v.InferOutput<typeof moveSchema>;

interface TopicFile {
  readonly path: string;
  readonly object: string;
}

/** The `.md` of a file name, with any `-2` before it. */
const NUMBER_AND_EXTENSION = /(?:-\d{1,4})?\.md$/;

/** A name without its punctuation and the number that it gets where it is taken. */
const plainName = (name: string): string =>
  name
    .toLowerCase()
    .replace(NUMBER_AND_EXTENSION, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Pairs the topics that an edit removed with those that it created. One that came from or went to the archive didn't move. */
export function topicMovesInRecord({ paths }: Machine, { changes, time }: JournalRecord): TopicMove[] {
  const archived = new Set(contentHashesOf({ changes: changes.filter(({ role }) => role === 'archive') }));
  const topicsWith = (side: 'before' | 'after', other: 'before' | 'after'): Set<TopicFile> =>
    new Set(
      changes.flatMap((change) => {
        const object = storedContentHash(change[side]);
        const isTopic = change.role === 'topic' && paths.basename(change.path) !== INDEX_FILE_NAME;
        return isTopic && object && !change[other] && !archived.has(object) ? { path: change.path, object } : [];
      }),
    );
  const gone = topicsWith('before', 'after');
  const arrived = topicsWith('after', 'before');
  const moves: TopicMove[] = [];

  const pairBy = (keyOf: (file: TopicFile) => string): void => {
    const waiting = new Map<string, TopicFile[]>();
    for (const file of gone) waiting.set(keyOf(file), [...(waiting.get(keyOf(file)) ?? []), file]);
    for (const to of arrived) {
      const from = waiting.get(keyOf(to))?.shift();
      if (!from) continue;
      moves.push({ from: from.path, to: to.path, time });
      gone.delete(from);
      arrived.delete(to);
    }
  };
  // The surest sign first. Repaired links change a topic's text, and a taken name changes its name.
  pairBy(({ path, object }) => `${object} ${paths.basename(path)}`);
  pairBy(({ object }) => object);
  pairBy(({ path }) => paths.basename(path));
  pairBy(({ path }) => plainName(paths.basename(path)));
  if (gone.size === arrived.size) pairBy(() => '');
  return moves;
}

const parseMoves = jsonParser(v.array(moveSchema));

/** What is left of the records that Delete for Good removed: the moves of other topics. */
export const purgedJournalRecords = (machine: Machine): { file: string; moves: TopicMove[] }[] =>
  listFilesRecursively(machine, journalPath(machine, ''))
    .filter((file) => file.endsWith('.purged'))
    .map((file) => {
      const read = readParsed(machine, file, parseMoves, Infinity);
      return { file, moves: (read.kind === 'read' && read.value) || [] };
    });

/** The topics that our edits moved, in all projects, the oldest first. */
export const topicMovesInJournal = (machine: Machine): TopicMove[] =>
  [
    ...journalRecords(machine).flatMap(({ record }) => (record ? topicMovesInRecord(machine, record) : [])),
    ...purgedJournalRecords(machine).flatMap(({ moves }) => moves),
  ]
    .map(({ from, to, time }) => ({ from: currentRealPath(machine, from), to: currentRealPath(machine, to), time }))
    .sort((a, b) => a.time.localeCompare(b.time));
