// Finds the copies that sync tools and merge tools leave beside a file.
import { cached } from '../../base/cache';
import { listFolderSorted, readText } from '../../base/files';
import { bodyLinesOf, linesMissingFrom } from '../../edits/conflicts';
import { readFrontmatter } from '../../markdown/frontmatter';
import type { FileToCheck } from '../claims/files-to-check';
import type { CheckInput } from './check';

/** A second version of a file, under a name that a tool made up. */
export interface ConflictCopy {
  readonly path: string;
  readonly source: string;
  readonly original: FileToCheck;
  /** Who makes such names, as words that can start a sentence. */
  readonly maker: string;
}

/** What a tool adds to a file's name. People choose names with a mark that `isAmbiguous` too. */
const MARKS: readonly { maker: string; mark: RegExp; isAmbiguous?: true }[] = [
  // notes.sync-conflict-20260102-030405-ABCDEFG.md
  { maker: 'Syncthing', mark: /\.sync-conflict-\d{8}-\d{6}(?:-\w+)?(?=\.md$)/ },
  // notes (conflicted copy 2026-01-02 030405).md, in any language as long as it has the date; notes_conflict-20260102-030405.md
  {
    maker: 'Dropbox or Nextcloud',
    mark: / \((?=[^()]*(?:[ck]onfli|競合|冲突|충돌|конфликт))(?=[^()]*(?:copy|\d{4}-\d\d-\d\d))[^()]*\)(?=\.md$)|_conflict-\d{8}-\d{6}(?=\.md$)/i,
  },
  // notes-DESKTOP-4F7K2QX.md
  { maker: 'OneDrive', mark: /-(?:DESKTOP|LAPTOP)-[A-Z\d]{6,8}(?:-\d)?(?=\.md$)/ },
  // notes.md.orig
  { maker: 'A merge or a patch', mark: /(?<=\.md)\.orig$/ },
  // notes 2.md, notes (1).md
  { maker: 'iCloud or another sync tool', mark: / (?:\d\d?|\(\d\d?\))(?=\.md$)/, isAmbiguous: true },
  // notes-Office-PC.md, notes-WS042.md: any name of a computer
  { maker: 'OneDrive', mark: /-(?=[A-Z])[^.]{0,40}(?:Mac|PC|[A-Z]-?\d)[^.]{0,20}(?=\.md$)/, isAmbiguous: true },
];

/** A name that Claude Code fixes, so that nobody numbers such files. */
const FIXED_NAME = /[/\\](?:CLAUDE(?:\.local)?|AGENTS|MEMORY)\.md$/;
const NUMBERED = /[ (]\d+\)?\.md$/;

/** Whether a file with an ambiguous name is a version of `original`, and not one such as "phase 2.md". */
function isVersionOf(original: FileToCheck, path: string, source: string): boolean {
  if ('store' in original && original.store.topics.get(path)?.item) return false;
  if (FIXED_NAME.test(original.path) && NUMBERED.test(path)) return true;
  const name = readFrontmatter(source).fields.get('name');
  if (name && original.kind === 'topic') return name === original.topic.name;
  const lines = linesMissingFrom([], bodyLinesOf(source));
  return linesMissingFrom(bodyLinesOf(original.source), lines).length * 2 <= lines.length;
}

/** The conflict copies of all files that are checked, by their own paths. */
export const conflictCopiesIn = cached(({ snapshot, docs }: CheckInput): ReadonlyMap<string, ConflictCopy> => {
  const { machine } = snapshot.setup;
  const { paths } = machine;
  const byPath = new Map(docs.map((doc) => [doc.path, doc]));

  function copyAt(folder: string, name: string): ConflictCopy[] {
    const { maker = '', mark, isAmbiguous } = MARKS.find((one) => one.mark.test(name)) ?? {};
    const original = mark && byPath.get(paths.join(folder, name.replace(mark, '')));
    if (!original) return [];
    const path = paths.join(folder, name);
    const source = readText(machine, path);
    if (source === undefined || (isAmbiguous && !isVersionOf(original, path, source))) return [];
    return [{ path, source, original, maker }];
  }
  const folders = new Set(docs.map(({ path }) => paths.dirname(path)));
  const copies = [...folders].flatMap((folder) =>
    listFolderSorted(machine, folder).flatMap(({ name, kind }) => (kind === 'file' ? copyAt(folder, name) : [])),
  );
  return new Map(copies.map((copy) => [copy.path, copy]));
});
