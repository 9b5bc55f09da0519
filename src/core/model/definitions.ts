// Skills, commands and subagents' definitions, and the files that only other agents read. They aren't memory, but they
// can point to it, go out of date and hold secrets as it can.
import { cached } from '../base/cache';
import { instructionFilesOf } from '../loading/context';
import { readDefinitionFiles, readUnloadedAgentsFiles, type DefinitionFile } from '../loading/definition-files';
import { readFrontmatter } from '../markdown/frontmatter';
import type { MemoryPage } from './page';
import type { Snapshot } from './snapshot';

/** A definition, or an AGENTS.md that Claude Code doesn't load. */
export type DefinitionOrAgentsFile = Pick<DefinitionFile, 'path' | 'file' | 'isGlobal' | 'skillFolder'>;

function pageOf({ stores }: Snapshot, { path, file }: DefinitionOrAgentsFile): MemoryPage {
  const { text: source, utf8 } = file;
  const memory = stores.find(({ subagent }) => subagent?.definition === path)?.store;
  return { kind: 'definition', path, source, utf8, memory, file, bodyLine: readFrontmatter(source).bodyLine };
}

/** The Markdown files of skills, commands and subagents, as pages. */
export const skillCommandAndAgentPages = (snapshot: Snapshot): MemoryPage[] =>
  readDefinitionFiles(snapshot.setup).files.map((definition) => pageOf(snapshot, definition));

/** The project's AGENTS.md files that Claude Code doesn't load, as pages. */
export const unloadedAgentsPages = (snapshot: Snapshot): MemoryPage[] =>
  readUnloadedAgentsFiles(snapshot).files.map((file) => pageOf(snapshot, file));

/** The definitions and the unloaded AGENTS.md files, each once. One that is imported is an instruction file instead. */
export const definitionsAndAgentsFilesOf = cached((snapshot: Snapshot): DefinitionOrAgentsFile[] => {
  const { disk } = snapshot.setup.machine;
  const seen = new Set(instructionFilesOf(snapshot).map(({ realPath }) => realPath));
  const all = [...readDefinitionFiles(snapshot.setup).files, ...readUnloadedAgentsFiles(snapshot).files];
  // The project's come first, since a user's skill may be a link to one of them.
  return all
    .sort((a, b) => Number(a.isGlobal) - Number(b.isGlobal))
    .filter(({ path }) => {
      const realPath = disk.realPath(path);
      return !seen.has(realPath) && seen.add(realPath);
    });
});
