import { commands, Disposable } from 'vscode';
import type { ViewName } from '../../../protocol/views';
import { log } from '../../services/log';
import type { WorkerConnection } from '../../services/worker';
import { registerWorkerCommands } from './commands';
import { createTree, type Tree } from './tree';

/** The Memory, Review and All Projects views, and the commands of their menus. `elapsed` is the time since activation. */
export async function registerViews(connection: WorkerConnection, elapsed: () => string): Promise<Disposable> {
  const create = (name: ViewName, title: string): Tree =>
    createTree(connection, name, () =>
      log.info(`Gave the ${title} view its rows ${elapsed()} after activation began.`),
    );
  const trees = {
    memory: create('memory', 'Memory'),
    review: create('review', 'Review'),
    projects: create('projects', 'All Projects'),
  };
  connection.serve({
    revealView: async (name) => commands.executeCommand(`memoryLens.${name}.focus`),
    redrawView: (name) => trees[name].redraw(),
    setViewMessage: (name, text) => trees[name].setMessage(text),
    setViewHeader: (name, header) => trees[name].setHeader(header),
  });
  return Disposable.from(...Object.values(trees), await registerWorkerCommands(connection));
}
