// Gives each merged file its name, and makes links follow the files that are renamed.
import { decodeUtf8, encodeUtf8 } from '../../../base/files';
import type { Machine } from '../../../base/machine';
import { applySplices } from '../../../base/text';
import { nameFieldSplices } from '../../../edits/topic-file';
import { INDEX_FILE_NAME } from '../../../loading/places';
import { readFrontmatter } from '../../../markdown/frontmatter';
import { findAllLinks } from '../../../markdown/links';
import { formatReferenceTarget } from '../../../model/relink';
import { linkResolver } from '../../../model/stores/resolve-links';
import { nameKey, type FileMatch } from './match-files';
import { isMergeable } from './merge-file';
import { pathOf, type FolderFiles, type SyncedFolder } from './synced-folder';

/** A rename beats the old name, and of two renames the remote's wins. */
export function wantedName({ base, local, remote, name }: FileMatch): string {
  return name ?? (remote === base ? local : remote) ?? remote ?? local ?? base ?? '';
}

/** Gives a function that spells each folder of a name as it was first spelled, and adds the folders to `taken`. */
function folderSpeller(taken: Set<string>): (name: string) => string {
  const spellings = new Map([[nameKey(INDEX_FILE_NAME), `${INDEX_FILE_NAME}-2`]]);
  return (name) => {
    const parts = name.split('/');
    let path = '';
    for (const part of parts.slice(0, -1)) {
      const key = nameKey(path + part);
      if (!spellings.has(key)) spellings.set(key, path + part);
      taken.add(key);
      path = `${spellings.get(key) ?? ''}/`;
    }
    return path + (parts.at(-1) ?? '');
  };
}

/**
 * Names for a store's topics that differ on every system. The remote's files choose first, and a topic whose name is
 * taken gets a number, as in Adopt. It gets none of the names in `used`.
 */
export function uniqueNames(matches: readonly FileMatch[], used: () => Iterable<string>): Map<FileMatch, string> {
  const taken = new Set([nameKey(INDEX_FILE_NAME)]);
  const spell = folderSpeller(taken);
  const turnOf = (match: FileMatch): number => Number(wantedName(match) !== match.remote) * 2 + Number(!match.local);
  const wanted = matches
    .map((match) => ({ match, name: wantedName(match), turn: turnOf(match) }))
    .sort((a, b) => a.turn - b.turn || (a.name < b.name ? -1 : 1))
    .map(({ match, name }) => [match, name.includes('/') ? spell(name) : name] as const);
  const clashing = wanted.filter(([, name]) => taken.size === taken.add(nameKey(name)).size);
  const names = new Map(wanted);
  if (clashing.length > 0) for (const name of used()) taken.add(nameKey(name));
  const lastNumbers = new Map<string, number>();
  for (const [match, name] of clashing) {
    const numbered = (number: number): string => `${name.slice(0, -3)}-${number}.md`;
    let number = lastNumbers.get(nameKey(name)) ?? 2;
    while (taken.has(nameKey(numbered(number)))) number++;
    lastNumbers.set(nameKey(name), number);
    taken.add(nameKey(numbered(number)));
    names.set(match, numbered(number));
  }
  return names;
}

/** One version of a store as it would be had it made these renames itself. The files still go by their old names. */
export function withLinksFollowing(
  machine: Machine,
  folder: SyncedFolder,
  files: FolderFiles,
  renames: ReadonlyMap<string, string>,
): FolderFiles {
  if (renames.size === 0) return files;
  const at = (name: string): string => pathOf(machine, folder, name);
  const newPaths = new Map([...renames].map(([from, to]) => [at(from), at(to)]));
  const pages = [...files].map(([file, bytes]) => {
    const source = isMergeable(bytes) ? decodeUtf8(bytes) : '';
    const { fields, bodyLine } = readFrontmatter(source);
    return { file, bytes, source, bodyLine, path: at(file), name: fields.get('name') };
  });
  const resolve = linkResolver(machine, folder.dir, pages);
  return new Map(
    pages.map(({ file, bytes, source, bodyLine, path }) => {
      const newPath = newPaths.get(path);
      const links = findAllLinks(source, bodyLine, (link) => newPaths.has(resolve(link, path) ?? ''));
      const splices = links.flatMap((link) => {
        const target = newPaths.get(resolve(link, path) ?? '');
        if (target === undefined || link.kind === 'labelled') return [];
        return { ...link.at, text: formatReferenceTarget(machine, { ...link, path: target }, newPath ?? path, target) };
      });
      const name = newPath === undefined ? [] : nameFieldSplices(source, machine.paths.basename(newPath).slice(0, -3));
      const all = [...splices, ...name];
      return [file, all.length > 0 ? encodeUtf8(applySplices(source, all)) : bytes];
    }),
  );
}
