// Finds a secret in anything that a sync is about to send.
import { decodeUtf8 } from '../../base/files';
import { decodeUtf16 } from '../../edits/file-repairs';
import { secretsInProject } from '../../model/known-secrets';
import { findStoreByFolder } from '../../model/snapshot';
import type { SyncSettings } from '../../model/sync-state';
import {
  collectSecrets,
  findOccurrences,
  isPlainWord,
  recognisedSecrets,
  type KnownSecrets,
} from '../../secrets/secrets';
import { syncedFoldersOf } from './folders';
import { readLocalFiles } from './local-files';
import type { ProjectMerge } from './merge-project';
import { isSameBytes } from './merge/merge-file';

/** Gives the kind of the first secret in a text, such as "a GitHub token". */
export type SecretFinder = (text: string) => string | undefined;

const withoutNuls = (text: string): string => text.replaceAll('\0', '');

/** What a person could read in a file, also if all or part of it is in UTF-16. */
export const readableText = (bytes: Uint8Array): string => decodeUtf16(bytes) ?? withoutNuls(decodeUtf8(bytes));

/** The secrets of the project's memory, of the user-wide stores and the global rules, and of what has just arrived. */
function knownSecrets({ snapshot, syncs }: ProjectMerge, settings: SyncSettings): KnownSecrets {
  const outsideSnapshot = syncedFoldersOf(snapshot, { ...settings, withUserStores: true, withInstructions: true }, [])
    .filter(({ dir }) => !findStoreByFolder(snapshot, dir)?.store)
    .flatMap((folder) => [...readLocalFiles(snapshot.setup.machine, folder).files]);
  const changed = syncs.flatMap(({ files, local, remote }) =>
    [...files].filter(([name, bytes]) => bytes.includes(0) || !isSameBytes(local.get(name), remote.get(name))),
  );
  const texts = [...outsideSnapshot, ...changed].flatMap(([name, bytes]) => [name, readableText(bytes)]);
  const all = [...secretsInProject(snapshot), ...collectSecrets(texts)];
  return new Map(
    all.map(([value, kind]) => [withoutNuls(value), kind] as const).filter(([value]) => !isPlainWord(value)),
  );
}

/** It also finds a secret that only another file gives away. Those files are read when it is first called. */
export function secretFinder(merge: ProjectMerge, settings: SyncSettings): SecretFinder {
  let known: [value: string, kind: string][] | undefined;
  return (text) => {
    known ??= [...knownSecrets(merge, settings)];
    return recognisedSecrets(text)[0]?.kind ?? known.find(([value]) => findOccurrences(text, value).length > 0)?.[1];
  };
}
