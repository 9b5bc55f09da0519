// The CodeLens, the code actions and F2. Each starts the same edit as the Memory view's menus.
import { lineOffsets, positionAt, type Span } from '../../../core/base/text';
import { clipped } from '../../../core/base/words';
import type { EntryRef } from '../../../core/edits/entry-ref';
import { entryAt, type Operation } from '../../../core/features/language/entry-at';
import { summaryOf } from '../../../core/features/language/summary';
import { referenceAt } from '../../../core/features/language/targets';
import { cutOf, isCutAt } from '../../../core/features/language/unloaded';
import { cutIndex } from '../../../core/loading/cut';
import { isWithinBudget } from '../../../core/loading/limits';
import type { Page } from '../../../core/model/page';
import type { Snapshot } from '../../../core/model/snapshot';
import type { CommandLink, DocumentText } from '../../../protocol/documents';
import { serve } from '../../services/editor';
import { forDisplay } from '../../services/masking';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { windowState } from '../../services/window';
import { command } from '../../ui/commands';
import { ENTRY_COMMANDS, runEntryCommand } from '../../ui/edits/edits';
import { rename } from '../../ui/edits/topics';
import { saveFirst } from '../../ui/edits/unsaved';
import { pageOf } from './page-of';

const TITLES: Readonly<Record<Operation, (name: string) => string>> = {
  promote: (name) => `Promote ${name}…`,
  prune: (name) => `Prune ${name}`,
  move: (name) => `Move ${name}…`,
  extract: (name) => `Extract ${name} into a topic…`,
  rename: (name) => `Rename ${name}…`,
  changeType: () => 'Change its type…',
  editIndexText: () => 'Change its index text…',
};

/** A title, which has a space, or a whole file name. Anything else typed after F2 is a file name without its `.md`. */
const TITLE_OR_FILE_NAME = /\s|\.md$/i;

const onEntry = (title: string, { path }: Page, operation: Operation, ref: EntryRef): CommandLink => ({
  title,
  command: 'memoryLens.editEntry',
  arguments: [path, operation, ref],
});

function lensesOf(snapshot: Snapshot, page: Page): { offset: number; command: CommandLink }[] {
  const { isTrusted } = windowState();
  const store = page.store?.dir;
  const summary = {
    title: forPicker(summaryOf(snapshot, page)),
    tooltip: 'Open the budget',
    command: 'memoryLens.openBudget',
    arguments: [store],
  };
  const entry = page.kind === 'topic' && isTrusted ? entryAt(page, 0) : undefined;
  const isLimited = isCutAt(snapshot, page);
  const isFull = isTrusted && isLimited && !isWithinBudget(cutIndex(page.source));
  const fit = isFull ? [{ title: 'Fit to Budget', command: 'memoryLens.fitToBudget', arguments: [store] }] : [];
  const cut = isLimited ? cutOf(page.source) : undefined;
  const above = (offset: number, links: readonly CommandLink[]) => links.map((link) => ({ offset, command: link }));
  const top = [
    summary,
    ...(entry?.operations.includes('promote') ? [onEntry('Promote', page, 'promote', entry.ref)] : []),
    ...(entry ? [onEntry('Prune', page, 'prune', entry.ref)] : []),
    ...fit,
  ];
  const atCut = cut ? above(cut.from, [{ ...summary, title: cut.label }, ...fit]) : [];
  return [...above(0, top), ...atCut];
}

function actionsAt(snapshot: Snapshot, page: Page, offset: number, hasSelection: boolean): CommandLink[] {
  const actions: CommandLink[] = [];
  const link = referenceAt(snapshot, page, offset);
  if (link && link.path === undefined) {
    const memory = { storeDir: page.store?.dir, name: link.target };
    const title = `Write the topic [[${link.target}]]…`;
    actions.push({ title, command: 'memoryLens.newLinkedMemory', arguments: [memory] });
  }
  const entry = entryAt(page, offset);
  if (entry) {
    const name = `"${clipped(forDisplay(entry.title), 40)}"`;
    actions.push(...entry.operations.map((operation) => onEntry(TITLES[operation](name), page, operation, entry.ref)));
  }
  if (hasSelection) actions.push({ title: 'New memory from the selection…', command: 'memoryLens.newMemory' });
  return actions;
}

/** The line with a topic's `name`, if the offset is on it. */
function nameLineAt({ kind, source, bodyLine }: Page, offset: number): Span | undefined {
  const [line] = positionAt(source, offset);
  const from = lineOffsets(source)[line] ?? 0;
  const [text = ''] = source.slice(from).split(/[\r\n]/, 1);
  return kind === 'topic' && line < bodyLine && text.startsWith('name:') ? { from, to: from + text.length } : undefined;
}

export function registerActions(model: Model): void {
  /** The topic that a link leads to, or whose `name` the cursor is on. */
  function topicToRename(document: DocumentText, offset: number): { ref: EntryRef; at: Span } | undefined {
    const page = pageOf(model, document);
    if (!page?.store) return undefined;
    const link = referenceAt(model.snapshot, page, offset);
    const nameLine = nameLineAt(page, offset);
    const path = nameLine ? page.path : link?.path;
    const at = link ?? nameLine;
    if (path === undefined || !at || !page.store.topics.has(path)) return undefined;
    return { ref: { kind: 'topic', path, storeDir: page.store.dir }, at: { from: at.from, to: at.to } };
  }

  serve({
    lenses(document) {
      const page = pageOf(model, document);
      return page ? lensesOf(model.snapshot, page) : [];
    },
    codeActions(document, offset, hasSelection) {
      const page = windowState().isTrusted ? pageOf(model, document) : undefined;
      return page ? actionsAt(model.snapshot, page, offset, hasSelection) : [];
    },
    renameTarget(document, offset) {
      const found = topicToRename(document, offset);
      return found && { at: found.at, name: model.snapshot.setup.machine.paths.basename(found.ref.path).slice(0, -3) };
    },
    rename(document, offset, typed) {
      const found = topicToRename(document, offset);
      const name = TITLE_OR_FILE_NAME.test(typed.trim()) ? typed : `${typed.trim()}.md`;
      if (found) void runUserAction(() => rename(model, found.ref, name));
      return found !== undefined;
    },
  });
  command('editEntry', async (path: string, operation: Operation, ref: EntryRef) => {
    if (await saveFirst(model.snapshot, [path])) await runEntryCommand(model, ENTRY_COMMANDS[operation], [ref]);
  });
}
