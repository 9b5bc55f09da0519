import type { Setup } from '../loading/setup';
import type { Snapshot } from '../snapshot';
import type { Topic } from '../stores/store';
import { count, entriesNamed, quotedTitles } from '../words';
import { archiveChanges, archivedBlock } from './archive';
import { findEntry, type Entry, type EntryRef } from './entry-ref';
import { Refusal, rewrite, type Plan } from '../plan/plan';
import { removeFromStore, topicsUnder, type Removal } from './remove-from-store';
import { withoutLines } from './remove-lines';
import { reviewed } from '../plan/validate';

function removeInstructions(setup: Setup, entries: readonly Entry[]): Removal[] {
  const instructions = entries.filter((entry) => entry.kind === 'instruction');
  return [...new Map(instructions.map((entry) => [entry.file.realPath, entry])).values()].map(({ file, outline }) => {
    if (file.layer === 'managed') {
      throw new Refusal(`Can't edit ${setup.label(file.path)}: your organisation manages it.`);
    }
    const chosen = instructions.filter((entry) => entry.file.realPath === file.realPath).map(({ block }) => block);
    const blocks = [...new Map(chosen.map((block) => [block.start, block])).values()].filter(
      (block) => !chosen.some((outer) => outer.start < block.start && block.end <= outer.end),
    );
    return {
      changes: [
        rewrite(setup, file.path, 'source', { text: file.source, utf8: file.utf8 }, withoutLines(outline, blocks)),
      ],
      archived: blocks.map((block) => archivedBlock({ kind: 'instruction', path: file.path }, outline, block)),
      questions: [],
      remarks: [],
    };
  });
}

/** Moves entries to the archive, as one step. */
export function planPrune(snapshot: Snapshot, refs: readonly EntryRef[]): Plan {
  const { setup } = snapshot;
  const entries = [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()].map((ref) =>
    findEntry(snapshot, ref),
  );
  const stored = entries.filter((entry) => entry.kind !== 'instruction');
  const carried: Topic[] = [];
  const removals = [...new Set(stored.map(({ store }) => store))].map((store) => {
    const own = stored.filter((entry) => entry.store === store);
    const notes = new Set(own.flatMap((entry) => (entry.kind === 'note' ? [entry.item] : [])));
    const chosen = own.flatMap((entry) => (entry.kind === 'topic' ? [entry.path] : []));
    const under = topicsUnder(store, notes).filter(({ path }) => !chosen.includes(path));
    carried.push(...under);
    return removeFromStore(setup, store, new Set([...chosen, ...under.map(({ path }) => path)]), notes);
  });
  removals.push(...removeInstructions(setup, entries));

  const what = entriesNamed(entries);
  return reviewed(snapshot, {
    title: `Prune ${what}`,
    summary: `Pruned ${what}${carried.length > 0 ? ` and ${count(carried.length, 'topic')} listed there` : ''}.`,
    changes: [
      ...archiveChanges(
        snapshot,
        removals.flatMap(({ archived }) => archived),
      ),
      ...removals.flatMap(({ changes }) => changes),
    ],
    questions: [
      ...(carried.length > 0
        ? [`This also prunes ${count(carried.length, 'topic')} listed there: ${quotedTitles(carried)}.`]
        : []),
      ...removals.flatMap(({ questions }) => questions),
    ],
    remarks: removals.flatMap(({ remarks }) => remarks),
  });
}
