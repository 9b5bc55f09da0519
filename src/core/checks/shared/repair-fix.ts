import type { FileRepair } from '../../edits/file-repairs';
import type { Setup } from '../../loading/setup';
import type { Fix } from './report';

/** Repairs a whole file. */
export const repairFix = (title: string, repair: FileRepair): Fix => ({ title, action: { kind: 'repair', repair } });

/** Makes the file at `path` load, by importing it at the end of `importer`. */
export function importFix({ machine: { paths, disk }, label }: Setup, importer: string, path: string): Fix {
  const target = paths.slashed(paths.relative(paths.dirname(disk.realPath(importer)), path));
  return {
    title: `Import it from ${label(importer)}`,
    action: {
      kind: 'append',
      path: importer,
      text: `@${target.replaceAll(' ', '\\ ')}`,
      loads: path,
      summary: `${label(importer)} now imports ${label(path)}.`,
    },
  };
}
