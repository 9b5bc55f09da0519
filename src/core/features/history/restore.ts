// Bringing back versions from history.
import { diffArrays } from 'diff';
import { readContentByHash } from '../../base/objects';
import { applySplices, lineEndOf, lineOffsets, withoutLineEnd, type Splice } from '../../base/text';
import { count } from '../../base/words';
import { addToIndex, rewriteIndex } from '../../edits/index-lines';
import { INDEX_FILE_NAME } from '../../loading/places';
import type { Setup } from '../../loading/setup';
import { sectionAround } from '../../markdown/blocks';
import { outlineOf } from '../../markdown/outline';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import {
  contentAt,
  NO_FILE,
  Refusal,
  sameContent,
  type FileChange,
  type FileContent,
  type Plan,
} from '../../plan/plan';
import { snapshotAfter, squashChanges } from '../../plan/steps';
import { validatePlan } from '../../plan/validate';
import { lastListingIndexFinder, parseIndexVersion, storedTextByHash, type PastTopicRef } from './changes';
import { historyOfScope, type FileVersion } from './records';

/** The content of a version, where `null` is no file. Refuses a version that is damaged or no longer kept. */
export function requireVersionContent({ machine, label }: Setup, path: string, hash: string | null): FileContent {
  const bytes = hash === null ? undefined : readContentByHash(machine, hash);
  if (hash !== null && !bytes) throw new Refusal(`That version of ${label(path)} is damaged or no longer kept.`);
  return bytes ? { kind: 'file', bytes } : NO_FILE;
}

export const isTopic = ({ machine: { paths } }: Setup, { scope, path }: Pick<FileVersion, 'scope' | 'path'>): boolean =>
  paths.isAbsolute(scope) && path !== paths.join(scope, INDEX_FILE_NAME);

/**
 * The change that gives a file an earlier content. It gets the modification time of that version too, since Claude
 * judges a topic by its age.
 */
export function replacement(
  setup: Setup,
  file: Pick<FileVersion, 'scope' | 'path'>,
  after: FileContent,
  from: FileVersion | undefined,
): FileChange {
  const { modified, mode = 0o644 } = from ?? {};
  const stamp = modified === undefined ? undefined : { mode, modified };
  const before = contentAt(setup.machine, file.path);
  if (before.kind === 'link') {
    throw new Refusal(`${setup.label(file.path)} is a symbolic link now, and was left as it is.`);
  }
  return { path: file.path, role: isTopic(setup, file) ? 'topic' : 'source', before, after, stamp };
}

const isHeading = (line: string): boolean => /^#+ /.test(line);

/** An index with the lines that an earlier one had for some topics, where they stood and under the heading that they had. */
export function withOldLines(
  setup: Setup,
  scope: string,
  old: string,
  now: string,
  gone: readonly PastTopicRef[],
): string {
  const topics = new Set(gone.map(({ path }) => path));
  const before = parseIndexVersion(setup.machine, scope, old, gone);
  const { outline, items } = parseIndexVersion(setup.machine, scope, now, gone);
  const present = new Set(items.flatMap(({ listings }) => listings.map(({ link }) => link.path)));
  const wanted = new Map<number, string>();
  const keepLine = (line: number): unknown => wanted.set(line, before.outline.lines[line] ?? '');
  for (const { block, listings } of before.items) {
    const own = listings.filter(({ link }) => topics.has(link.path) && !present.has(link.path));
    if (own.length === 0) continue;
    if (own.length < listings.length) {
      wanted.set(block.start, own.map(({ from, to }) => `- ${old.slice(from, to)}`).join('\n'));
    } else for (let line = block.start; line < block.ownEnd; line++) keepLine(line);
    const section = sectionAround(before.outline.blocks, block.start);
    if (section) keepLine(section.start);
  }

  const offsets = lineOffsets(now);
  const end = lineEndOf(now || old);
  const splices: Splice[] = [];
  let inOld = 0;
  let inNew = 0;
  for (const { added, removed, value } of diffArrays(
    before.outline.lines.map(withoutLineEnd),
    outline.lines.map(withoutLineEnd),
  )) {
    const wantedAt = (line: number): string[] => wanted.get(line)?.trimEnd().split(/\r?\n/) ?? [];
    const lines = removed ? value.flatMap((_, at) => wantedAt(inOld + at)) : [];
    // A heading would take over the lines after it, so it only goes before another or at the end.
    const next = outline.lines.findIndex((line, at) => at >= inNew && (isHeading(line) || !lines.some(isHeading)));
    const at = offsets[next] ?? now.length;
    const isUnended = at > 0 && !/[\r\n]/.test(now[at - 1] ?? '');
    if (lines.length > 0) {
      splices.push({ from: at, to: at, text: isUnended ? end + lines.join(end) : lines.join(end) + end });
    }
    if (!added) inOld += value.length;
    if (!removed) inNew += value.length;
  }
  return applySplices(now, splices);
}

