// The CodeLens, the code actions and F2. Each starts the same edit as the Memory view's menus.
import {
  CodeAction,
  CodeActionKind,
  CodeActionTriggerKind,
  CodeLens,
  Disposable,
  languages,
  workspace,
  WorkspaceEdit,
  type Command,
  type Position,
  type Range,
  type TextDocument,
} from 'vscode';
import { clipped } from '../../../core/base/words';
import type { EntryRef } from '../../../core/edits/entry-ref';
import { entryAt, type Operation } from '../../../core/features/language/entry-at';
import { summaryOf } from '../../../core/features/language/summary';
import { referenceAt } from '../../../core/features/language/targets';
import { cutOf, isCutAt } from '../../../core/features/language/unloaded';
import { cutIndex } from '../../../core/loading/cut';
import { isWithinBudget } from '../../../core/loading/limits';
import { masked } from '../../../core/secrets/secrets';
import { command, forPicker, showFailure } from '../../../worker/services/messages';
import type { Model } from '../../../worker/services/model';
import type { Edits } from '../../../worker/ui/edits/edits';
import { saveFirst } from '../../../worker/ui/edits/unsaved';
import { MARKDOWN, pageOf, rangeOf } from './documents';

const TITLES: Readonly<Record<Operation, (name: string) => string>> = {
  promote: (name) => `Promote ${name}…`,
  prune: (name) => `Prune ${name}`,
  move: (name) => `Move ${name}…`,
  extract: (name) => `Extract ${name} into a topic…`,
  rename: (name) => `Rename ${name}…`,
  changeType: () => 'Change its type…',
  editIndexText: () => 'Change its index text…',
};

const onEntry = (title: string, document: TextDocument, operation: Operation, ref: EntryRef): Command => ({
  title,
  command: 'memoryLens.editEntry',
  arguments: [document, operation, ref],
});

export function registerActions(model: Model, edits: Edits): Disposable {
  function lenses(document: TextDocument): CodeLens[] {
    const page = pageOf(model, document);
    if (!page) return [];
    const store = page.store?.dir;
    const summary = {
      title: forPicker(summaryOf(model.snapshot, page)),
      tooltip: 'Open the budget',
      command: 'memoryLens.openBudget',
      arguments: [store],
    };
    const entry = page.kind === 'topic' && workspace.isTrusted ? entryAt(page, 0) : undefined;
    const isLimited = isCutAt(model.snapshot, page);
    const isFull = workspace.isTrusted && isLimited && !isWithinBudget(cutIndex(page.source));
    const fit = isFull ? [{ title: 'Fit to Budget', command: 'memoryLens.fitToBudget', arguments: [store] }] : [];
    const cut = isLimited ? cutOf(page.source) : undefined;
    const above = (offset: number, commands: readonly Command[]): CodeLens[] =>
      commands.map((one) => new CodeLens(rangeOf(document, { from: offset, to: offset }), one));
    const top = [
      summary,
      ...(entry?.operations.includes('promote') ? [onEntry('Promote', document, 'promote', entry.ref)] : []),
      ...(entry ? [onEntry('Prune', document, 'prune', entry.ref)] : []),
      ...fit,
    ];
    const atCut = cut ? above(cut.from, [{ ...summary, title: cut.label }, ...fit]) : [];
    return [...above(0, top), ...atCut];
  }

  function actions(document: TextDocument, range: Range): Command[] {
    const page = workspace.isTrusted ? pageOf(model, document) : undefined;
    if (!page) return [];
    const offset = document.offsetAt(range.start);
    const entry = entryAt(page, offset);
    const link = referenceAt(model.snapshot, page, offset);
    const name = `"${clipped(masked(entry?.title ?? ''), 40)}"`;
    const create = link && link.path === undefined && { storeDir: page.store?.dir, name: link.target };
    return [
      ...(create
        ? [{ title: `Write the topic [[${create.name}]]…`, command: 'memoryLens.newLinkedMemory', arguments: [create] }]
        : []),
      ...(entry?.operations.map((operation) => onEntry(TITLES[operation](name), document, operation, entry.ref)) ?? []),
      ...(range.isEmpty ? [] : [{ title: 'New memory from the selection…', command: 'memoryLens.newMemory' }]),
    ];
  }

  /** The topic that a link leads to, or whose `name` the cursor is on. */
  function renamed(document: TextDocument, position: Position): { ref: EntryRef; range: Range } | undefined {
    const page = pageOf(model, document);
    if (!page?.store) return undefined;
    const link = referenceAt(model.snapshot, page, document.offsetAt(position));
    const line = document.lineAt(position);
    const isName = page.kind === 'topic' && position.line < page.bodyLine && line.text.startsWith('name:');
    const path = isName ? page.path : link?.path;
    if (path === undefined || !page.store.topics.has(path)) return undefined;
    return {
      ref: { kind: 'topic', path, storeDir: page.store.dir },
      range: link ? rangeOf(document, link) : line.range,
    };
  }

  return Disposable.from(
    languages.registerCodeLensProvider(MARKDOWN, {
      onDidChangeCodeLenses: model.onDidChange,
      provideCodeLenses: lenses,
    }),
    languages.registerCodeActionsProvider(
      MARKDOWN,
      {
        // Every line is an entry, and a light bulb that followed the cursor would never go away.
        provideCodeActions: (document, range, { triggerKind }) =>
          (triggerKind === CodeActionTriggerKind.Invoke ? actions(document, range) : []).map((one) =>
            Object.assign(new CodeAction(one.title, CodeActionKind.Refactor), { command: one }),
          ),
      },
      { providedCodeActionKinds: [CodeActionKind.Refactor] },
    ),
    languages.registerRenameProvider(MARKDOWN, {
      prepareRename(document, position) {
        const found = renamed(document, position);
        return (
          found && {
            range: found.range,
            placeholder: model.snapshot.setup.machine.paths.basename(found.ref.path).slice(0, -3),
          }
        );
      },
      provideRenameEdits(document, position, name) {
        const found = renamed(document, position);
        if (!found) return undefined;
        // The plan makes the change, with its journal and its undo, so VS Code is left nothing to do.
        edits.rename(found.ref, /\s|\.md$/i.test(name.trim()) ? name : `${name.trim()}.md`).catch(showFailure);
        return new WorkspaceEdit();
      },
    }),
    command('editEntry', async (document: TextDocument, operation: Operation, ref: EntryRef) => {
      if (await saveFirst(model.snapshot, [document.uri.fsPath])) await edits.run(operation, [ref]);
    }),
  );
}
