// The files of a commit, and how two commits differ.
import { GitFailure, splitGitOutput, STOP_READING, type GitRunner } from './git';

/** A file, a link or a submodule of a commit. */
interface TreeEntry {
  readonly kind: 'file' | 'link' | 'submodule';
  readonly hash: string;
  readonly size: number;
}

/** A commit's entries, by their paths from the top, with forward slashes. */
export type Tree = ReadonlyMap<string, TreeEntry>;

const KINDS_BY_MODE: Readonly<Record<string, TreeEntry['kind']>> = { 120000: 'link', 160000: 'submodule' };

/** Stops after `most` entries. */
export async function readTree(git: GitRunner, commit: string, most = Infinity): Promise<Tree> {
  const lines: string[] = [];
  await git(
    ['ls-tree', '-r', '-z', '--long', '--full-tree', commit],
    '\0',
    (line) => lines.push(line) >= most && STOP_READING,
  );
  const tree = new Map<string, TreeEntry>();
  for (const line of lines) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    const [mode = '', , hash = '', size = ''] = line.slice(0, tab).split(/ +/);
    if (size === 'BAD') throw new GitFailure(`this clone lacks the contents of some files, such as ${path}`);
    tree.set(path, { kind: KINDS_BY_MODE[mode] ?? 'file', hash, size: Number(size) || 0 });
  }
  return tree;
}

/** The new path of each file that was renamed between two commits, by its old path. */
export async function readRenames(git: GitRunner, from: string, to: string): Promise<Map<string, string>> {
  const args = ['diff-tree', '-r', '-z', '-M', '-l2000', '--diff-filter=R', '--name-status', from, to];
  // Each rename is a status, the old path and the new one.
  const fields = await splitGitOutput(git, args);
  return new Map(fields.flatMap((path, at) => (at % 3 === 1 ? [[path, fields[at + 1] ?? path] as const] : [])));
}
