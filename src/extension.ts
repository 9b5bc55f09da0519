import type { ExtensionContext } from 'vscode';
import { createAttention } from './editor/attention';
import { registerEdits } from './editor/edits/commands';
import { registerLanguage } from './editor/language/language';
import { registerMemoryView } from './editor/memory-view/view';
import { createModel } from './editor/model';
import { registerBudget } from './editor/panels/budget';
import { registerGraph } from './editor/panels/graph';
import { createBackground } from './editor/review/background';
import { registerDiagnostics } from './editor/review/diagnostics';
import { registerFixes } from './editor/review/fixes';
import { registerPruneStale } from './editor/review/prune-stale';
import { createReviews } from './editor/review/reviews';
import { registerVerify } from './editor/review/verify';
import { registerReviewView } from './editor/review/view';
import { registerStartFolder } from './editor/start-folder';
import { registerStartupDocument } from './editor/startup-document';
import { registerStatusBar } from './editor/status-bar';

export function activate({ extensionUri, workspaceState, subscriptions }: ExtensionContext): void {
  const model = createModel(workspaceState);
  const attention = createAttention(model);
  const edits = registerEdits(model);
  const background = createBackground(extensionUri);
  const reviews = createReviews(model, background);
  const verifier = registerVerify(model, reviews, background);
  const graph = registerGraph(extensionUri, { model, attention, edits, reviews, verify: verifier.verify });
  subscriptions.push(
    model,
    attention,
    edits,
    reviews,
    background,
    verifier,
    graph,
    registerBudget(extensionUri, { model, attention, edits, showGraph: graph.show }),
    registerMemoryView({ model, attention, reviews, edits }, workspaceState),
    registerReviewView(model, reviews),
    registerFixes(model, reviews),
    registerDiagnostics(reviews),
    registerPruneStale(model, reviews),
    registerLanguage(model, edits, background),
    registerStartFolder(model),
    registerStartupDocument(model),
    registerStatusBar(model),
  );
}
