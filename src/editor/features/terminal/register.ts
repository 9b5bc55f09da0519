import { ProcessExecution, Task, TaskPanelKind, tasks, TaskScope } from 'vscode';
import type { TerminalRun } from '../../../protocol/editor-api';
import type { WorkerConnection } from '../../services/worker';

/**
 * A task of this kind starts the program itself, with no shell. Its terminal also stays when the program ends, where a
 * plain terminal would close and take the program's last words with it.
 */
async function runInTerminal({ title, program, args, cwd, env }: TerminalRun): Promise<void> {
  const execution = new ProcessExecution(program, [...args], { cwd, env });
  const task = new Task({ type: 'process' }, TaskScope.Workspace, title, 'Memory Lens', execution, []);
  task.presentationOptions = { echo: false, focus: true, panel: TaskPanelKind.New, showReuseMessage: true };
  await tasks.executeTask(task);
}

/** Runs the programs that the worker asks for. */
export function registerTerminal({ serve }: WorkerConnection): void {
  serve({ runInTerminal });
}
