// Skills, commands and subagents' definitions. They aren't memory, but they can point to it.
import { readDefinitionFiles } from '../loading/definition-files';
import { readFrontmatter } from '../markdown/frontmatter';
import type { MemoryPage } from './page';
import type { Snapshot } from './snapshot';

/** The Markdown files of skills, commands and subagents, as pages. */
export function skillCommandAndAgentPages({ setup, stores }: Snapshot): MemoryPage[] {
  return readDefinitionFiles(setup).files.map(({ path, file }): MemoryPage => {
    const { text: source, utf8 } = file;
    const memory = stores.find(({ subagent }) => subagent?.definition === path)?.store;
    return { kind: 'definition', path, source, utf8, memory, file, bodyLine: readFrontmatter(source).bodyLine };
  });
}
