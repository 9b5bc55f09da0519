import { exists, listFolderSorted, markdownFiles } from '../base/files';
import type { SkippedFile } from './not-loaded';
import { INDEX_FILE_NAME, instructionPathsIn, managedAndGlobalPaths } from './places';
import type { Setup } from './setup';

/** Spellings such as `claude.md`, `.claude.md` or `CLAUDE.md.txt`. */
const LIKE_CLAUDE = /^\.?claude\.(?:md|markdown|md\.(?:md|txt))$/i;
/** Spellings such as `.claude.local.md`, `CLAUDE-local.md`, `CLAUDE.md.local` or `AGENTS.local.md`. */
const LIKE_LOCAL = /^\.?(?:claude|agents)(?:[._-]local\.md(?:\.txt)?|\.md\.local)$/i;
const LIKE_AGENTS = /^\.?agents\.md$/i;

/** A file that Claude Code reads, and the words for it. */
interface ProperFile {
  readonly properPath: string;
  readonly instead: string;
}

/** The file that one of this name was meant to be, in a folder of the project or in the `.claude` of that folder. */
function properFileInProject(
  setup: Setup,
  folder: string,
  isInDotClaude: boolean,
  name: string,
): ProperFile | undefined {
  const { claude, local, agents } = instructionPathsIn(setup, folder);
  const at = isInDotClaude ? 1 : 0;
  if (LIKE_CLAUDE.test(name)) return { properPath: claude[at], instead: 'CLAUDE.md, spelled exactly so' };
  if (LIKE_AGENTS.test(name)) return { properPath: agents[at], instead: 'AGENTS.md, spelled exactly so' };
  if (!LIKE_LOCAL.test(name)) return undefined;
  if (isInDotClaude) return { properPath: local, instead: 'CLAUDE.local.md beside .claude, not inside it' };
  const detail = /agents/i.test(name) ? 'but no local AGENTS file' : 'spelled exactly so';
  return { properPath: local, instead: `CLAUDE.local.md, ${detail}` };
}

function properFileInConfig(setup: Setup, name: string): ProperFile | undefined {
  const properPath = managedAndGlobalPaths(setup).global.claude;
  if (LIKE_CLAUDE.test(name)) return { properPath, instead: 'CLAUDE.md, spelled exactly so' };
  return LIKE_LOCAL.test(name) ? { properPath, instead: 'only CLAUDE.md and rules in the config folder' } : undefined;
}

/** Files that look as if Claude Code should read them, in places or under names that it never tries. */
export function misplacedFiles(setup: Setup): SkippedFile[] {
  const { machine, project, configDir, autoMemory, label } = setup;
  const { paths, managedDir } = machine;
  const misplaced = (path: string, proper: ProperFile | undefined): SkippedFile[] =>
    proper && proper.properPath !== path && exists(machine, path)
      ? [{ path, reason: { code: 'wrong-place', ...proper } }]
      : [];
  const misnamedIn = (folder: string, properFileOf: (name: string) => ProperFile | undefined): SkippedFile[] =>
    listFolderSorted(machine, folder).flatMap(({ name }) => {
      const proper = properFileOf(name);
      return proper ? misplaced(paths.join(folder, name), proper) : [];
    });

  const folders = [...new Set(project ? [project.checkout ?? project.cwd, project.cwd] : [])];
  const ownIndex = paths.join(autoMemory?.dir ?? '', INDEX_FILE_NAME);
  const index = { properPath: ownIndex, instead: autoMemory ? label(ownIndex) : "each project's own index" };
  const strayIndexes = [
    configDir,
    paths.join(configDir, 'memory'),
    ...folders.map((folder) => paths.join(folder, '.claude')),
    ...folders,
  ].map((folder) => paths.join(folder, INDEX_FILE_NAME));
  const managedRules = managedAndGlobalPaths(setup).managed.rules;
  return [
    ...misnamedIn(configDir, (name) => properFileInConfig(setup, name)),
    ...folders.flatMap((folder) => [
      ...misnamedIn(folder, (name) => properFileInProject(setup, folder, false, name)),
      ...misnamedIn(paths.join(folder, '.claude'), (name) => properFileInProject(setup, folder, true, name)),
    ]),
    ...strayIndexes.flatMap((path) => misplaced(path, index)),
    ...markdownFiles(machine, paths.join(managedDir, 'rules')).flatMap((path) =>
      misplaced(path, { properPath: paths.join(managedRules, paths.basename(path)), instead: label(managedRules) }),
    ),
  ];
}
