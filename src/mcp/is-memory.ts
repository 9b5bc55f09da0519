// Tells memory from the other files that a snapshot holds. A link, an import or a setting can bring any file into a
// snapshot, and a repository controls all three, so each file is judged by its real path.
import type { LoadedFile } from '../core/loading/instruction-file';
import { usualMemoryDir, type Setup } from '../core/loading/setup';
import { hasEntries } from '../core/loading/shown-files';
import type { ArchiveEntry } from '../core/model/archived-entries';
import type { Store } from '../core/model/stores/store';

const isMarkdownPath = (path: string): boolean => /\.md$/i.test(path);

/** The folders of the project. One that holds the config folder, as the home folder does, says nothing of a file. */
function projectFolders({ machine: { paths }, project, configDir }: Setup): string[] {
  const folders = project ? [project.checkout ?? project.cwd, project.root] : [];
  return folders.filter((folder) => !paths.within(configDir, folder));
}

const isInProject = (setup: Setup, path: string): boolean =>
  projectFolders(setup).some((folder) => setup.machine.paths.within(path, folder));

/** Whether a store's folder is one, rather than a link or a setting that leads to other files. */
export function isMemoryStore(setup: Setup, { dir, index }: Store): boolean {
  const { machine, project, configDir, autoMemory } = setup;
  const { paths, disk } = machine;
  const realDir = disk.realPath(dir);
  const allProjects = disk.realPath(paths.join(configDir, 'projects'));
  if ([allProjects, ...projectFolders(setup)].some((folder) => paths.within(folder, realDir))) return false;

  const isPlaced = dir === autoMemory?.dir && autoMemory.placedByRepository;
  if (!project || (!isPlaced && !isInProject(setup, dir))) return true;
  if (isInProject(setup, realDir)) return paths.same(realDir, dir) || index !== undefined;
  if (paths.same(realDir, disk.realPath(usualMemoryDir(setup, project.root)))) return true;
  return isPlaced && !paths.within(realDir, allProjects);
}

/** Whether an index or a topic really lies in one of these stores, given by their real paths. */
export function isInStores({ machine: { paths, disk } }: Setup, realDirs: readonly string[], path: string): boolean {
  if (disk.linkTarget(path) === undefined) return true;
  const realPath = disk.realPath(path);
  return isMarkdownPath(realPath) && realDirs.some((dir) => paths.within(realPath, dir));
}

const INSTRUCTION_FILE_NAME = /^(?:CLAUDE(?:\.local)?|AGENTS)\.md$/i;

/** A path that leads through a folder named `rules`. */
const IN_RULES_FOLDER = /(?:^|[/\\])rules[/\\]/;

/** Whether a loaded file is Markdown that was written as instructions, or that such a file imports. */
export function isMemoryInstruction(setup: Setup, file: LoadedFile): boolean {
  const { paths } = setup.machine;
  const { path, realPath, layer, importers } = file;
  if (!hasEntries(file) || !isMarkdownPath(realPath)) return false;
  // Loading has held an import to the project, unless the user has allowed more.
  if (importers.length > 0) return true;

  const isUsers = layer === 'global' || layer === 'managed';
  const folder = projectFolders(setup).find((one) => paths.within(realPath, one));
  if (INSTRUCTION_FILE_NAME.test(paths.basename(path))) {
    return isUsers || folder !== undefined || paths.same(path, realPath);
  }
  if (folder === undefined) return isUsers || IN_RULES_FOLDER.test(realPath);
  return IN_RULES_FOLDER.test(paths.relative(folder, realPath));
}

/** Whether an archived entry holds its own text. One that was a link may hold any file's. */
export const isMemoryEntry = ({ machine: { disk } }: Setup, { file, origin }: ArchiveEntry): boolean =>
  origin.linkTarget === undefined && disk.linkTarget(file) === undefined;

/**
 * Whether an archived entry came from this project, whose stores and instruction files have the real paths `places`. Its
 * record names the project that was open, which says nothing of an entry from elsewhere.
 */
export function isArchivedFromHere(setup: Setup, places: ReadonlySet<string>, { origin }: ArchiveEntry): boolean {
  const { paths, disk } = setup.machine;
  if (origin.path === '') return false;
  const place = disk.realPath(origin.store ?? origin.path);
  if (places.has(place) || paths.within(place, disk.realPath(paths.join(setup.configDir, 'rules')))) return true;
  return origin.project === setup.project?.root && isInProject(setup, place);
}
