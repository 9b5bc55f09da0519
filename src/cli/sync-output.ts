// What `sync` prints.
import { count } from '../core/base/words';
import { describeRemote } from '../core/features/sync/names';
import { describeSync, sentFilesOf } from '../core/features/sync/wording';
import type { Setup } from '../core/loading/setup';
import type { SyncSettings, SyncStatus } from '../core/model/sync-state';
import { changesToUserFiles, unifiedDiff } from '../core/plan/diff';
import type { SyncResult } from '../host/sync/sync';
import { outcomeAsJson, type EditOptions } from './edit';
import { diffLines, formatTable, print, warn } from './output';

const sentRows = (settings: SyncSettings, { sent }: SyncResult) =>
  sentFilesOf(settings, sent).map(({ path, isRemoved }) => ({ path, action: isRemoved ? 'remove' : 'send' }));

/** `changes` are those on this machine, as every edit gives them. */
export function syncResultAsJson(settings: SyncSettings, result: SyncResult, { dryRun }: EditOptions) {
  const { status, arrivals } = result;
  return {
    applied: !dryRun,
    remote: describeRemote(settings.remote),
    name: settings.name,
    changes: arrivals.flatMap(({ plan }) => outcomeAsJson({ plan, isApplied: !dryRun, unanswered: [] }).changes),
    sent: sentRows(settings, result),
    heldBack: status.heldBack.map(({ path, reason }) => ({ path, reason })),
    conflicts: status.conflicts.map(({ path, versions }) => ({ path, versions })),
    waiting: status.waitingFiles.map(({ path }) => path),
    deletions: status.deletions.map(({ path, isHere }) => ({ path, on: isHere ? 'machine' : 'remote' })),
  };
}

/** Says what was done. `--dry-run` adds the diff of what would arrive, and the files that would be sent. */
export function printSyncResult(settings: SyncSettings, result: SyncResult, { dryRun }: EditOptions): void {
  const summary = describeSync(result, dryRun);
  const arrived = result.arrivals.flatMap(({ plan }) => changesToUserFiles(plan));
  if (!dryRun) {
    return print([summary, ...(arrived.length > 0 ? ['Take back what arrived with: memory-lens undo'] : [])]);
  }
  print([
    ...arrived.flatMap((change) => diffLines(unifiedDiff(change))),
    summary,
    ...formatTable(sentRows(settings, result).map(({ path, action }) => [action, path])),
  ]);
}

/** Names each file that the sync has left to the user, and the next step. */
export function warnOfWhatWaits({ label }: Setup, { heldBack, conflicts, waitingFiles, deletions }: SyncStatus): void {
  const forCheck = [
    ...heldBack.map(({ path, reason }) => `${label(path)} is held back, since ${reason}.`),
    ...conflicts.map(({ path }) => `${label(path)} was changed on two machines, and has both versions.`),
    ...waitingFiles.map(({ path }) => `A change to ${label(path)} waits for your approval.`),
  ];
  for (const line of new Set(forCheck)) warn(line);
  if (forCheck.length > 0) warn('See what to do with: memory-lens check');
  if (deletions.length === 0) return;
  warn(`The sync would delete ${count(deletions.length, 'topic')}, so their stores wait:`);
  const rows = deletions.map(({ path, isHere }) => [isHere ? 'on this machine' : 'on the remote', label(path)]);
  for (const row of formatTable(rows)) warn(row);
  warn('Add --yes to delete them, or --keep to keep them on both sides.');
}
