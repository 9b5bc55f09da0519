// The extension host only draws. All reading, checking, planning and writing happens in the worker.
import type { ExtensionContext } from 'vscode';
import { registerChat } from './features/chat/register';
import { registerDialogs } from './features/dialogs/register';
import { registerFiles } from './features/files/register';
import { registerLanguage } from './features/language/register';
import { registerPanels } from './features/panels/register';
import { registerPreviews } from './features/previews/register';
import { registerProblems } from './features/problems/register';
import { registerSearch } from './features/search/register';
import { registerStartFolder } from './features/start-folder/register';
import { registerStartupText } from './features/startup-text/register';
import { registerStatusBar } from './features/status-bar/register';
import { registerTerminal } from './features/terminal/register';
import { registerViews } from './features/views/register';
import { log } from './services/log';
import { reportWindowState } from './services/window-state';
import { startWorker, type WorkerConnection } from './services/worker';

let connection: WorkerConnection | undefined;

/** Starts the worker, and registers each feature that draws for it. */
export async function activate(context: ExtensionContext): Promise<void> {
  const began = performance.now();
  const elapsed = (): string => `${Math.round(performance.now() - began)} ms`;
  const { extensionUri, subscriptions } = context;
  connection = startWorker(context);
  registerDialogs(connection);
  registerTerminal(connection);
  subscriptions.push(
    log,
    reportWindowState(connection),
    registerChat(connection),
    registerFiles(connection),
    registerPreviews(connection),
    registerPanels(connection, extensionUri),
    registerLanguage(connection),
    registerProblems(connection),
    registerSearch(connection),
    registerStartFolder(connection),
    registerStartupText(connection),
    registerStatusBar(connection),
  );
  subscriptions.push(await registerViews(connection, elapsed));
  log.info(`Started in ${elapsed()}.`);
}

export const deactivate = (): Promise<void> | undefined => connection?.stop();
