import * as v from 'valibot';
import { readParsed, type TextFile } from '../base/files';
import type { Machine } from '../base/machine';
import { withoutBom } from '../base/text';

export const MAX_ACCOUNT_FILE_BYTES = 256 * 1024 * 1024;

const approval = v.object({ hasClaudeMdExternalIncludesApproved: v.literal(true) });

/** `.claude.json` also holds account data, so only the project paths and one flag are kept. */
function parse({ text }: TextFile): { path: string; allowsExternal: boolean }[] {
  try {
    const { projects } = v.parse(
      v.object({ projects: v.record(v.string(), v.unknown()) }),
      JSON.parse(withoutBom(text)),
    );
    return Object.entries(projects).map(([path, values]) => ({ path, allowsExternal: v.is(approval, values) }));
  } catch {
    return [];
  }
}

/** The projects that a `.claude.json` knows. */
export function projectsInClaudeJson(machine: Machine, path: string): ReturnType<typeof parse> {
  const read = readParsed(machine, path, parse, MAX_ACCOUNT_FILE_BYTES);
  return read.kind === 'read' ? read.value : [];
}
