import { readArchiveEntries, type ArchiveOrigin } from '../../model/archived-entries';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { contentAt, textContent, type FileChange } from '../../plan/plan';

/**
 * When this project adopts the store `from`, rewrites the archive's records of that store and its project, so that
 * restoring one of those entries puts it here.
 */
export function redirectArchiveOrigins(snapshot: Snapshot, from: string, to: string): FileChange[] {
  const { machine, project } = snapshot.setup;
  const { paths, disk } = machine;
  // A project whose folder is still there keeps its own instructions.
  const goneFolders = (findStoreByFolder(snapshot, from)?.external?.projects ?? []).filter(
    (one) => disk.stat(one).kind === 'missing',
  );
  const moves = [[from, to], ...(project ? goneFolders.map((folder) => [folder, project.root]) : [])];
  function moved(path: string): string {
    const [old, now] = moves.find(([folder = '']) => paths.within(path, folder)) ?? [];
    return old === undefined || now === undefined ? path : paths.join(now, paths.relative(old, path));
  }
  return readArchiveEntries(machine)
    .filter(({ origin }) => origin.path !== '' && moved(origin.path) !== origin.path)
    .map(({ record, origin }): FileChange => {
      const followed: ArchiveOrigin = {
        ...origin,
        path: moved(origin.path),
        store: origin.store && moved(origin.store),
        listedIn: origin.listedIn && moved(origin.listedIn),
        links: origin.links?.map((link) => ({ ...link, path: moved(link.path) })),
        project: project?.root,
      };
      const after = textContent(`${JSON.stringify(followed, null, 2)}\n`);
      return { path: record, role: 'archive', before: contentAt(machine, record), after };
    });
}
