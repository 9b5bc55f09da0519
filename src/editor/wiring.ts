import { setTimeout } from 'node:timers/promises';
import type { ExtensionContext } from 'vscode';
import { registerBudget } from '../worker/features/budget/register';
import { registerEdits } from '../worker/features/edits/register';
import { registerGraph } from '../worker/features/graph/register';
import { registerHistory } from '../worker/features/history/register';
import { registerLanguage } from './features/language/register';
import { createMemoryTree } from './features/views/register';
import { registerMemoryView } from '../worker/features/memory-view/register';
import { registerProjects } from '../worker/features/projects/register';
import { registerReview } from '../worker/features/review/register';
import { registerStartFolder } from './features/start-folder/register';
import { registerStartupDocument } from './features/startup-text/register';
import { registerStatusBar } from '../worker/features/status-bar/register';
import { createActiveFileTracker } from '../worker/services/active-file';
import { createBackground } from '../worker/services/thread';
import { keepAnswer } from '../worker/services/kept-answer';
import { log, stopwatch } from './services/log';
import { createModel } from '../worker/services/model';
import { createReviews } from '../worker/services/checker';
import { ask, createWorkerClient } from '../worker/services/worker-client';
import { createEdits } from '../worker/ui/edits/edits';
import { createRescue } from '../worker/ui/rows/adoption-offers';
import { createVerifier } from '../worker/ui/edits/verify';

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
  const activeFile = createActiveFileTracker(model);
  const edits = createEdits(model);
  const editCommands = registerEdits(model, edits);
  const { previews } = edits;
  const background = createBackground(extensionUri);
  const worker = createWorkerClient(extensionUri, model);
  const reviews = createReviews(model, background);
  // The worker of the checks has the project's memory read already.
  const changes = keepAnswer(() => model.searched().then(() => ask(background, model.snapshot, 'changes')));
  const rescue = createRescue(model, worker, workspaceState);
  const memoryView = registerMemoryView(memoryTree, { model, activeFile, reviews, edits, rescue }, workspaceState);
  await setTimeout();
  const verifier = createVerifier(model, reviews, background);
  const graph = registerGraph(extensionUri, { model, activeFile, edits, reviews, verifier });
  subscriptions.push(
    log,
    model,
    activeFile,
    edits,
    editCommands,
    reviews,
    changes,
    rescue,
    background,
    worker,
    memoryView,
    graph,
    registerBudget(extensionUri, { model, activeFile, edits, showGraph: graph.show }),
    registerReview({ model, reviews, changes, verifier }),
    registerProjects({ model, worker, edits, rescue }),
    registerHistory(extensionUri, { model, worker, changes, previews }),
    registerLanguage(model, edits, worker),
    registerStartFolder(model),
    registerStartupDocument(model),
    registerStatusBar(model),
  );
  const { start, setup } = model.snapshot;
  log.info(`Started in ${elapsed()}. Start folder: ${start.folder ?? 'none'}. Config folder: ${setup.configDir}.`);
}
