// The only code that changes the user's files. Claude Code writes the same files at any moment and shares no lock,
// so every replacement keeps hold of what it displaced and reads it afterwards.
import { basename, dirname, join } from 'node:path';
import { hashOf } from '../../core/base/ids';
import { shortPath } from '../../core/base/paths';
import { merged } from '../../core/plan/merge';
import { ABSENT, Refusal, sameContent, type Change, type Content } from '../../core/plan/plan';
import { codeOf } from '../disk/errors';
import { keepBytes } from '../state/objects';
import {
  bestEffort,
  makePrivateFolder,
  syncFolder,
  withWriteError,
  writePrivate,
  type WriteContext,
} from '../state/write-context';
import { hasOtherNames, writeInPlace } from './hard-links';
import { contentAtRest, inodeAt, isReplaced } from './other-save';

const MAX_ATTEMPTS = 50;

/** A file no longer holds what a plan read. Planning again may succeed. */
export class ConcurrentWriteError extends Refusal {
  constructor({ machine }: WriteContext, path: string) {
    super(`${shortPath(machine, path)} changed while it was being edited, and was left as it is. Try again.`);
  }
}

/** The files beside `path` that stand in for it for a moment. Neither ends in `.md`, which Claude Code would index. */
export function scratchFor(path: string, token: string, at: number): { fresh: string; aside: string } {
  const stem = join(dirname(path), `.memory-lens-${token}-${at}`);
  return { fresh: `${stem}.new`, aside: `${stem}.old` };
}

/** One change on its way to the disk. */
export interface Write {
  readonly change: Change;
  readonly fresh: string;
  readonly aside: string;
  /** What `fresh` holds. */
  staged?: Content | undefined;
  /** What we last put at the path, and what that displaced. */
  last?: { readonly written: Content; readonly displaced: Content };
}

/** What a path holds once any write in progress has ended. Throws if other writes never pause. */
export function read(context: WriteContext, path: string): Content {
  const content = contentAtRest(context, path);
  if (!content) throw new ConcurrentWriteError(context, path);
  return content;
}

/**
 * The time that a file should keep. Claude is told a memory's age, and neither a restore nor a repair makes it newer.
 */
function timeToKeep({ role, stamp, keepsAge }: Change, currentTime: number | undefined): number | undefined {
  if (role === 'links' || keepsAge) return currentTime;
  return role === 'topic' ? stamp?.modified : undefined;
}

/** Writes the new content beside its file, with that file's mode and owner. A full disk shows here. */
export function stage(context: WriteContext, write: Write, content: Content): void {
  const { fs } = context;
  const { path, role, stamp } = write.change;
  withWriteError(context, path, () => {
    if (role === 'archive') makePrivateFolder(context, dirname(path));
    fs.rmSync(write.fresh, { force: true });
    write.staged = undefined;
    if (content.kind === 'absent') return fs.accessSync(dirname(path), fs.constants.W_OK);
    fs.mkdirSync(dirname(path), { recursive: true });
    if (content.kind === 'link') return fs.symlinkSync(content.target, write.fresh);

    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old) fs.accessSync(path, fs.constants.W_OK);
    const mode = old?.mode ?? stamp?.mode;
    fs.writeFileSync(write.fresh, content.bytes, {
      flag: 'wx',
      flush: true,
      mode: mode !== undefined || role === 'archive' ? 0o600 : 0o666,
    });
    if (old) bestEffort(() => fs.chownSync(write.fresh, old.uid, old.gid));
    if (mode !== undefined) bestEffort(() => fs.chmodSync(write.fresh, mode & 0o7777));
    const modified = timeToKeep(write.change, old?.mtimeMs);
    if (modified !== undefined) fs.utimesSync(write.fresh, Date.now() / 1000, modified / 1000);
  });
  write.staged = content;
}

