// What an agent sends, and how its paths are read.
import { exists } from '../../base/files';
import type { Proposal } from '../../model/proposals';
import { storesThatAreOpen, type Snapshot } from '../../model/snapshot';

/** A file with a quote from it, a commit, or a conversation with or without a quote. */
export interface EvidenceRequest {
  readonly path?: string | undefined;
  readonly quote?: string | undefined;
  readonly commit?: string | undefined;
  readonly session?: string | undefined;
}

/** A proposal as it arrives. Nothing in it has been verified. */
export interface ProposalRequest {
  readonly action: Proposal['action'];
  readonly path?: string | undefined;
  readonly quote?: string | undefined;
  readonly text?: string | undefined;
  readonly title?: string | undefined;
  readonly type?: string | undefined;
  readonly reason: string;
  readonly evidence?: readonly EvidenceRequest[] | undefined;
}

/**
 * The existing files that an agent may mean by a path, the likeliest first. A relative path is read from the start folder,
 * from the top of the project and from each store.
 */
export function pathsMeantBy(snapshot: Snapshot, written: string): string[] {
  const { machine, project } = snapshot.setup;
  const { paths, home } = machine;
  if (written.includes('\0')) return [];
  const path = written.startsWith('~/') ? paths.join(home, written.slice(2)) : written;
  const stores = storesThatAreOpen(snapshot).map(({ dir }) => dir);
  const folders = [project?.cwd ?? home, project?.checkout ?? [], stores].flat();
  return [...new Set(folders.map((folder) => paths.resolve(folder, path)))].filter((one) => exists(machine, one));
}

/** The one of these files that an agent means by a path, under any of its names. */
export function findFileMeantBy<T extends { readonly path: string }>(
  snapshot: Snapshot,
  files: readonly T[],
  written: string,
): T | undefined {
  const { paths, disk } = snapshot.setup.machine;
  const meant = pathsMeantBy(snapshot, written);
  const byName = meant.flatMap((path) => files.find((file) => paths.same(file.path, path)) ?? []);
  const real = meant.map((path) => disk.realPath(path));
  return byName[0] ?? files.find((file) => real.some((path) => paths.same(disk.realPath(file.path), path)));
}
