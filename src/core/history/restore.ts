// Bringing back versions from history.
import { diffArrays } from 'diff';
import { archiveChanges } from '../edits/archive';
import { addToIndex, withIndex } from '../edits/index-lines';
import { merged } from '../plan/merge';
import { ABSENT, contentAt, Refusal, sameContent, type Change, type Content, type Plan } from '../plan/plan';
import { prunedIndex } from '../edits/prune-index';
import { removeTopic } from '../edits/remove-from-store';
import { reviewed } from '../plan/validate';
import { inOneStep, snapshotAfter } from '../plan/steps';
import { INDEX_NAME } from '../loading/places';
import type { Setup } from '../loading/setup';
import { sectionAround } from '../markdown/blocks';
import { outlineOf } from '../markdown/outline';
import { storedBytes } from '../objects';
import { storeIn, type Snapshot } from '../snapshot';
import { lineEndOf, lineOffsets, splice, withoutLineEnd, type Splice } from '../text';
import { count, entriesNamed, quoted } from '../words';
import { entriesOfIndex, lastListing, textOfObject, type Changed, type PastTopic } from './changes';
import { historyOf, type Version } from './records';

export function contentOf({ machine, label }: Setup, path: string, hash: string | null): Content {
  const bytes = hash === null ? undefined : storedBytes(machine, hash);
  if (hash !== null && !bytes) throw new Refusal(`That version of ${label(path)} is damaged or no longer kept.`);
  return bytes ? { kind: 'file', bytes } : ABSENT;
}

const isTopic = ({ machine: { paths } }: Setup, { scope, path }: Pick<Version, 'scope' | 'path'>): boolean =>
  paths.isAbsolute(scope) && path !== paths.join(scope, INDEX_NAME);

/** A topic gets the age back that it had, since Claude goes by it. */
function replacement(
  setup: Setup,
  file: Pick<Version, 'scope' | 'path'>,
  after: Content,
  from: Version | undefined,
): Change {
  const { modified, mode = 0o644 } = from ?? {};
  const stamp = modified === undefined ? undefined : { mode, modified };
  const before = contentAt(setup.machine, file.path);
  if (before.kind === 'link') {
    throw new Refusal(`${setup.label(file.path)} is a symbolic link now, and was left as it is.`);
  }
  return { path: file.path, role: isTopic(setup, file) ? 'topic' : 'source', before, after, stamp };
}

/** An index with the lines that an earlier one had for some topics, where they stood and under the heading that they had. */
function withOldLines(setup: Setup, scope: string, old: string, now: string, gone: readonly PastTopic[]): string {
  const topics = new Set(gone.map(({ path }) => path));
  const before = entriesOfIndex(setup.machine, scope, old, gone);
  const { outline, items } = entriesOfIndex(setup.machine, scope, now, gone);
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

  const [offsets, end] = [lineOffsets(now), lineEndOf(now || old)];
  const splices: Splice[] = [];
  let [inOld, inNew] = [0, 0];
  for (const { added, removed, value } of diffArrays(
    before.outline.lines.map(withoutLineEnd),
    outline.lines.map(withoutLineEnd),
  )) {
    const lines = removed
      ? value.flatMap(
          (_, at) =>
            wanted
              .get(inOld + at)
              ?.trimEnd()
              .split(/\r?\n/) ?? [],
        )
      : [];
    const at = offsets[inNew] ?? now.length;
    const isUnended = inNew > 0 && !/[\r\n]/.test(now[at - 1] ?? '');
    if (lines.length > 0) {
      splices.push({ from: at, to: at, text: isUnended ? end + lines.join(end) : lines.join(end) + end });
    }
    if (!added) inOld += value.length;
    if (!removed) inNew += value.length;
  }
  return splice(now, splices);
}

/** Adds to some changes the index lines of the deleted topics that they bring back. */
function withIndexLines(
  snapshot: Snapshot,
  changes: readonly Change[],
  deletions: readonly Pick<Version, 'scope' | 'path' | 'was' | 'listedIn'>[],
): Change[] {
  const { setup } = snapshot;
  let all = [...changes];
  for (const { scope, listedIn } of new Map(
    deletions.filter((one) => one.listedIn).map((one) => [one.listedIn, one]),
  ).values()) {
    const store = storeIn(snapshotAfter(snapshot, all), scope)?.store;
    const topics = deletions.filter((one) => one.listedIn === listedIn);
    const now = store?.index?.outline ?? outlineOf('');
    const text = withOldLines(setup, scope, textOfObject(setup.machine, listedIn), now.source, topics);
    if (!store || text === now.source) continue;
    const except = topics.map(({ path }) =>
      setup.machine.paths.join(store.dir, setup.machine.paths.relative(scope, path)),
    );
    all = inOneStep(all, [
      store.index ? withIndex(setup, store, text) : addToIndex(setup, store, text.trim(), undefined, except),
    ]);
  }
  return all;
}

