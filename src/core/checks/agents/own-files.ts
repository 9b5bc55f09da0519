// Which instruction files the checks on other agents look at, and what they may do with them.
import { readText } from '../../base/files';
import type { OneSourceEdit } from '../../edits/agents/one-source';
import { visibleToGit } from '../../edits/git-ignore';
import type { CodexContext } from '../../loading/codex';
import type { Setup } from '../../loading/setup';
import type { Fix } from '../shared/report';

/** A path in another tool's folder, such as `.cursor/`, or in a copy of other people's work, such as `vendor/`. */
const NOT_ITS_OWN =
  /(?:^|\/)(?:\.(?!claude\/(?:AGENTS|CLAUDE))[^/]+|skills|vendor|third[_-]party|examples?|templates?|fixtures)\//;

/** Whether a path, with its links followed, lies in the project. */
export function isInProject({ machine: { paths, disk }, project }: Setup, path: string): boolean {
  return project !== undefined && paths.within(disk.realPath(path), project.checkout ?? project.cwd);
}

/** Whether a CLAUDE.md or an AGENTS.md is meant for work on this project. */
export function isProjectsOwn({ machine: { paths }, project }: Setup, path: string): boolean {
  const top = project?.checkout ?? project?.cwd;
  return top !== undefined && paths.within(path, top) && !NOT_ITS_OWN.test(paths.slashed(paths.relative(top, path)));
}

/** Whether git is told to keep a file from the team. */
export const isPrivate = ({ machine, project }: Setup, path: string): boolean =>
  project?.checkout !== undefined && !visibleToGit(machine, path) && machine.isTracked(path) !== true;

/**
 * Whether the repository's config.toml has a setting that Codex ignores here. It follows that setting for those who have
 * trusted the project, so their result may differ.
 */
export const hasIgnoredSetting = ({ machine }: Setup, { notLoaded }: CodexContext, name: string): boolean =>
  notLoaded.some(({ code, path }) => code === 'config-ignored' && readText(machine, path)?.includes(name));

/**
 * The fix that makes AGENTS.md the one source. There is none if Claude Code wouldn't load the import, or if text would
 * pass between a private file and the team's.
 */
export function oneSourceFixes(setup: Setup, title: string, edit: OneSourceEdit): Fix[] {
  const { machine, project, externalApproved } = setup;
  const { claude, agents, shares } = edit;
  const mayImport = externalApproved || (project !== undefined && machine.paths.within(agents, project.cwd));
  if (!mayImport || setup.excluded(agents) || !isInProject(setup, agents)) return [];
  const changesReaders = isPrivate(setup, claude) ? shares && !isPrivate(setup, agents) : isPrivate(setup, agents);
  return changesReaders ? [] : [{ title, action: { kind: 'one-source', ...edit } }];
}
