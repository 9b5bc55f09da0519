// What the state folder says of a project's sync: its settings, and how the last sync went.
import * as v from 'valibot';
import { readParsed, type TextFile } from '../base/files';
import { stableId } from '../base/ids';
import type { Machine } from '../base/machine';
import { jsonParser } from '../base/stored-json';
import type { Setup } from '../loading/setup';

const settingsSchema = v.object({
  /** The project's folder on this machine. */
  root: v.string(),
  /** As the user gave it, so it may hold credentials. Show it only through `describeRemote`. */
  remote: v.string(),
  /** What the remote knows the project by: its `origin` in one form, or the name that the user gave it. */
  name: v.string(),
  /** Whether the global CLAUDE.md and rules are synced too, and whether the user-wide subagent stores are. */
  withInstructions: v.boolean(),
  withUserStores: v.boolean(),
});

/** Sync is on for a project while it has these. */
export type SyncSettings = v.InferOutput<typeof settingsSchema>;

export const conflictSchema = v.object({
  /** On the remote it is relative to the synced folder. In a status it is the file's path on this machine. */
  path: v.string(),
  /** The text that each side had written. */
  versions: v.tuple([v.string(), v.string()]),
});

/** A place that two machines changed in different ways. Both versions are kept until the user picks one. */
export type SyncConflict = v.InferOutput<typeof conflictSchema>;

const waitingFileSchema = v.object({
  id: v.string(),
  path: v.string(),
  /** Its text when the sync ran, and the text that it would get. `null` stands for no file. */
  before: v.nullable(v.string()),
  after: v.nullable(v.string()),
});

/** A change to an instruction file that has arrived, and waits for the user's approval. */
export type WaitingFile = v.InferOutput<typeof waitingFileSchema>;

const heldBackSchema = v.object({
  path: v.string(),
  /** Words that follow "since". */
  reason: v.string(),
  /** Whether the reason is a secret in the file's text. */
  holdsSecret: v.optional(v.boolean()),
});

/** A file that isn't sent or isn't taken. */
export type HeldBackFile = v.InferOutput<typeof heldBackSchema>;

const statusSchema = v.object({
  /** When the last sync that reached the remote ended, by this machine's clock. */
  syncedAt: v.optional(v.number()),
  /** Why the latest sync didn't finish. Being offline is normal, and raises no alarm. */
  failure: v.optional(v.object({ isOffline: v.boolean(), message: v.string() })),
  heldBack: v.optional(v.array(heldBackSchema), []),
  /** The topics that the sync would delete, on this machine or on the remote, once the user agrees. */
  deletions: v.optional(v.array(v.object({ path: v.string(), isHere: v.boolean() })), []),
  conflicts: v.optional(v.array(conflictSchema), []),
  waitingFiles: v.optional(v.array(waitingFileSchema), []),
  /** The names of all projects that the remote has. */
  projects: v.optional(v.array(v.string()), []),
});

export type SyncStatus = v.InferOutput<typeof statusSchema>;

export const syncFolder = ({ paths, stateDir }: Machine, ...names: string[]): string =>
  paths.join(stateDir, 'sync', ...names);

type ProjectOnMachine = Pick<Setup, 'machine' | 'project'>;

const projectFile = ({ machine, project }: ProjectOnMachine, name: string): string =>
  syncFolder(machine, 'projects', stableId(machine.paths.key(project?.root ?? '')), name);

export const syncSettingsFile = (setup: ProjectOnMachine): string => projectFile(setup, 'settings.json');
export const syncStatusFile = (setup: ProjectOnMachine): string => projectFile(setup, 'status.json');

/** Exists once the user has taken or declined a waiting file. The next sync then counts that change as merged. */
export const syncDecisionFile = (machine: Machine, { id }: Pick<WaitingFile, 'id'>): string =>
  syncFolder(machine, 'decided', id);

/** Gives nothing for a file that is missing or damaged. */
export function readStored<T>(machine: Machine, path: string, parse: (file: TextFile) => T | undefined): T | undefined {
  const read = readParsed(machine, path, parse, Infinity);
  return read.kind === 'read' ? read.value : undefined;
}

const parseSettings = jsonParser(settingsSchema);
const parseStatus = jsonParser(statusSchema);

export const readSyncSettings = (setup: ProjectOnMachine): SyncSettings | undefined =>
  setup.project && readStored(setup.machine, syncSettingsFile(setup), parseSettings);

export const NO_SYNC_STATUS: SyncStatus = v.parse(statusSchema, {});

export const readSyncStatus = (setup: ProjectOnMachine): SyncStatus =>
  readStored(setup.machine, syncStatusFile(setup), parseStatus) ?? NO_SYNC_STATUS;