/** Gives files the content of one of their `versions`. A topic that was deleted gets its index line back too. */
export function planRestoreVersions(
  snapshot: Snapshot,
  wanted: readonly { readonly versions: readonly Version[]; readonly version: Version }[],
): Plan {
  const { setup } = snapshot;
  const changes = wanted.map(({ version }) =>
    replacement(setup, version, contentOf(setup, version.path, version.object), version),
  );
  const deletions = wanted.flatMap(({ versions, version: { scope, path } }, at) => {
    const { machine } = setup;
    const was = versions.findLast(({ object }) => object)?.object ?? null;
    const listedIn = (): string | undefined =>
      versions.at(-1)?.listedIn ?? lastListing(machine, historyOf(machine, scope), scope, [{ path, was }])(path);
    return changes[at]?.before.kind === 'absent' ? { scope, path, was, listedIn: listedIn() } : [];
  });
  const [only] = wanted;
  const what =
    only && wanted.length === 1
      ? `version ${only.versions.indexOf(only.version) + 1} of ${setup.machine.paths.basename(only.version.path)}`
      : count(wanted.length, 'topic');
  const isIdle = changes.every(({ before, after }) => sameContent(before, after));
  const files = changes.map(({ path }) => path);
  const wording = {
    title: `Restore ${what}`,
    summary: isIdle ? `The disk has ${what} already.` : `Restored ${what}.`,
    questions: [],
    remarks: [],
  };
  return reviewed(snapshot, { ...wording, changes: withIndexLines(snapshot, changes, deletions) }, files, files);
}

/** A file without some changes, or nothing where later edits changed the same lines. */
function without(setup: Setup, { path, runs }: Changed, now: Content): Content | undefined {
  return runs.reduceRight<Content | undefined>(
    (text, { was, object }) =>
      text && merged('source', contentOf(setup, path, object), contentOf(setup, path, was), text),
    now,
  );
}

/** Takes back what others changed, and keeps our own edits since. A topic that they added goes to the archive. */
export function planRevert(snapshot: Snapshot, changed: readonly Changed[]): Plan {
  const { setup } = snapshot;
  const { paths } = setup.machine;
  const questions: string[] = [];
  const added = changed.filter((one) => one.kind === 'added' && isTopic(setup, one));
  const replaced = changed
    .filter((one) => !added.includes(one))
    .map((one) => {
      const after = without(setup, one, contentAt(setup.machine, one.path));
      if (!after) {
        questions.push(`${quoted(one)} has changed in the same place since, and that goes too. Its history keeps it.`);
      }
      return replacement(setup, one, after ?? contentOf(setup, one.path, one.versions[0].was), one.base);
    });
  // Reverting an index settles all of its lines.
  const hasIndex = ({ scope }: Changed): boolean => changed.some(({ path }) => path === paths.join(scope, INDEX_NAME));
  const deletions = changed
    .filter((one) => one.kind === 'deleted' && isTopic(setup, one))
    .flatMap(({ versions }) => versions.at(-1) ?? []);
  let changes = withIndexLines(snapshot, replaced, deletions);

  const archived = [...new Set(added.map(({ scope }) => scope))].flatMap((scope) => {
    const store = storeIn(snapshotAfter(snapshot, changes), scope)?.store;
    const own = added.filter((one) => one.scope === scope);
    const topics = own.flatMap(
      ({ path }) => store?.topics.get(paths.join(store.dir, paths.relative(scope, path))) ?? [],
    );
    if (!store) return [];
    const removed = topics.map((topic) => removeTopic(setup, store, topic));
    const isListed = !own.some(hasIndex);
    const index =
      store.index && isListed
        ? [withIndex(setup, store, prunedIndex(store, store.index, new Set(topics.map(({ path }) => path)), new Set()))]
        : [];
    changes = inOneStep(
      changes,
      index,
      removed.map(({ change }) => change),
    );
    return removed.map((one) => one.archived);
  });
  const what = changed.length === 1 ? entriesNamed(changed) : count(changed.length, 'change');
  const files = changed.map(({ path }) => path);
  const remarks =
    archived.length > 0 ? [`${count(archived.length, 'added topic is', 'added topics are')} in the archive.`] : [];
  return reviewed(
    snapshot,
    {
      title: `Revert ${what}`,
      summary: `Reverted ${what}.`,
      changes: [...archiveChanges(snapshot, archived), ...changes],
      questions,
      remarks,
    },
    files,
    files,
  );
}
