import { readFrontmatter } from '../markdown/frontmatter';
import { LIST_MARKER, outlineOf } from '../markdown/outline';
import { plainText } from '../markdown/render';
import { openStores, type Snapshot } from '../snapshot';
import { countBreaks, isBlank, withLf } from '../text';
import { count, quoted } from '../words';
import { archiveChanges, type Archived } from './archive';
import { contentAsText } from '../plan/diff';
import type { EntryRef } from './entry-ref';
import { byFile, correction, type Excerpt } from './excerpt';
import { inWritingOrder, textContent, type Change, type Plan } from '../plan/plan';
import { planPrune } from './prune';
import { withoutSpans } from './remove-spans';
import { reviewed } from '../plan/validate';
import { inOneStep, snapshotAfter } from '../plan/steps';

const isEmptiedTopic = ({ keepsAge, after }: Change): boolean =>
  keepsAge === true && isBlank(readFrontmatter(contentAsText(after)).body);

/** Moves lines or sentences to the archive, from topics too. */
function planPruneText(snapshot: Snapshot, excerpts: readonly Excerpt[]): Plan {
  const { setup } = snapshot;
  const archived: Archived[] = [];
  const changes = byFile(setup, excerpts).map(({ path, file, found }) => {
    const source = file.text;
    const store = openStores(snapshot).find(({ dir }) => setup.machine.paths.within(path, dir))?.dir;
    const spans = [...new Map(found.map((span) => [`${span.from} ${span.to}`, span])).values()];
    for (const { from, to } of spans) {
      const text = source.slice(from, to);
      const start = countBreaks(source.slice(0, from));
      archived.push({
        origin: {
          kind: store ? 'note' : 'instruction',
          title: plainText(text.replace(LIST_MARKER, '').replace(/^\| /, '')),
          path,
          store,
          line: start + 1,
        },
        content: textContent(`${withLf(text).trim()}\n`),
      });
    }
    return correction(snapshot, path, file, withoutSpans(outlineOf(source), spans));
  });
  const [only] = archived;
  const what = only && archived.length === 1 ? quoted(only.origin) : count(archived.length, 'line');
  return reviewed(snapshot, {
    title: `Prune ${what}`,
    summary: `Pruned ${what}.`,
    changes: [...archiveChanges(snapshot, archived), ...changes],
    questions: changes
      .filter(isEmptiedTopic)
      .map(({ path }) => `${setup.label(path)} would be left with no text. You could prune it whole instead.`),
    remarks: [],
  });
}

/** Whether an excerpt goes anyway, with an entry that holds it. */
const isWithin = ({ path, lines }: Excerpt, ref: EntryRef): boolean =>
  ref.path === path && (ref.kind === 'topic' || ref.text.includes(withLf(lines).trimEnd()));

/** Prunes entries and parts of entries as one step. */
export function planPruneAll(snapshot: Snapshot, refs: readonly EntryRef[], excerpts: readonly Excerpt[]): Plan {
  const parts = excerpts.filter((excerpt) => !refs.some((ref) => isWithin(excerpt, ref)));
  if (parts.length === 0) return planPrune(snapshot, refs);
  const first = planPruneText(snapshot, parts);
  if (refs.length === 0) return first;

  // Pruning a topic rewrites links to it, which may stand in the same files.
  const second = planPrune(snapshotAfter(snapshot, first.changes), refs);
  const what = count(refs.length + parts.length, 'entry', 'entries');
  return {
    title: `Prune ${what}`,
    summary: `Pruned ${what}.`,
    changes: inWritingOrder(inOneStep(first.changes, second.changes)),
    questions: [...new Set([...first.questions, ...second.questions])],
    remarks: second.remarks,
  };
}
