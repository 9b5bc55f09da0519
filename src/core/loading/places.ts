import type { NotLoadedReason } from './not-loaded';
import type { Setup } from './setup';

export const INDEX_FILE_NAME = 'MEMORY.md';

/**
 * The rule in which we put local instructions where a project uses AGENTS.md. A CLAUDE.local.md would keep AGENTS.md
 * from loading, and a rule doesn't.
 */
export const PERSONAL_RULE_FILE_NAME = 'personal.local.md';

/** Where Claude Code looks in one folder of a project. */
export function instructionPathsIn({ machine: { paths } }: Setup, folder: string) {
  return {
    claude: [paths.join(folder, 'CLAUDE.md'), paths.join(folder, '.claude', 'CLAUDE.md')],
    rules: paths.join(folder, '.claude', 'rules'),
    local: paths.join(folder, 'CLAUDE.local.md'),
    agents: [paths.join(folder, 'AGENTS.md'), paths.join(folder, '.claude', 'AGENTS.md')],
  } as const;
}

export function managedAndGlobalPaths({ machine: { paths, managedDir }, configDir }: Setup) {
  return {
    managed: { claude: paths.join(managedDir, 'CLAUDE.md'), rules: paths.join(managedDir, '.claude', 'rules') },
    global: { claude: paths.join(configDir, 'CLAUDE.md'), rules: paths.join(configDir, 'rules') },
  } as const;
}

/** The start folder and its parents, outermost first. */
export const startFolderAndParents = ({ machine, project }: Setup): string[] =>
  project ? machine.paths.chain(project.cwd) : [];

/** Why Claude Code passes over the project files at `path`, in one of the start folders. Local files are exempt. */
export function whyProjectFileIsSkipped(
  { machine, project, configDir }: Setup,
  folder: string,
  path: string,
): NotLoadedReason | undefined {
  const { paths, home } = machine;
  if (!project) return undefined;
  const { cwd, checkout = cwd, root } = project;
  if (paths.within(checkout, root) && paths.within(folder, root) && !paths.within(folder, checkout)) {
    return { code: 'main-checkout' };
  }
  const usual = paths.join(home, '.claude');
  const homeIsProject = paths.same(home, cwd) || paths.same(home, checkout);
  const inUnusedConfig = paths.same(folder, home) && paths.within(path, usual) && !paths.same(configDir, usual);
  return inUnusedConfig && !homeIsProject ? { code: 'other-config' } : undefined;
}
