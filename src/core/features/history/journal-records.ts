// The journal on disk: for each project, a folder with one record for each edit, undo and redo.
import * as v from 'valibot';
import { decodeUtf8, listFilesRecursively } from '../../base/files';
import type { Machine } from '../../base/machine';
import { jsonParser } from '../../base/stored-json';
import { CHANGE_ROLES, contentAt } from '../../plan/plan';

const hex = (length: number) => v.pipe(v.string(), v.hexadecimal(), v.length(length));
/** A record's id: its project's folder in the journal, a slash, and its number. */
const RECORD_ID = /^[\da-f]{16}\/\d+$/;

const idSchema = v.pipe(v.string(), v.regex(RECORD_ID));
const storedContent = v.nullable(v.union([v.object({ object: hex(64) }), v.object({ link: v.string() })]));

const promotion = v.object({ from: v.string(), path: v.string(), section: v.optional(v.string()), kept: v.boolean() });

const recordSchema = v.object({
  id: idSchema,
  project: v.string(),
  time: v.string(),
  title: v.string(),
  /** Names the plan's temporary files. */
  token: hex(12),
  /** The folders that the plan creates, parents first. */
  folders: v.array(v.string()),
  changes: v.array(
    v.object({
      path: v.string(),
      role: v.picklist(CHANGE_ROLES),
      before: storedContent,
      after: storedContent,
      keepsAge: v.optional(v.boolean()),
      stamp: v.optional(v.object({ mode: v.number(), modified: v.number() })),
    }),
  ),
  promotion: v.optional(promotion),
  /** What the plan made load or be reached, which its undo takes away without asking. */
  effects: v.optional(v.array(v.string())),
  alsoPromoted: v.optional(v.array(promotion)),
  /** The edit that this one takes back. */
  undoes: v.optional(idSchema),
  /** The undo that this one takes back. It is an edit like any other, with the title of the first. */
  redoes: v.optional(idSchema),
  /** A redaction whose secret is gone. It is still a step, so that Undo doesn't take an earlier edit in its place. */
  isPermanent: v.optional(v.boolean()),
});

/** One edit, undo or redo as the journal keeps it, with each file's content before and after. */
export type JournalRecord = v.InferOutput<typeof recordSchema>;
/** A file's content in a record: the hash of its bytes, a symbolic link's target, or `null` for no file. */
export type StoredContent = v.InferOutput<typeof storedContent>;

export const journalPath = ({ paths, stateDir }: Machine, name: string): string =>
  paths.join(stateDir, 'journal', name);

/** Gives nothing for a record that is damaged. */
export const parseJournalRecord = jsonParser(recordSchema);

/** Gives nothing for a record that is missing or damaged, and refuses one that can't be read now. */
export function readJournalRecord(machine: Machine, file: string): JournalRecord | undefined {
  if (machine.disk.stat(file).kind === 'folder') return undefined;
  const content = contentAt(machine, file);
  return content.kind === 'file' ? parseJournalRecord({ text: decodeUtf8(content.bytes) }) : undefined;
}

/** Every plan of every project, also those that were undone. `record` is missing for one that can't be used. */
export function journalRecords(machine: Machine): { file: string; record: JournalRecord | undefined }[] {
  return listFilesRecursively(machine, journalPath(machine, ''))
    .filter((file) => file.endsWith('.json'))
    .map((file) => {
      try {
        return { file, record: readJournalRecord(machine, file) };
      } catch {
        return { file, record: undefined };
      }
    });
}

export const storedContentHash = (stored: StoredContent): string | undefined =>
  stored && 'object' in stored ? stored.object : undefined;

export const contentHashesOf = ({ changes }: Pick<JournalRecord, 'changes'>): string[] =>
  changes.flatMap(({ before, after }) => [before, after].flatMap((stored) => storedContentHash(stored) ?? []));
