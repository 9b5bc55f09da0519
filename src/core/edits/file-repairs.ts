// Repairs of a whole file: its encoding, its name, and what a merge or a sync tool left unresolved.
import { readBytes, type TextFile } from '../base/files';
import { applySplices } from '../base/text';
import type { Setup } from '../loading/setup';
import { splitFrontmatter } from '../markdown/loaded-text';
import type { MemoryPage } from '../model/page';
import { relinkSplices } from '../model/relink';
import { storesThatAreOpen, type Snapshot } from '../model/snapshot';
import {
  isPathTaken,
  NO_FILE,
  readFileToEdit,
  Refusal,
  textContent,
  textFileChange,
  type FileChange,
  type Plan,
  type PlanDraft,
} from '../plan/plan';
import type { ConfirmationQuestion } from '../plan/questions';
import { validatePlan } from '../plan/validate';
import { withLinesOfBoth } from './conflicts';
import { locateExcerpts, rewriteKeepingTopicAge, type TextExcerpt } from './excerpt';
import { ignoreInGit } from './git-ignore';
import { changesFromPageEdits, relinkEverywhere } from './page-edits';

/** A repair as plain data, which a check can offer. */
export type FileRepair =
  | { readonly kind: 'save-as-utf8'; readonly path: string }
  | { readonly kind: 'rename' | 'copy'; readonly path: string; readonly to: string }
  /** The copy goes. With `merges`, the lines that only it has first go into the file at `path`. */
  | { readonly kind: 'remove-copy'; readonly path: string; readonly copy: string; readonly merges: boolean }
  | {
      readonly kind: 'resolve-conflict';
      readonly conflict: TextExcerpt;
      readonly text: string;
      readonly question?: ConfirmationQuestion | undefined;
    };

type Repair<Kind> = FileRepair & { readonly kind: Kind };
type Draft = Omit<PlanDraft, 'title'>;

const LINE_FEED = 0x0a;

