import type { ExtensionContext } from 'vscode';
import { createAttention } from './editor/attention';
import { createBackground } from './editor/background';
import { registerEdits } from './editor/edits/commands';
import { registerChanges } from './editor/history/changes';
import { registerHandoff } from './editor/history/handoff';
import { registerVersions } from './editor/history/versions';
import { keepAnswer } from './editor/kept-answer';
import { registerLanguage } from './editor/language/language';
import { createLibrarian } from './editor/library';
import { log, stopwatch } from './editor/log';
import { registerMemoryView } from './editor/memory-view/view';
import { createModel } from './editor/model';
import { registerBudget } from './editor/panels/budget';
import { registerGraph } from './editor/panels/graph';
import { registerRescue } from './editor/projects/rescue';
import { registerSearch } from './editor/projects/search';
import { registerTransfer } from './editor/projects/transfer';
import { registerProjectsView } from './editor/projects/view';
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
  const elapsed = stopwatch();
  const model = createModel(workspaceState);
  const attention = createAttention(model);
  const edits = registerEdits(model);
  const { previews } = edits;
  const background = createBackground(extensionUri);
  const librarian = createLibrarian(extensionUri, model);
  const reviews = createReviews(model, background);
  const changes = keepAnswer(() => model.searched().then(() => librarian.ask('changes')));
  const rescue = registerRescue(model, librarian, workspaceState);
  const verifier = registerVerify(model, reviews, background);
  const graph = registerGraph(extensionUri, { model, attention, edits, reviews, verify: verifier.verify });
  subscriptions.push(
    log,
    model,
    attention,
    edits,
    reviews,
    changes,
    rescue,
    background,
    librarian,
    verifier,
    graph,
    registerBudget(extensionUri, { model, attention, edits, showGraph: graph.show }),
    registerMemoryView({ model, attention, reviews, edits, rescue }, workspaceState),
    registerReviewView(model, reviews, changes),
    registerProjectsView(model, librarian, edits),
    registerSearch(model, librarian),
    registerTransfer(model, previews),
    registerChanges(model, librarian, changes, previews),
    registerVersions(model, previews, changes),
    registerHandoff(extensionUri, model, previews),
    registerFixes(model, reviews),
    registerDiagnostics(reviews),
    registerPruneStale(model, reviews),
    registerLanguage(model, edits, librarian),
    registerStartFolder(model),
    registerStartupDocument(model),
    registerStatusBar(model),
  );
  const { start, setup } = model.snapshot;
  log.info(`Started in ${elapsed()}. Start folder: ${start.folder ?? 'none'}. Config folder: ${setup.configDir}.`);
}