/** Whether a hard link could be made. Some file systems have none. */
function tryHardLink({ fs }: WriteContext, from: string, to: string): boolean {
  try {
    fs.linkSync(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error;
    return false;
  }
}

/** Puts the staged content at the path, and gives what was really there. Gives nothing if it changed nothing. */
function swap(
  context: WriteContext,
  { change: { path }, fresh, aside }: Write,
  expected: Content,
  next: Content,
): Content | undefined {
  const { fs } = context;
  fs.rmSync(aside, { force: true });
  if (!sameContent(read(context, path), expected)) return undefined;
  try {
    if (next.kind === 'absent') fs.renameSync(path, aside);
    else if (next.kind === 'link') fs.symlinkSync(next.target, path);
    else if (expected.kind === 'absent') {
      // Unlike a rename, a link fails if someone has just created the file.
      if (tryHardLink(context, fresh, path)) fs.rmSync(fresh);
      else fs.renameSync(fresh, path);
    } else if (expected.kind === 'file' && hasOtherNames(context, path)) {
      return writeInPlace(context, { path, fresh, aside }, expected.bytes, next.bytes) ? expected : undefined;
    } else {
      const inode = inodeAt(context, path);
      const held = tryHardLink(context, path, aside);
      if (isReplaced(context, path, inode)) return undefined;
      fs.renameSync(fresh, path);
      if (!held) return expected;
    }
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
  return expected.kind === 'absent' ? ABSENT : (contentAtRest(context, aside) ?? expected);
}

/** Makes the change from `base` to `wanted` in whatever the file holds now. Gives false where the two overlap. */
function mergeAndWrite(context: WriteContext, write: Write, base: Content, wanted: Content): boolean {
  const { path } = write.change;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const now = read(context, path);
    const next = merged(write.change, base, wanted, now);
    if (!next) return false;
    if (sameContent(next, now)) return true;
    if (write.staged !== next) stage(context, write, next);
    const displaced = withWriteError(context, path, () => swap(context, write, now, next));
    if (!displaced) continue;
    write.staged = undefined;
    write.last = { written: next, displaced };
    syncFolder(context, dirname(path));
    return sameContent(displaced, now) || restoreTheirChange(context, write, now, displaced);
  }
  return false;
}

/** Brings back what another writer put in the file that we displaced. Where it overlaps ours, theirs wins. */
function restoreTheirChange(context: WriteContext, write: Write, base: Content, theirs: Content): boolean {
  const written = write.last?.written ?? ABSENT;
  if (theirs.kind === 'file') keepBytes(context, theirs.bytes);
  if (mergeAndWrite(context, write, base, theirs)) return true;
  if (!mergeAndWrite(context, write, written, theirs)) rescue(context, write.change.path, theirs);
  return false;
}

/** Saves another writer's text that has no place any more, and says where. */
export function rescue(context: WriteContext, path: string, content: Content): void {
  if (content.kind !== 'file') return;
  const { machine } = context;
  const copy = join(machine.stateDir, 'rescued', `${hashOf(content.bytes).slice(0, 12)}-${basename(path)}.txt`);
  writePrivate(context, copy, content.bytes);
  context.notify(
    `Another program wrote ${shortPath(machine, path)} during an edit. Its version is kept as ${shortPath(machine, copy)}.`,
  );
}

/** Makes one change, merged with whatever another writer has changed since. Throws if the two overlap. */
export function carryOut(context: WriteContext, write: Write): void {
  if (!mergeAndWrite(context, write, write.change.before, write.change.after)) {
    throw new ConcurrentWriteError(context, write.change.path);
  }
}

/**
 * Checks a write a moment after it was made. If another writer has since written to the file that we displaced, their
 * change is merged in. If they have overwritten ours, it is made again. After `redone`, the caller must check once
 * more.
 */
export function settle(context: WriteContext, write: Write): 'holds' | 'redone' | 'lost' {
  const { last, aside } = write;
  const { path, role, before, after } = write.change;
  const late = last && read(context, aside);
  if (last && late?.kind === 'file' && !sameContent(late, last.displaced)) {
    restoreTheirChange(context, write, last.displaced, late);
  } else if (after.kind === 'file' && !sameContent(read(context, path), last?.written ?? after)) {
    // Others may change text that we have added. Text that we have removed must stay away.
    if (!mergeAndWrite(context, write, before, after) && role === 'source') return 'lost';
  }
  return write.last === last ? 'holds' : 'redone';
}
