import { Range, Uri, type Command } from 'vscode';
import type { FileLine } from '../../core/base/text';

export const startOfLine = (line: number): Range => new Range(line, 0, line, 0);

/** The command that opens a file at a line, in whichever editor suits the file. */
export const openCommand = ({ path, line }: FileLine, preserveFocus: boolean): Command & { arguments: unknown[] } => ({
  command: 'vscode.open',
  title: 'Open',
  arguments: [Uri.file(path), { selection: startOfLine(line), preserveFocus }],
});
