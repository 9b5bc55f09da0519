import type { ExtensionContext } from 'vscode';
import { registerEdits } from './editor/edits/commands';
import { registerMemoryView } from './editor/memory-view/view';
import { createModel } from './editor/model';
import { registerStartFolder } from './editor/start-folder';

export function activate(context: ExtensionContext): void {
  const model = createModel(context.workspaceState);
  context.subscriptions.push(
    model,
    registerMemoryView(model, context.workspaceState),
    registerStartFolder(model),
    registerEdits(model),
  );
}
