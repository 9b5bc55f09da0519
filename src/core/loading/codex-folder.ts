import { decodeUtf8 } from '../base/files';
import type { Machine } from '../base/machine';
import type { CodexSkipReason } from './codex-not-loaded';
import { leadsNowhere } from './codex-toml';

/** Codex takes the start of a file of any size. We read no more than this of it. */
const MOST_BYTES_READ = 4 * 1024 * 1024;

/** A regular file under one of the names that Codex looks for. */
export interface FoundFile {
  readonly kind: 'file';
  readonly path: string;
  readonly size: number;
  readonly content: Uint8Array;
}

/** What is under such a name. Codex goes on to the next name after `no-file`, such as a folder or a dead link. */
type Candidate = FoundFile | { readonly kind: 'no-file' | 'failed'; readonly path: string; readonly cause: string };

/** The file that Codex takes from one folder, and why it takes none of the others. */
export interface FolderChoice {
  readonly chosen: Candidate | undefined;
  readonly skipped: readonly { readonly path: string; readonly reason: CodexSkipReason }[];
}

/** Unlike for JavaScript's `trim`, a BOM is text to Codex, and U+0085 is white space. */
const NOT_WHITE_SPACE = /\P{White_Space}/u;

/** Where the first character is that isn't white space, or -1. */
export const startOfText = (text: string): number => text.search(NOT_WHITE_SPACE);

export function trimAsCodex(text: string): string {
  let end = text.length;
  while (end > 0 && !NOT_WHITE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(Math.max(startOfText(text), 0), end);
}

export const hasText = (content: Uint8Array): boolean => startOfText(decodeUtf8(content)) >= 0;

function readCandidate(machine: Machine, path: string): Candidate | undefined {
  const stat = machine.disk.stat(path);
  if (stat.kind === 'missing') return undefined;
  if (stat.kind === 'failed') {
    return { kind: leadsNowhere(machine, path) ? 'no-file' : 'failed', path, cause: stat.cause };
  }
  if (stat.kind === 'folder') return { kind: 'no-file', path, cause: 'it is a folder' };
  if (stat.kind === 'other') return { kind: 'no-file', path, cause: 'it is not a regular file' };
  const content = machine.disk.read(path, stat.size > MOST_BYTES_READ ? MOST_BYTES_READ : undefined);
  return 'kind' in content ? { ...content, path } : { kind: 'file', path, size: stat.size, content };
}

/** In a project's folder Codex takes the first file, even an empty one. In its own folder it takes the first with text. */
export function chooseInFolder(
  machine: Machine,
  folder: string,
  names: readonly string[],
  layer: 'global' | 'project',
): FolderChoice {
  const found = [...new Set(names)].flatMap((name) => readCandidate(machine, machine.paths.join(folder, name)) ?? []);
  const isEmpty = (one: Candidate): boolean => one.kind === 'file' && !hasText(one.content);
  const chosen = found.find((one) =>
    layer === 'global' ? one.kind === 'file' && !isEmpty(one) : one.kind !== 'no-file',
  );
  function whySkipped(one: Candidate): CodexSkipReason | undefined {
    if (one.kind !== 'file') return { code: 'unreadable', cause: one.cause };
    if (isEmpty(one)) return { code: 'empty' };
    if (!chosen || machine.paths.same(one.path, chosen.path)) return undefined;
    return { code: 'hidden', other: chosen.path, isOtherEmpty: isEmpty(chosen) };
  }
  const skipped = found.flatMap((one) => {
    const reason = whySkipped(one);
    return reason ? [{ path: one.path, reason }] : [];
  });
  return { chosen: chosen && isEmpty(chosen) ? undefined : chosen, skipped };
}
