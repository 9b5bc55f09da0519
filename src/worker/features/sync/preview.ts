// The last step of Set Up Sync. It is a modal dialog, since a picker would cut off what leaves the machine.
import { count } from '../../../core/base/words';
import { countAndName, describeHeldBack } from '../../../core/features/sync/file-lists';
import { describeWhatLeaves, MUST_BE_PRIVATE, sentFilesOf } from '../../../core/features/sync/wording';
import type { Setup } from '../../../core/loading/setup';
import { readSyncSettings, type SyncSettings } from '../../../core/model/sync-state';
import { changesToUserFiles } from '../../../core/plan/diff';
import { NO_FILE, textContent, type FileChange, type FileContent } from '../../../core/plan/plan';
import type { SyncResult } from '../../../host/sync/sync';
import { confirm } from '../../services/messages';
import { pauseForDiff } from '../../ui/diffs';
import { BACK } from '../../ui/pickers';
import { SET_UP_SYNC, type Answer } from './steps';

const SHOW_DIFF = 'Show Diff';
const GO_BACK = 'Back';

const arrivingChanges = ({ arrivals }: SyncResult): FileChange[] =>
  arrivals.flatMap(({ plan }) => changesToUserFiles(plan));

function describePreview(setup: Setup, settings: SyncSettings, result: SyncResult): string[] {
  const { heldBack, waitingFiles, conflicts, deletions } = result.status;
  const sent = sentFilesOf(settings, result.sent);
  const named = (files: readonly { path: string }[]): string =>
    files.length > 0 ? countAndName(setup, files) : 'nothing';
  const ifAny = (lead: string, files: readonly { path: string }[]): string[] =>
    files.length > 0 ? [`${lead}: ${named(files)}.`] : [];
  return [
    `To this machine: ${named(arrivingChanges(result))}.`,
    `To the remote: ${named(sent.filter(({ isRemoved }) => !isRemoved))}.`,
    ...ifAny(
      'Removed from the remote',
      sent.filter(({ isRemoved }) => isRemoved),
    ),
    ...ifAny('Both versions are kept until you pick one', [
      ...new Map(conflicts.map((one) => [one.path, one])).values(),
    ]),
    ...ifAny('Waiting for your approval', waitingFiles),
    ...(deletions.length > 0 ? [`You are asked before ${count(deletions.length, 'topic')} are deleted.`] : []),
    ...describeHeldBack(setup, heldBack),
  ];
}

/** The changes on this machine, and then the whole text of each file that is sent, under `remote`. */
function diffOf(result: SyncResult): Pick<FileChange, 'path' | 'before' | 'after'>[] {
  const contentOf = (text: string | null): FileContent => (text === null ? NO_FILE : textContent(text));
  return [
    ...arrivingChanges(result),
    ...result.status.waitingFiles.map(({ path, before, after }) => ({
      path,
      before: contentOf(before),
      after: contentOf(after),
    })),
    ...[...result.sent].flatMap(([path, bytes]) =>
      bytes && /\.md$/i.test(path)
        ? { path: `/remote/${path}`, before: NO_FILE, after: { kind: 'file', bytes } as const }
        : [],
    ),
  ];
}

/** Says what leaves the machine and what the first sync would do, and asks whether to go ahead. */
export async function confirmPreview(setup: Setup, settings: SyncSettings, result: SyncResult): Promise<Answer> {
  const isOn = readSyncSettings(setup) !== undefined;
  const question = isOn ? 'Sync with these choices?' : 'Turn on sync for this project?';
  const accept = isOn ? 'Save and Sync' : 'Turn On Sync';
  const detail = [
    MUST_BE_PRIVATE,
    describeWhatLeaves(settings).join(' '),
    describePreview(setup, settings, result).join('\n'),
  ].join('\n\n');
  const diff = diffOf(result);
  for (;;) {
    const choice = await confirm(question, detail, accept, ...(diff.length > 0 ? [SHOW_DIFF] : []), GO_BACK);
    if (choice === undefined) return undefined;
    if (choice === GO_BACK) return BACK;
    if (choice === accept) return {};
    await pauseForDiff(SET_UP_SYNC, diff);
  }
}
