import { setTimeout } from 'node:timers/promises';
import type { ExtensionContext } from 'vscode';
import { createAttention } from './attention';
import { createBackground } from './background';
import { registerEdits } from './edits/commands';
import { registerChanges } from './history/changes';
import { registerHandoff } from './history/handoff';
import { registerVersions } from './history/versions';
import { keepAnswer } from './kept-answer';
import { registerLanguage } from './language/language';
import { ask, createLibrarian } from './library';
import { log, stopwatch } from './log';
import { createMemoryTree } from './memory-view/memory-tree';
import { registerMemoryView } from './memory-view/view';
import { createModel } from './model';
import { registerBudget } from './panels/budget';
import { registerGraph } from './panels/graph';
import { registerRescue } from './projects/rescue';
import { registerSearch } from './projects/search';
import { registerTransfer } from './projects/transfer';
import { registerProjectsView } from './projects/view';
import { registerDiagnostics } from './review/diagnostics';
import { registerFixes } from './review/fixes';
import { registerPruneStale } from './review/prune-stale';
import { createReviews } from './review/reviews';
import { registerVerify } from './review/verify';
import { registerReviewView } from './review/view';
import { registerStartFolder } from './start-folder';
import { registerStartupDocument } from './startup-document';
import { registerStatusBar } from './status-bar';

export async function wire(
  { extensionUri, workspaceState, subscriptions }: ExtensionContext,
  began: number,
): Promise<void> {
  const elapsed = stopwatch(began);
  const memoryTree = createMemoryTree(elapsed);
  await setTimeout();
  const model = await createModel(workspaceState);
  await setTimeout();
  const attention = createAttention(model);
  const edits = registerEdits(model);
  const { previews } = edits;
  const background = createBackground(extensionUri);
  const librarian = createLibrarian(extensionUri, model);
  const reviews = createReviews(model, background);
  // The worker of the checks has the project's memory read already.
  const changes = keepAnswer(() => model.searched().then(() => ask(background, model.snapshot, 'changes')));
  const rescue = registerRescue(model, librarian, workspaceState);
  const memoryView = registerMemoryView(memoryTree, { model, attention, reviews, edits, rescue }, workspaceState);
  await setTimeout();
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
    memoryView,
    verifier,
    graph,
    registerBudget(extensionUri, { model, attention, edits, showGraph: graph.show }),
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
