import type { ExtensionContext } from 'vscode';
import { createAttention } from './editor/attention';
import { registerEdits } from './editor/edits/commands';
import { registerMemoryView } from './editor/memory-view/view';
import { createModel } from './editor/model';
import { registerBudget } from './editor/panels/budget';
import { registerGraph } from './editor/panels/graph';
import { registerStartFolder } from './editor/start-folder';
import { registerStartupDocument } from './editor/startup-document';
import { registerStatusBar } from './editor/status-bar';

export function activate({ extensionUri, workspaceState, subscriptions }: ExtensionContext): void {
  const model = createModel(workspaceState);
  const attention = createAttention(model);
  const edits = registerEdits(model);
  const graph = registerGraph(extensionUri, model, attention, edits);
  subscriptions.push(
    model,
    attention,
    edits,
    graph,
    registerBudget(extensionUri, { model, attention, edits, showGraph: graph.show }),
    registerMemoryView(model, attention, workspaceState),
    registerStartFolder(model),
    registerStartupDocument(model),
    registerStatusBar(model),
  );
}
