// A file that sync doesn't carry would be lost with this machine.
import { exists, readText } from '../../base/files';
import { secretsInProject } from '../../model/known-secrets';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { readSyncStatus, type SyncStatus } from '../../model/sync-state';
import { findSecrets } from '../../secrets/secrets';
import { defineCheck, type CheckInput } from '../shared/check';
import { shortPathOrName } from '../shared/file-name';
import { openFileFix, type CheckReport } from '../shared/report';

/** The words with which a reason names a secret. */
const NAMES_SECRET = 'what looks like';

/** A secret that has been redacted since the last sync no longer holds its file back. */
function isStillHeldBack(snapshot: Snapshot, { path, reason }: SyncStatus['heldBack'][number]): boolean {
  if (!reason.includes(NAMES_SECRET)) return true;
  const { machine } = snapshot.setup;
  const text = readText(machine, path);
  if (text === undefined) return false;
  return findSecrets(`${machine.paths.basename(path)}\n${text}`, secretsInProject(snapshot)).length > 0;
}

function findHeldBack({ snapshot }: CheckInput): CheckReport[] {
  const { setup } = snapshot;
  const files = readSyncStatus(setup).heldBack.filter((file) => isStillHeldBack(snapshot, file));
  if (files.length === 0) return [];
  const pageAt = pageFinder(snapshot);
  return files.map(({ path, reason }) => ({
    path: pageAt(path)?.path ?? path,
    source: '',
    subject: shortPathOrName(setup, path),
    message: `It isn't synced, since ${reason}.`,
    identity: reason,
    fixes: exists(setup.machine, path) ? [openFileFix('Open the file')] : [],
  }));
}

export const syncHeldBack = defineCheck({
  name: 'sync-held-back',
  help: 'A file that sync holds back',
  severity: 'warning',
  group: 'fix',
  word: 'held back',
  isAboutSync: true,
  run: findHeldBack,
});
