// What a sync sends. A file with a secret is held back, so that no commit ever has it.
import { decodeUtf8, encodeUtf8 } from '../../base/files';
import { secretsInProject } from '../../model/known-secrets';
import type { Snapshot } from '../../model/snapshot';
import type { SyncStatus } from '../../model/sync-state';
import { findSecrets } from '../../secrets/secrets';
import { isSameFile, type FolderSync } from './folder-sync';
import { pathOf } from './folders';
import { FACTS_FILE, serializeForRemote, type FolderFacts } from './layout';
import { blobHashOf, type FileHashes } from './stored-files';

/** New bytes for files on the remote, by their paths there. A file without bytes is removed. */
export type RemoteChanges = ReadonlyMap<string, Uint8Array | undefined>;

export interface Outgoing extends Pick<SyncStatus, 'heldBack'> {
  readonly changes: RemoteChanges;
  /** The folder's base once the remote has the changes. */
  readonly base: FileHashes;
}

/** Call it after what arrives has been written, since it takes each file's time from the disk. */
export function outgoingOf(snapshot: Snapshot, sync: FolderSync): Outgoing {
  const { machine } = snapshot.setup;
  const { folder, remote, files, facts } = sync;
  const changed = [...new Set([...remote.keys(), ...files.keys()])].filter(
    (name) => !isSameFile(remote.get(name), files.get(name)),
  );
  const known = changed.length > 0 ? secretsInProject(snapshot) : undefined;
  const heldBack = new Map<string, string>();
  for (const name of changed) {
    const [secret] = findSecrets(`${name}\n${decodeUtf8(files.get(name) ?? new Uint8Array())}`, known);
    if (secret) heldBack.set(name, `it holds what looks like ${secret.kind}`);
  }
  const sent = new Map(changed.filter((name) => !heldBack.has(name)).map((name) => [name, files.get(name)]));

  const base = new Map(sync.nextBase);
  const modified = new Map(Object.entries(facts.modified));
  for (const [name, bytes] of sent) {
    const stat = machine.disk.stat(pathOf(machine, folder, name));
    if (bytes) base.set(name, blobHashOf(bytes));
    else base.delete(name);
    if (bytes && stat.kind === 'file') modified.set(name, Math.round(stat.modified));
    else modified.delete(name);
  }
  const conflicts = sync.conflicts.filter(({ path }) => !heldBack.has(path));
  const newFacts: FolderFacts = { modified: Object.fromEntries(modified), conflicts };
  if (JSON.stringify(newFacts) !== JSON.stringify(facts))
    sent.set(FACTS_FILE, encodeUtf8(serializeForRemote(newFacts)));
  return {
    base,
    changes: new Map([...sent].map(([name, bytes]) => [`${folder.prefix}/${name}`, bytes])),
    heldBack: [...heldBack].map(([name, reason]) => ({ path: pathOf(machine, folder, name), reason })),
  };
}
