import { exists, listFolderSorted, markdownFiles } from '../base/files';
import type { SkippedFile } from './not-loaded';
import { INDEX_FILE_NAME, managedAndGlobalPaths } from './places';
import type { Setup } from './setup';

const NAMES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'];

/** Files that look as if Claude Code should read them, in places or under names that it never tries. */
export function misplacedFiles(setup: Setup): SkippedFile[] {
  const { machine, project, configDir, autoMemory, label } = setup;
  const { paths, managedDir } = machine;
  /** Those of `candidates` that exist. `what` says what Claude Code reads instead. */
  const misplaced = (what: string, candidates: readonly string[]): SkippedFile[] =>
    candidates
      .filter((path) => exists(machine, path))
      .map((path) => ({ path, reason: { code: 'wrong-place', instead: what } }));

  const folders = [...new Set(project ? [project.checkout ?? project.cwd, project.cwd] : [])];
  const miscased = [configDir, ...folders, ...folders.map((folder) => paths.join(folder, '.claude'))].flatMap(
    (folder) =>
      listFolderSorted(machine, folder).flatMap(({ name }) => {
        const proper = NAMES.find((known) => known !== name && known.toLowerCase() === name.toLowerCase());
        return proper ? misplaced(`${proper}, spelled with those capitals`, [paths.join(folder, name)]) : [];
      }),
  );
  const ownIndex = autoMemory && paths.join(autoMemory.dir, INDEX_FILE_NAME);
  const strayIndexes = [configDir, ...folders.map((folder) => paths.join(folder, '.claude'))]
    .flatMap((folder) => [paths.join(folder, INDEX_FILE_NAME), paths.join(folder, 'memory', INDEX_FILE_NAME)])
    .concat(folders.map((folder) => paths.join(folder, INDEX_FILE_NAME)));
  return [
    ...miscased,
    ...folders.flatMap((folder) => [
      ...misplaced('CLAUDE.local.md beside .claude, not inside it', [paths.join(folder, '.claude', 'CLAUDE.local.md')]),
      ...misplaced('CLAUDE.local.md, but no local AGENTS file', [paths.join(folder, 'AGENTS.local.md')]),
    ]),
    ...misplaced('only CLAUDE.md and rules in the config folder', [paths.join(configDir, 'CLAUDE.local.md')]),
    ...misplaced(ownIndex ? label(ownIndex) : "each project's own index", strayIndexes),
    ...misplaced(
      label(managedAndGlobalPaths(setup).managed.rules),
      markdownFiles(machine, paths.join(managedDir, 'rules')),
    ),
  ];
}
