import { listFolderSorted, readParsed, type TextFile } from '../base/files';
import { readFrontmatter, singleWordField } from '../markdown/frontmatter';
import type { Setup } from './setup';

/** A Claude Code skill, as its SKILL.md describes it. */
export interface Skill {
  readonly name: string;
  readonly path: string;
  readonly scope: 'user' | 'project';
  readonly description: string | undefined;
  readonly body: string;
  /** Whether only the user can start it, so that Claude isn't told of it. */
  readonly isManual: boolean;
}

function parseSkill({ text }: TextFile) {
  const frontmatter = readFrontmatter(text);
  const { fields, body } = frontmatter;
  return {
    description: fields.get('description'),
    body,
    isManual: singleWordField(frontmatter, 'disable-model-invocation') === 'true',
  };
}

/** The `.claude` folders from the top of the checkout down to the start folder. */
export function projectClaudeFolders({ machine: { paths }, project }: Setup): string[] {
  return (project ? paths.chain(project.cwd) : [])
    .filter((folder) => paths.within(folder, project?.checkout ?? project?.cwd ?? ''))
    .map((folder) => paths.join(folder, '.claude'));
}

/** The user's skills, and those from the top of the checkout down to the start folder. */
export function findSkills(setup: Setup): Skill[] {
  const { machine, configDir } = setup;
  const { paths } = machine;
  const own = paths.join(configDir, 'skills');
  const inProject = projectClaudeFolders(setup).map((folder) => paths.join(folder, 'skills'));
  return [...new Set([own, ...inProject])].flatMap((folder) =>
    listFolderSorted(machine, folder).flatMap(({ name }): Skill[] => {
      const path = paths.join(folder, name, 'SKILL.md');
      const read = readParsed(machine, path, parseSkill);
      if (read.kind !== 'read') return [];
      return [{ name, path, scope: folder === own ? 'user' : 'project', ...read.value }];
    }),
  );
}
