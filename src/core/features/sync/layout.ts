// Where things are on the remote. This is a stored format: docs/reference/sync-remote.md describes it.
import * as v from 'valibot';
import { stableId } from '../../base/ids';
import { jsonParser } from '../../base/stored-json';
import { slugOf } from '../../edits/new-topic';
import { conflictSchema } from '../../model/sync-state';

export const REMOTE_FORMAT = 1;

/** Marks a remote as ours, and names its format. */
export const FORMAT_FILE = 'memory-lens.json';
export const parseFormatFile = jsonParser(v.object({ format: v.number() }));

/** The hash tells apart names that differ only in punctuation. */
export const projectFolderOnRemote = (name: string): string =>
  `projects/${slugOf(name.split('/').at(-1) ?? '', 40) || 'project'}-${stableId(name).slice(0, 8)}`;

/** In a project's folder. It holds the project's name. */
export const PROJECT_FILE = 'project.json';
export const parseProjectFile = jsonParser(v.object({ name: v.string() }));

/** In each synced folder. It holds what git doesn't keep. */
export const FACTS_FILE = '.sync.json';

const factsSchema = v.object({
  /** When each file was last changed, in milliseconds. */
  modified: v.optional(v.record(v.string(), v.number()), {}),
  conflicts: v.optional(v.array(conflictSchema), []),
});

export type FolderFacts = v.InferOutput<typeof factsSchema>;
export const parseFactsFile = jsonParser(factsSchema);

export const serializeForRemote = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
