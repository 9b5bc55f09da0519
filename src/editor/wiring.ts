import { setTimeout } from 'node:timers/promises';
import type { ExtensionContext } from 'vscode';
import { createAttention } from './attention';
import { createBackground } from './background';
import { registerEdits } from './edits/commands';
import { createEdits } from './edits/edits';
import { registerHistory } from './history/register';
import { keepAnswer } from './kept-answer';
import { registerLanguage } from './language/language';
import { ask, createLibrarian } from './library';
import { log, stopwatch } from './log';
import { createMemoryTree } from './memory-view/memory-tree';
import { registerMemoryView } from './memory-view/view';
import { createModel } from './model';
import { registerBudget } from './panels/budget';
import { registerGraph } from './panels/graph';
import { registerProjects } from './projects/register';
import { createRescue } from './projects/rescue';
import { registerReview } from './review/register';
import { createReviews } from './review/reviews';
import { createVerifier } from './review/verify';
import { registerStartFolder } from './start-folder';
import { registerStartupDocument } from './startup-document';
import { registerStatusBar } from './status-bar';

/** Creates the services, and registers each feature with those that it needs. */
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
  const edits = createEdits(model);
  const editCommands = registerEdits(model, edits);
  const { previews } = edits;
  const background = createBackground(extensionUri);
  const librarian = createLibrarian(extensionUri, model);
  const reviews = createReviews(model, background);
  // The worker of the checks has the project's memory read already.
  const changes = keepAnswer(() => model.searched().then(() => ask(background, model.snapshot, 'changes')));
  const rescue = createRescue(model, librarian, workspaceState);
  const memoryView = registerMemoryView(memoryTree, { model, attention, reviews, edits, rescue }, workspaceState);
  await setTimeout();
  const verifier = createVerifier(model, reviews, background);
  const graph = registerGraph(extensionUri, { model, attention, edits, reviews, verifier });
  subscriptions.push(
    log,
    model,
    attention,
    edits,
    editCommands,
    reviews,
    changes,
    rescue,
    background,
    librarian,
    memoryView,
    graph,
    registerBudget(extensionUri, { model, attention, edits, showGraph: graph.show }),
    registerReview({ model, reviews, changes, verifier }),
    registerProjects({ model, librarian, edits, rescue }),
    registerHistory(extensionUri, { model, librarian, changes, previews }),
    registerLanguage(model, edits, librarian),
    registerStartFolder(model),
    registerStartupDocument(model),
    registerStatusBar(model),
  );
  const { start, setup } = model.snapshot;
  log.info(`Started in ${elapsed()}. Start folder: ${start.folder ?? 'none'}. Config folder: ${setup.configDir}.`);
}
