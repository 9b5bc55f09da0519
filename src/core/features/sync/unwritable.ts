// The files of a merge that can't be written on this machine, or can't stand side by side on another.
import { exists } from '../../base/files';
import type { Machine } from '../../base/machine';
import { foldedName, whyNameIsNotSynced } from './folders';
import { findObstacle, isReadOnly, type SkippedNames } from './local-files';
import { pathOf, type FolderFiles, type SyncedFolder } from './merge/synced-folder';
import { changedNames } from './stored-files';

function namesThatDifferOnlyInCase(names: readonly string[]): string[] {
  const lastSpellings = new Map(names.map((name) => [foldedName(name), name]));
  const doubled = new Set(names.filter((name) => lastSpellings.get(foldedName(name)) !== name).map(foldedName));
  return names.filter((name) => doubled.has(foldedName(name)));
}

export interface Unwritable {
  readonly skipped: SkippedNames;
  /**
   * The new spelling of each file that was renamed only in case, on a disk that takes both names for one. Writing the
   * new name and deleting the old would lose the file there, so both are skipped until it has been renamed.
   */
  readonly respelled: ReadonlyMap<string, string>;
}

/** `local` is what this machine has, and `merged` what it should have. */
export function findUnwritable(
  machine: Machine,
  folder: SyncedFolder,
  local: FolderFiles,
  merged: FolderFiles,
): Unwritable {
  const skipped: SkippedNames = new Map();
  const respelled = new Map<string, string>();
  const changed = changedNames(local, merged);
  const removed = new Map(changed.filter((name) => !merged.has(name)).map((name) => [foldedName(name), name]));
  for (const name of changed) {
    const badName = local.has(name) ? undefined : whyNameIsNotSynced(folder, name);
    const obstacle = badName === undefined ? findObstacle(machine, folder, name) : ([name, badName] as const);
    if (obstacle) skipped.set(...obstacle);
    else if (isReadOnly(machine, folder, name)) skipped.set(name, 'it is read-only');
    else if (!local.has(name) && exists(machine, pathOf(machine, folder, name))) {
      const old = removed.get(foldedName(name));
      for (const one of [name, old ?? name]) skipped.set(one, 'this disk has another file by the same name');
      if (old !== undefined) respelled.set(old, name);
    }
  }
  for (const name of namesThatDifferOnlyInCase([...merged.keys()])) {
    skipped.set(name, "another file's name differs from its own only in case");
  }
  return { skipped, respelled };
}
