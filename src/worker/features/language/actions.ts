// The CodeLens, the code actions and F2. Each starts the same edit as the Memory view's menus.
import { lineOffsets, positionAt, type Span } from '../../../core/base/text';
import { truncateToLine } from '../../../core/base/words';
import type { EntryRef } from '../../../core/edits/entry-ref';
import { entryAtOffset, type EntryOperation } from '../../../core/features/language/entry-at';
import { pageLoadSummary } from '../../../core/features/language/summary';
import { referenceAt } from '../../../core/features/language/targets';
import { isSubjectToIndexLimits, rangePastCut } from '../../../core/features/language/unloaded';
import { cutIndex } from '../../../core/loading/cut';
import { isWithinBudget } from '../../../core/loading/limits';
import type { MemoryPage } from '../../../core/model/page';
import type { Snapshot } from '../../../core/model/snapshot';
import type { CommandLink, DocumentText } from '../../../protocol/documents';
import { handleEditorCalls } from '../../services/editor';
import { maskForDisplay } from '../../services/masking';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { runUserAction } from '../../services/user-actions';
import { windowState } from '../../services/window';
import { addCommand } from '../../ui/commands';
import { ENTRY_COMMANDS, runEntryCommand } from '../../ui/edits/edits';
import { renameTopic } from '../../ui/edits/topics';
import { offerToSave } from '../../ui/edits/unsaved';
import { pageOf } from './page-of';

const TITLES: Readonly<Record<EntryOperation, (name: string) => string>> = {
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

const onEntry = (title: string, { path }: MemoryPage, operation: EntryOperation, ref: EntryRef): CommandLink => ({
  title,
  command: 'memoryLens.editEntry',
  arguments: [path, operation, ref],
});

function lensesOf(snapshot: Snapshot, page: MemoryPage): { offset: number; command: CommandLink }[] {
  const { isTrusted } = windowState();
  const store = page.store?.dir;
  const summary = {
    title: maskForPicker(pageLoadSummary(snapshot, page)),
    tooltip: 'Open the budget',
    command: 'memoryLens.openBudget',
    arguments: [store],
  };
  const entry = page.kind === 'topic' && isTrusted ? entryAtOffset(page, 0) : undefined;
  const isLimited = isSubjectToIndexLimits(snapshot, page);
  const isFull = isTrusted && isLimited && !isWithinBudget(cutIndex(page.source));
  const fit = isFull ? [{ title: 'Fit to Budget', command: 'memoryLens.fitToBudget', arguments: [store] }] : [];
  const cut = isLimited ? rangePastCut(page.source) : undefined;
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

function actionsAt(snapshot: Snapshot, page: MemoryPage, offset: number, hasSelection: boolean): CommandLink[] {
  const actions: CommandLink[] = [];
  const link = referenceAt(snapshot, page, offset);
  if (link && link.path === undefined) {
    const memory = { storeDir: page.store?.dir, name: link.target };
    const title = `Write the topic [[${link.target}]]…`;
    actions.push({ title, command: 'memoryLens.newLinkedMemory', arguments: [memory] });
  }
  const entry = entryAtOffset(page, offset);
  if (entry) {
    const name = `"${truncateToLine(maskForDisplay(entry.title), 40)}"`;
    actions.push(...entry.operations.map((operation) => onEntry(TITLES[operation](name), page, operation, entry.ref)));
  }
  if (hasSelection) actions.push({ title: 'New memory from the selection…', command: 'memoryLens.newMemory' });
  return actions;
}

/** The line with a topic's `name`, if the offset is on it. */
function nameLineAt({ kind, source, bodyLine }: MemoryPage, offset: number): Span | undefined {
  const [line] = positionAt(source, offset);
  const from = lineOffsets(source)[line] ?? 0;
  const [text = ''] = source.slice(from).split(/[\r\n]/, 1);
  return kind === 'topic' && line < bodyLine && text.startsWith('name:') ? { from, to: from + text.length } : undefined;
}

export function registerActions(model: SnapshotModel): void {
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

  handleEditorCalls({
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
      if (found) void runUserAction(() => renameTopic(model, found.ref, name));
      return found !== undefined;
    },
  });
  addCommand('editEntry', async (path: string, operation: EntryOperation, ref: EntryRef) => {
    if (await offerToSave(model.snapshot, [path])) await runEntryCommand(model, ENTRY_COMMANDS[operation], [ref]);
  });
}
