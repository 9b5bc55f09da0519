import { listFolderSorted, markdownFiles, readParsed, type TextFile } from '../base/files';
import { readFrontmatter, singleWordField } from '../markdown/frontmatter';
import type { Setup } from './setup';

/** A subagent that has memory of its own, or a subagent's store whose definition is missing. */
export interface Subagent {
  readonly name: string;
  readonly scope: 'user' | 'project' | 'local';
  /** Its store, which need not exist yet. */
  readonly dir: string;
  /** The file that gives it this memory. A store without one is never loaded. */
  readonly definition: string | undefined;
}

const SCOPES = ['user', 'project', 'local'] as const;

function parseDefinition({ text }: TextFile) {
  const frontmatter = readFrontmatter(text);
  const memory = singleWordField(frontmatter, 'memory');
  return { name: frontmatter.fields.get('name'), scope: SCOPES.find((scope) => scope === memory) };
}

/** The subagents that have memory, and the stores in this project that no subagent claims. */
export function findSubagents({
  machine,
  project,
  configDir,
}: Pick<Setup, 'machine' | 'project' | 'configDir'>): Subagent[] {
  const { paths } = machine;
  const parents = {
    user: paths.join(configDir, 'agent-memory'),
    project: project && paths.join(project.cwd, '.claude', 'agent-memory'),
    local: project && paths.join(project.cwd, '.claude', 'agent-memory-local'),
  };
  const top = project?.checkout ?? machine.home;
  const projectFolders = project ? paths.chain(project.cwd).filter((folder) => paths.within(folder, top)) : [];
  const weakestFirst = [
    paths.join(configDir, 'agents'),
    ...[...projectFolders, ...(project ? [project.cwd] : []), machine.managedDir].map((folder) =>
      paths.join(folder, '.claude', 'agents'),
    ),
  ];

  const defined = new Map<string, Subagent>();
  for (const definition of [...new Set(weakestFirst)].flatMap((folder) => markdownFiles(machine, folder))) {
    const read = readParsed(machine, definition, parseDefinition);
    if (read.kind !== 'read' || !read.value.name) continue;
    const { name, scope } = read.value;
    const parent = scope && parents[scope];
    if (parent) defined.set(name, { name, scope, definition, dir: paths.join(parent, name.replace(/[^\w-]/g, '-')) });
    else defined.delete(name);
  }

  const unclaimed = (['project', 'local'] as const).flatMap((scope) => {
    const parent = parents[scope];
    if (!parent) return [];
    return listFolderSorted(machine, parent)
      .map(({ name }) => ({ name, scope, definition: undefined, dir: paths.join(parent, name) }))
      .filter(({ dir }) => machine.disk.stat(dir).kind === 'folder')
      .filter(({ dir }) => ![...defined.values()].some((agent) => paths.same(agent.dir, dir)));
  });
  return [...[...defined.values()].sort((a, b) => a.name.localeCompare(b.name)), ...unclaimed];
}
