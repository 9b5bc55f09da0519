// Skills, commands and subagents' definitions. They aren't memory, but they can point to it.
import { markdownFiles, readTextFile } from '../base/files';
import { projectClaudeFolders } from '../loading/skills';
import { readFrontmatter } from '../markdown/frontmatter';
import type { MemoryPage } from './page';
import type { Snapshot } from './snapshot';

/**
 * The Markdown files of skills, commands and subagents: the user's, and the project's from the top of the checkout down
 * to the start folder. All Markdown files in a skill's folder count.
 */
export function skillCommandAndAgentPages({ setup, skills, stores }: Snapshot): MemoryPage[] {
  const { machine, configDir } = setup;
  const { paths } = machine;
  const inProject = projectClaudeFolders(setup);
  const folders = [
    ...skills.map(({ path }) => paths.dirname(path)),
    ...[configDir, ...inProject].flatMap((folder) => [paths.join(folder, 'commands'), paths.join(folder, 'agents')]),
  ];
  return [...new Set(folders.flatMap((folder) => markdownFiles(machine, folder)))].flatMap((path): MemoryPage[] => {
    const read = readTextFile(machine, path);
    if (read.kind !== 'read') return [];
    const { text: source, utf8 } = read.value;
    const memory = stores.find(({ subagent }) => subagent?.definition === path)?.store;
    return [
      { kind: 'definition', path, source, utf8, memory, file: read.value, bodyLine: readFrontmatter(source).bodyLine },
    ];
  });
}
