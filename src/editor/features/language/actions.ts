import {
  CodeAction,
  CodeActionKind,
  CodeActionTriggerKind,
  CodeLens,
  Disposable,
  languages,
  WorkspaceEdit,
} from 'vscode';
import type { WorkerConnection } from '../../services/worker';
import { documentText, MARKDOWN_FILES, rangeOf } from './documents';

/** The CodeLens, the code actions and F2. */
export const registerActions = ({ worker, onDidChangeSnapshot }: WorkerConnection): Disposable =>
  Disposable.from(
    languages.registerCodeLensProvider(MARKDOWN_FILES, {
      onDidChangeCodeLenses: onDidChangeSnapshot,
      async provideCodeLenses(document) {
        const lenses = await worker.lenses(documentText(document));
        return lenses.map(
          ({ offset, command }) => new CodeLens(rangeOf(document, { from: offset, to: offset }), command),
        );
      },
    }),
    languages.registerCodeActionsProvider(
      MARKDOWN_FILES,
      {
        async provideCodeActions(document, range, { triggerKind }) {
          // Every line is an entry, and a light bulb that followed the cursor would never go away.
          if (triggerKind !== CodeActionTriggerKind.Invoke) return [];
          const links = await worker.codeActions(
            documentText(document),
            document.offsetAt(range.start),
            !range.isEmpty,
          );
          return links.map((command) =>
            Object.assign(new CodeAction(command.title, CodeActionKind.Refactor), { command }),
          );
        },
      },
      { providedCodeActionKinds: [CodeActionKind.Refactor] },
    ),
    languages.registerRenameProvider(MARKDOWN_FILES, {
      async prepareRename(document, position) {
        const target = await worker.renameTarget(documentText(document), document.offsetAt(position));
        return target && { range: rangeOf(document, target.at), placeholder: target.name };
      },
      async provideRenameEdits(document, position, name) {
        const hasStarted = await worker.rename(documentText(document), document.offsetAt(position), name);
        // The plan makes the change, with its journal and its undo, so VS Code is left nothing to do.
        return hasStarted ? new WorkspaceEdit() : undefined;
      },
    }),
  );