/** The text of a file whose byte order mark says that it is UTF-16. Gives nothing unless all of it is. */
export function decodeUtf16(bytes: Uint8Array): string | undefined {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex');
  if (mark !== 'fffe' && mark !== 'feff') return undefined;
  // A line that was appended in UTF-8 can pass for UTF-16 too, but ends in a line feed of one byte.
  const endsInUtf8 = bytes.at(-1) === LINE_FEED && (mark === 'fffe' || bytes.at(-2) !== 0);
  if (endsInUtf8) return undefined;
  try {
    const text = new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be', { fatal: true }).decode(bytes);
    // The mark of UTF-32 starts like that of UTF-16.
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

function saveAsUtf8(snapshot: Snapshot, { path }: Repair<'save-as-utf8'>): Draft {
  const { machine, label } = snapshot.setup;
  const read = readBytes(machine, path);
  const text = read.kind === 'read' ? decodeUtf16(read.value) : undefined;
  if (read.kind !== 'read' || text === undefined) throw new Refusal(`${label(path)} is no longer UTF-16.`);
  const change: FileChange = {
    path: machine.disk.realPath(path),
    role: 'source',
    before: { kind: 'file', bytes: read.value },
    after: textContent(text),
    keepsAge: storesThatAreOpen(snapshot).some(({ topics }) => topics.has(path)),
  };
  return {
    summary: `Saved ${label(path)} as UTF-8.`,
    changes: [change],
    intent: { rewords: [{ path }], switches: [path] },
  };
}

function requireFile(setup: Setup, path: string): TextFile {
  const file = readFileToEdit(setup, path);
  if (!file) throw new Refusal(`${setup.label(path)} no longer exists.`);
  return file;
}

/** The changes that delete the file at `path`, and make whatever led to it lead to `to`. */
function removalChanges(snapshot: Snapshot, path: string, file: TextFile, to: string): FileChange[] {
  const { setup } = snapshot;
  if (setup.machine.disk.linkTarget(path) !== undefined) {
    throw new Refusal(`Can't move ${setup.label(path)}: it is a symbolic link.`);
  }
  const relinked = relinkEverywhere(snapshot, (page) => {
    if (page.path === path || page.path === to) return undefined;
    return (reference) => (reference.path === path ? { path: to } : undefined);
  });
  const removal = { ...textFileChange(setup, path, 'source', file, ''), after: NO_FILE };
  return [removal, ...changesFromPageEdits(setup, relinked)];
}

/** The changes that create `to` with the text of the file at `path`. Git ignores a file with a personal name. */
function copyChanges(setup: Setup, path: string, { text: source, utf8 }: TextFile, to: string): FileChange[] {
  if (isPathTaken(setup.machine, to)) throw new Refusal(`${setup.label(to)} already exists.`);
  const { bodyLine } = splitFrontmatter(source);
  const page: MemoryPage = { kind: 'instruction', file: undefined, path, source, utf8, bodyLine };
  const splices = relinkSplices(setup, page, () => undefined, to);
  const created = textFileChange(setup, to, 'destination', { text: source, utf8 }, applySplices(source, splices));
  return [{ ...created, before: NO_FILE }, ...(to.endsWith('.local.md') ? ignoreInGit(setup, to) : [])];
}

function rename(snapshot: Snapshot, { path, to }: Repair<'rename' | 'copy'>): Draft {
  const { setup } = snapshot;
  const file = requireFile(setup, path);
  return {
    summary: `Renamed ${setup.label(path)} to ${setup.label(to)}.`,
    changes: [...removalChanges(snapshot, path, file, to), ...copyChanges(setup, path, file, to)],
    // The old file doesn't load, so the validation can't tell its links from the rest of its text.
    intent: { alsoRemoves: [{ path }], newPaths: new Map([[path, to]]) },
  };
}

function copy({ setup }: Snapshot, { path, to }: Repair<'rename' | 'copy'>): Draft {
  const file = requireFile(setup, path);
  return {
    summary: `Copied ${setup.label(path)} to ${setup.label(to)}.`,
    changes: copyChanges(setup, path, file, to),
    intent: { switches: [to] },
  };
}

/** The validation asks about each statement of the copy that the other file doesn't have afterwards. */
function removeCopy(snapshot: Snapshot, { path, copy: copyPath, merges }: Repair<'remove-copy'>): Draft {
  const { setup } = snapshot;
  const original = requireFile(setup, path);
  const other = requireFile(setup, copyPath);
  const changes = removalChanges(snapshot, copyPath, other, path);
  if (merges) {
    changes.push(textFileChange(setup, path, 'destination', original, withLinesOfBoth(original.text, other.text)));
  }
  const name = setup.label(copyPath);
  return {
    summary: merges ? `Merged ${name} into ${setup.label(path)}.` : `Deleted ${name}.`,
    changes,
    intent: { moves: [{ path: copyPath }], into: [path], newPaths: new Map([[copyPath, path]]) },
  };
}

function resolveConflict(snapshot: Snapshot, { conflict, text, question }: Repair<'resolve-conflict'>): Draft {
  const { setup } = snapshot;
  const changes = locateExcerpts(setup, [{ ...conflict, text }]).map(({ path, file, found }) =>
    rewriteKeepingTopicAge(snapshot, path, file, applySplices(file.text, found)),
  );
  return {
    summary: `Resolved a conflict in ${setup.label(conflict.path)}.`,
    changes,
    // Markdown takes `=======` for the underline of a heading, so the markers bear on all that follows them.
    intent: { rewords: [{ path: conflict.path }] },
    questions: question ? [question] : [],
  };
}

function draftOf(snapshot: Snapshot, repair: FileRepair): Draft {
  switch (repair.kind) {
    case 'save-as-utf8':
      return saveAsUtf8(snapshot, repair);
    case 'rename':
      return rename(snapshot, repair);
    case 'copy':
      return copy(snapshot, repair);
    case 'remove-copy':
      return removeCopy(snapshot, repair);
    case 'resolve-conflict':
      return resolveConflict(snapshot, repair);
  }
}

/** Makes the validated plan for a repair. Throws a `Refusal` if the files no longer fit it. */
export const planFileRepair = (snapshot: Snapshot, title: string, repair: FileRepair): Plan =>
  validatePlan(snapshot, { title, ...draftOf(snapshot, repair) });
