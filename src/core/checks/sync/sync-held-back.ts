// A file that sync doesn't carry would be lost with this machine.
import { readTextFile } from '../../base/files';
import { secretsInProject } from '../../model/known-secrets';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { readSyncStatus, type SyncStatus } from '../../model/sync-state';
import { findSecrets, REDACTED } from '../../secrets/secrets';
import { defineCheck, type CheckInput } from '../shared/check';
import { shortPathOrName } from '../shared/file-name';
import { openFileFix, type CheckReport } from '../shared/report';

/**
 * Whether a file's secret has gone since the last sync. Sync looks in more places for what gives a secret away, so
 * finding none isn't enough: the file must also have changed. A redaction keeps a topic's time.
 */
function hasLostSecret(snapshot: Snapshot, path: string, syncedAt = 0): boolean {
  const read = readTextFile(snapshot.setup.machine, path);
  if (read.kind !== 'read') return read.kind === 'missing';
  const { text } = read.value;
  const hasChanged = read.modified > syncedAt || text.includes(REDACTED);
  return hasChanged && findSecrets(text, secretsInProject(snapshot)).length === 0;
}

/** What the last sync held back, less the files whose secret has gone since. */
export function stillHeldBack(snapshot: Snapshot): SyncStatus['heldBack'] {
  const { heldBack, syncedAt } = readSyncStatus(snapshot.setup);
  return heldBack.filter(({ path, holdsSecret }) => !holdsSecret || !hasLostSecret(snapshot, path, syncedAt));
}

function findHeldBack({ snapshot }: CheckInput): CheckReport[] {
  const { setup } = snapshot;
  const files = stillHeldBack(snapshot);
  if (files.length === 0) return [];
  const pageAt = pageFinder(snapshot);
  return files.map(({ path, reason }) => ({
    path: pageAt(path)?.path ?? path,
    source: '',
    subject: shortPathOrName(setup, path),
    message: `It isn't synced, since ${reason}.`,
    identity: reason,
    fixes: setup.machine.disk.stat(path).kind === 'file' ? [openFileFix('Open the file')] : [],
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