/** Adds to some changes the index lines of the deleted topics that they bring back. */
export function withIndexLines(
  snapshot: Snapshot,
  changes: readonly FileChange[],
  deletions: readonly Pick<FileVersion, 'scope' | 'path' | 'was' | 'listedIn'>[],
): FileChange[] {
  const { setup } = snapshot;
  let all = [...changes];
  for (const { scope, listedIn } of new Map(
    deletions.filter((one) => one.listedIn).map((one) => [one.listedIn, one]),
  ).values()) {
    const store = findStoreByFolder(snapshotAfter(snapshot, all), scope)?.store;
    const topics = deletions.filter((one) => one.listedIn === listedIn);
    const now = store?.index?.outline ?? outlineOf('');
    const text = withOldLines(setup, scope, storedTextByHash(setup.machine, listedIn), now.source, topics);
    if (!store || text === now.source) continue;
    const except = topics.map(({ path }) =>
      setup.machine.paths.join(store.dir, setup.machine.paths.relative(scope, path)),
    );
    all = squashChanges(all, [
      store.index ? rewriteIndex(setup, store, text) : addToIndex(setup, store, text.trim(), undefined, except),
    ]);
  }
  return all;
}

/** Gives files the content of one of their `versions`. A topic that was deleted gets its index line back too. */
export function planRestoreVersions(
  snapshot: Snapshot,
  wanted: readonly { readonly versions: readonly FileVersion[]; readonly version: FileVersion }[],
): Plan {
  const { setup } = snapshot;
  const changes = wanted.map(({ version }) =>
    replacement(setup, version, requireVersionContent(setup, version.path, version.object), version),
  );
  const deletions = wanted.flatMap(({ versions, version: { scope, path } }, at) => {
    const { machine } = setup;
    const was = versions.findLast(({ object }) => object)?.object ?? null;
    const listedIn = (): string | undefined =>
      versions.at(-1)?.listedIn ??
      lastListingIndexFinder(machine, historyOfScope(machine, scope), scope, [{ path, was }])(path);
    return changes[at]?.before.kind === 'absent' ? { scope, path, was, listedIn: listedIn() } : [];
  });
  const [only] = wanted;
  const what =
    only && wanted.length === 1
      ? `version ${only.versions.indexOf(only.version) + 1} of ${setup.machine.paths.basename(only.version.path)}`
      : count(wanted.length, 'topic');
  const isIdle = changes.every(({ before, after }) => sameContent(before, after));
  const files = changes.map(({ path }) => path);
  return validatePlan(snapshot, {
    title: `Restore ${what}`,
    summary: isIdle ? `The disk has ${what} already.` : `Restored ${what}.`,
    changes: withIndexLines(snapshot, changes, deletions),
    intent: { rewords: files.map((path) => ({ path })), switches: files, names: files },
  });
}
