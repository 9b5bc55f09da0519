import { isBlank } from '../../base/text';
import { count, formatTokenEstimate, titleOrEntryCount, truncateToLine } from '../../base/words';
import { allBlocks, type Block } from '../../markdown/blocks';
import { readFrontmatter } from '../../markdown/frontmatter';
import { spanOfBlock, textWithoutChildren, titleOfBlock, type Outline } from '../../markdown/outline';
import { pageFinder } from '../../model/pages';
import type { Snapshot } from '../../model/snapshot';
import { isLeadIn } from '../../model/statements';
import type { Store } from '../../model/stores/store';
import { contentAsText } from '../../plan/diff';
import { Refusal, type FileChange, type Plan, type PlanReport } from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { validatePlan } from '../../plan/validate';
import { findEntry, pageAndBlockOf, type Entry, type EntryRef } from '../entry-ref';
import { locateExcerpts, type TextExcerpt } from '../excerpt';
import { topicsListedOnlyUnder } from '../listings';
import { titleOfSpan } from './archive';
import { moveToArchive, type PageSpan } from './move-to-archive';

/** An item's marker, with the spaces around it. */
const ITEM_MARKER = /^\s*\S+\s+/;

/**
 * Whether pruning a block also prunes what is nested in it. An item does so only if it merely introduces its children.
 */
const takesChildren = (outline: Outline, block: Block): boolean =>
  block.kind !== 'item' || isLeadIn(textWithoutChildren(outline, block).replace(ITEM_MARKER, ''));

function excerptPieces(snapshot: Snapshot, excerpts: readonly TextExcerpt[]): PageSpan[] {
  const { setup } = snapshot;
  const pageAt = excerpts.length > 0 ? pageFinder(snapshot) : undefined;
  return locateExcerpts(setup, excerpts).flatMap(({ path, found }) => {
    const page = pageAt?.(path) ?? pageAt?.(setup.machine.disk.realPath(path));
    if (!page) throw new Refusal(`${setup.label(path)} is no longer part of this project's memory.`);
    return found.map(({ from, to, isPartOfLine = false }) => ({ page, span: { from, to }, isPartOfLine }));
  });
}

const hasBlankBody = (content: FileChange['after']): boolean => isBlank(readFrontmatter(contentAsText(content)).body);

const isEmptiedTopic = ({ keepsAge, before, after }: FileChange): boolean =>
  keepsAge === true && !hasBlankBody(before) && hasBlankBody(after);

/**
 * The topics and the text that some entries stand for. `carried` and `nested` are the titles of the topics and the
 * items that go with them, though the user didn't pick those.
 */
function pickedBy(entries: readonly Entry[]) {
  const topics = new Map<Store, Set<string>>();
  const add = (store: Store, path: string): void => {
    topics.set(store, (topics.get(store) ?? new Set<string>()).add(path));
  };
  for (const entry of entries) if (entry.kind === 'topic') add(entry.store, entry.path);

  const texts = entries.filter((entry) => entry.kind !== 'topic').map((entry) => ({ entry, ...pageAndBlockOf(entry) }));
  const whole = texts.filter(({ outline, block }) => takesChildren(outline, block));
  const pieces = texts.map((one): PageSpan => {
    const { page, outline, block, entry } = one;
    return {
      page,
      title: entry.title,
      span: spanOfBlock(outline, block, whole.includes(one) ? block.end : block.ownEnd),
    };
  });

  const notes = whole.flatMap(({ entry }) => (entry.kind === 'note' ? entry : []));
  const carried: string[] = [];
  for (const store of new Set(notes.map((note) => note.store))) {
    const items = new Set(notes.filter((note) => note.store === store).map(({ item }) => item));
    for (const path of topicsListedOnlyUnder(store, items)) {
      if (topics.get(store)?.has(path)) continue;
      add(store, path);
      carried.push(truncateToLine(store.topics.get(path)?.title ?? '', 60));
    }
  }
  const isPicked = (path: string, { start }: Block): boolean =>
    texts.some(({ page, block }) => page.path === path && block.start === start);
  const nested = whole
    .filter(({ block }) => block.kind === 'item')
    .flatMap(({ page, outline, block }) =>
      allBlocks(block.children)
        .filter((child) => !isPicked(page.path, child))
        .map((child) => titleOfBlock(outline, child)),
    );
  return { topics, pieces, carried, nested };
}

/** What a prune saves, as a sentence to follow another. */
const savingOf = ({ tokensSaved }: PlanReport): string =>
  tokensSaved > 0 ? ` That saves ${formatTokenEstimate(tokensSaved)} tokens at start.` : '';

/** Moves entries, and statements within entries, to the archive as one step. */
export function planPrune(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  excerpts: readonly TextExcerpt[] = [],
  asked: readonly ConfirmationQuestion[] = [],
): Plan {
  const { label } = snapshot.setup;
  const entries = [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()].map((ref) =>
    findEntry(snapshot, ref),
  );
  const { topics, pieces, carried, nested } = pickedBy(entries);
  const parts = excerptPieces(snapshot, excerpts);
  const { changes, intent } = moveToArchive(snapshot, { topics, pieces: [...pieces, ...parts] });

  const named = [...entries, ...parts.map(({ page, span }) => ({ title: titleOfSpan(page, span) }))];
  const what = (amount: number): string =>
    named.length === 1 ? titleOrEntryCount(named) : count(amount, 'entry', 'entries');
  const also = carried.length > 0 && named.length === 1 ? ` and ${count(carried.length, 'topic')} listed there` : '';
  const questions: ConfirmationQuestion[] = changes
    .filter(isEmptiedTopic)
    .map(({ path }) => ({ kind: 'empties-topic', file: label(path) }));
  if (carried.length > 0) questions.push({ kind: 'takes-topics', titles: carried });
  if (nested.length > carried.length) questions.push({ kind: 'takes-items', titles: nested });
  return validatePlan(snapshot, {
    title: `Prune ${what(intent.removes.length)}`,
    summary: (report) => `Pruned ${what(report.entries)}${also}.${savingOf(report)}`,
    changes,
    intent,
    questions: [...asked, ...questions],
  });
}
