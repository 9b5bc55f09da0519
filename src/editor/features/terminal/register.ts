// Runs a program in a terminal that stays when the program ends, so that its last words can be read.
import { ProcessExecution, Task, TaskPanelKind, tasks, TaskScope, window } from 'vscode';
import type { TerminalRun } from '../../../protocol/editor-api';
import type { WorkerConnection } from '../../services/worker';

/** The program and its arguments are this script's own arguments, so the shell never reads them as code. */
const RUN_AND_WAIT = String.raw`"$@"; printf '\nPress Enter to close this terminal.'; read -r line; exit 0`;

function runAndWait({ title, program, args, cwd, env }: TerminalRun): void {
  const terminal = window.createTerminal({
    name: title,
    shellPath: '/bin/sh',
    shellArgs: ['-c', RUN_AND_WAIT, 'sh', program, ...args],
    cwd,
    env,
    // Otherwise the editor would start the program again when it restores the window.
    isTransient: true,
    // Extensions type commands into new terminals, to activate a Python environment for example, unless they begin hidden.
    hideFromUser: true,
  });
  terminal.show();
}

/** Windows has no shell that passes arguments on unchanged. The price of a task is that VS Code saves all files first. */
async function runAsTask({ title, program, args, cwd, env }: TerminalRun): Promise<void> {
  const execution = new ProcessExecution(program, [...args], { cwd, env });
  const task = new Task({ type: 'process' }, TaskScope.Workspace, title, 'Memory Lens', execution, []);
  task.presentationOptions = { echo: false, focus: true, panel: TaskPanelKind.New, showReuseMessage: true };
  await tasks.executeTask(task);
}

/** Runs the programs that the worker asks for. */
export function registerTerminal({ serve }: WorkerConnection): void {
  serve({ runInTerminal: async (run) => (process.platform === 'win32' ? runAsTask(run) : runAndWait(run)) });
}
