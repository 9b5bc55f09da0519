// What the editor and the command line both say about sync.
import { count, formatList } from '../../base/words';
import type { SyncSettings } from '../../model/sync-state';
import { changesToUserFiles } from '../../plan/diff';
import type { Plan } from '../../plan/plan';
import { projectFolderOnRemote } from './layout';
import { describeRemote } from './names';
import type { RemoteChanges } from './outgoing';

export const MUST_BE_PRIVATE =
  'The remote must be private: whoever can read it can read your memory, and every earlier version of it.';

/** Two sentences: exactly what leaves the machine with these settings, and what never does. */
export function describeWhatLeaves(settings: Omit<SyncSettings, 'root'>): [leaves: string, stays: string] {
  const parts = [
    `this project's name (${settings.name})`,
    'its auto memory',
    "its subagents' stores that git doesn't track",
    ...(settings.withUserStores ? ["your user-wide subagents' stores"] : []),
    ...(settings.withInstructions ? ['your global CLAUDE.md and rules'] : []),
  ];
  return [
    `Sync sends to ${describeRemote(settings.remote)}: ${formatList(parts, Infinity)}, with the time at which each file was changed.`,
    'A file that seems to hold a secret is held back. Your code, your conversations, the archive and history stay on this machine.',
  ];
}

/** The memory and instruction files among what the remote gets, by short names such as `memory/deploys.md`. */
export function sentFilesOf(
  { name }: Pick<SyncSettings, 'name'>,
  sent: RemoteChanges,
): { path: string; isRemoved: boolean }[] {
  const project = `${projectFolderOnRemote(name)}/`;
  return [...sent]
    .filter(([path]) => isMarkdown(path))
    .map(([path, bytes]) => ({ path: path.replace(project, ''), isRemoved: bytes === undefined }));
}

/** All other files on the remote are our own records. */
const isMarkdown = (path: string): boolean => /\.md$/i.test(path);

/** The part of a sync's result that says what it changed. */
interface SyncChanges {
  readonly arrivals: readonly { readonly plan: Plan }[];
  readonly sent: RemoteChanges;
}

/** One sentence on what a sync did, or in a preview on what it would do. */
export function describeSync({ arrivals, sent }: SyncChanges, isPreview = false): string {
  const here = new Set(arrivals.flatMap(({ plan }) => changesToUserFiles(plan).map(({ path }) => path))).size;
  const there = [...sent.keys()].filter(isMarkdown).length;
  const parts = [
    ...(here > 0 ? [`${count(here, 'file')} on this machine`] : []),
    ...(there > 0 ? [`${count(there, 'file')} on the remote`] : []),
  ];
  const verb = isPreview ? 'would change' : 'changed';
  return `The sync ${verb} ${formatList(parts) || 'nothing'}.`;
}
