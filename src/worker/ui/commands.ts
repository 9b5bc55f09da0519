// The table of the commands that run in the worker. The editor registers each as `memoryLens.<name>`.
import { Refusal } from '../../core/plan/plan';
import { handleEditorCalls } from '../services/editor';
import { runUserAction } from '../services/user-actions';
import type { TreeRow } from './row';
import { shownRow } from './views';

interface Command {
  readonly run: (...args: never[]) => unknown;
  /** For a command in a row's menu. */
  readonly runOnRows?: (rows: readonly TreeRow[]) => unknown;
}

const commands = new Map<string, Command>();

/** Runs a command of the table. Whatever it throws is shown as a message. */
export const runCommand = (name: string, ...args: unknown[]): Promise<void> =>
  runUserAction(() => commands.get(name)?.run(...(args as never[])));

handleEditorCalls({
  commands: () => [...commands].map(([name, { runOnRows }]) => ({ name, takesRows: runOnRows !== undefined })),
  runCommand: (name, args) => runCommand(name, ...args),
  runOnRows: (name, ids) =>
    runUserAction(() => {
      const [clicked, ...others] = ids.map((id) => id && shownRow(id)?.row);
      if (!clicked) throw new Refusal('That row is no longer there, so nothing was done.');
      const rows = [clicked, ...others.filter((row) => row !== undefined)];
      for (const row of rows) row.prepare?.();
      return commands.get(name)?.runOnRows?.(rows);
    }),
});

/** Adds a command that doesn't work on rows. In a view's title bar it ignores the row that has the focus. */
export const addCommand = (name: string, run: Command['run']): void => void commands.set(name, { run });

/** Adds a command that gets the clicked row and then the others selected with it, or none from the Command Palette. */
export const addRowCommand = (name: string, run: (rows: readonly TreeRow[]) => unknown): void =>
  void commands.set(name, { run: () => run([]), runOnRows: run });

/** Adds a command that gets the folder of a store, or of the store whose row it was run on. */
export const addStoreCommand = (name: string, run: (dir: string | undefined) => unknown): void =>
  void commands.set(name, { run, runOnRows: ([row]) => run(row?.store) });
