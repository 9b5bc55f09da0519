// Where things are on the remote. This is a stored format: docs/reference/sync-remote.md describes it.
import * as v from 'valibot';
import { stableId } from '../../base/ids';
import { jsonParser } from '../../base/stored-json';
import { slugOf } from '../../edits/new-topic';
import { conflictSchema } from '../../model/sync-state';

export const REMOTE_FORMAT = 1;

/** Marks a remote as ours, and names its format. */
export const FORMAT_FILE = 'memory-lens.json';
export const parseFormatFile = jsonParser(v.object({ format: v.pipe(v.number(), v.integer(), v.minValue(1)) }));

export const README_NAME = /^readme(?:\.\w+)?$/i;

/** The other files that a host offers to put in a new repository. */
const STARTER_NAME = /^(?:(?:un)?licen[cs]e|copying)(?:\.\w+)?$|^\.git(?:ignore|attributes)$/i;

/** A remote that has only such files counts as empty. */
export const isStarterFile = (path: string): boolean => README_NAME.test(path) || STARTER_NAME.test(path);

export const README_TEXT = `# Claude Code's memory

Memory Lens syncs this repository between your machines. Keep it private, and don't rewrite its history by accident.
Each project's memory is in a folder under \`projects\`.
`;

export const ATTRIBUTES_FILE = '.gitattributes';

/** Keeps a clone that the user makes from converting line ends. */
export const ATTRIBUTES_TEXT = '* -text\n';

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
