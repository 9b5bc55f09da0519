import { isUtf8 } from 'node:buffer';
import { filesParsedBy } from './cache';
import { hashOf } from './ids';
import type { Disk, DiskFailure, FileStat, FolderItem, Machine } from './machine';
import { formatNumber } from './words';

/** Claude Code skips anything larger, and so do we. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;

export const NOT_UTF8_MESSAGE = 'it is not valid UTF-8; save it as UTF-8 first';

/** A file's bytes as text. `utf8` says whether they were valid. */
export interface TextFile {
  /** With its BOM, if it has one. Invalid bytes are replaced, as Claude Code replaces them. */
  readonly text: string;
  readonly utf8: boolean;
}

/** What came of reading a file: a value and the file's time, or the reason why there is none. */
export type ReadResult<T> =
  { readonly kind: 'read'; readonly value: T; readonly modified: number } | { readonly kind: 'missing' } | DiskFailure;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encodeUtf8 = (text: string): Uint8Array => encoder.encode(text);

/**
 * Changes the text that some bytes hold, and gives the same array if nothing changed. What isn't UTF-8 is read as
 * Latin-1, so that every other byte stays as it is.
 */
export function editBytesAsText(bytes: Uint8Array, change: (text: string) => string): Uint8Array {
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = Buffer.from(bytes).toString(encoding);
  const changed = change(text);
  return changed === text ? bytes : Buffer.from(changed, encoding);
}

function whyUnreadable(stat: FileStat, limit: number): string | undefined {
  if (stat.kind === 'folder') return 'it is a folder';
  if (stat.kind === 'other') return 'it is not a regular file';
  return stat.size > limit ? `it is larger than ${limit / 1024 / 1024} MiB` : undefined;
}

function readFound(disk: Disk, path: string, stat: FileStat, limit: number): ReadResult<Uint8Array> {
  const cause = whyUnreadable(stat, limit);
  if (cause) return { kind: 'failed', cause };
  const bytes = disk.read(path);
  return 'kind' in bytes ? bytes : { kind: 'read', value: bytes, modified: stat.modified };
}

/** A regular file's bytes, fresh from the disk. Pipes and devices are never opened. */
export function readBytes(
  { disk }: Pick<Machine, 'disk'>,
  path: string,
  limit = MAX_FILE_BYTES,
): ReadResult<Uint8Array> {
  const stat = disk.stat(path);
  return stat.kind === 'missing' || stat.kind === 'failed' ? stat : readFound(disk, path, stat, limit);
}

/**
 * Reads and parses a file. While the file has the same bytes, the same `parse` function gives the same object, even if
 * the file was touched or saved again. A file whose `stat` is unchanged is not read at all.
 */
export function readParsed<T>(
  machine: Machine,
  path: string,
  parse: (file: TextFile) => T,
  limit = MAX_FILE_BYTES,
): ReadResult<T> {
  const stat = machine.disk.stat(path);
  const files = filesParsedBy(machine.cache, parse);
  if (stat.kind === 'missing' || stat.kind === 'failed') {
    files.delete(path);
    return stat;
  }
  const { version, modified } = stat;
  const last = files.get(path);
  if (last?.version === version) return { kind: 'read', value: last.value, modified };

  const read = readFound(machine.disk, path, stat, limit);
  if (read.kind !== 'read') return read;
  const bytes = read.value;
  const hash = hashOf(bytes);
  const value = last?.hash === hash ? last.value : parse({ text: decodeUtf8(bytes), utf8: isUtf8(bytes) });
  files.set(path, { version, hash, value });
  return { kind: 'read', value, modified };
}

const asIs = (file: TextFile): TextFile => file;

export const readTextFile = (machine: Machine, path: string): ReadResult<TextFile> => readParsed(machine, path, asIs);

export function readText(machine: Machine, path: string): string | undefined {
  const read = readTextFile(machine, path);
  return read.kind === 'read' ? read.value.text : undefined;
}

export const exists = ({ disk }: Machine, path: string): boolean => disk.stat(path).kind !== 'missing';

/** A folder's items in code-unit order. A folder that can't be listed is reported and counts as empty. */
export function listFolderSorted({ disk }: Machine, folder: string, report?: (cause: string) => void): FolderItem[] {
  const items = disk.list(folder);
  if (!('kind' in items)) return items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  report?.(items.cause);
  return [];
}

/** Keeps a store that is set to a home folder, say, from being read whole. */
const WALK_LIMITS = { files: 20_000, depth: 16 } as const;

const LINKED_FOLDER = "it is a link to a folder, which Memory Lens doesn't follow";

/** Whether a link leads to a folder that a walk of `top` doesn't reach anyway. */
const leadsToOtherFolder = ({ disk, paths }: Machine, link: string, top: string): boolean =>
  disk.stat(link).kind === 'folder' && !paths.within(disk.realPath(link), disk.realPath(top));

/**
 * Every Markdown file below a folder, apart from hidden names. A linked folder and what is past a limit are left out,
 * and reported.
 */
export function walkMarkdownFiles(
  machine: Machine,
  top: string,
  report?: (folder: string, cause: string) => void,
): { path: string; isLink: boolean }[] {
  const files: { path: string; isLink: boolean }[] = [];
  const walk = (folder: string, depth: number): void => {
    if (depth > WALK_LIMITS.depth) return report?.(folder, `it lies more than ${WALK_LIMITS.depth} folders deep`);
    const lead = machine.paths.join(folder, 'x').slice(0, -1);
    for (const { name, kind } of listFolderSorted(machine, folder, (cause) => report?.(folder, cause))) {
      if (files.length > WALK_LIMITS.files) return;
      if (name.startsWith('.')) continue;
      const path = lead + name;
      if (kind === 'folder') walk(path, depth + 1);
      else if (/\.md$/i.test(name)) files.push({ path, isLink: kind === 'link' });
      else if (kind === 'link' && report && leadsToOtherFolder(machine, path, top)) report(path, LINKED_FOLDER);
    }
  };
  walk(top, 0);
  if (files.length > WALK_LIMITS.files) {
    report?.(top, `it holds more than ${formatNumber(WALK_LIMITS.files)} Markdown files, and the rest are left out`);
  }
  return files.slice(0, WALK_LIMITS.files);
}

export const markdownFiles = (machine: Machine, top: string): string[] =>
  walkMarkdownFiles(machine, top).map(({ path }) => path);

/** Every file below a folder, hidden or not. */
export const listFilesRecursively = (machine: Machine, folder: string): string[] =>
  listFolderSorted(machine, folder).flatMap(({ name, kind }) =>
    kind === 'folder'
      ? listFilesRecursively(machine, machine.paths.join(folder, name))
      : machine.paths.join(folder, name),
  );
