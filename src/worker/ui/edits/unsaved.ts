// Edits and exports read the disk, so what the user has typed must be saved before they do.
import { window, workspace, type TextDocument } from 'vscode';
import { listed } from '../../../core/base/words';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';

/** The editors with unsaved changes to these files, by any of their names. */
export function unsavedAmong({ setup: { machine } }: Snapshot, files: readonly string[]): TextDocument[] {
  const unsaved = workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
  if (unsaved.length === 0) return [];
  const keyOf = (path: string): string => machine.paths.key(machine.disk.realPath(path));
  const wanted = new Set(files.map(keyOf));
  return unsaved.filter(({ uri }) => wanted.has(keyOf(uri.fsPath)));
}

/** Offers to save any of these files that has unsaved changes. Gives whether all are saved now. */
export async function saveFirst(snapshot: Snapshot, files: readonly string[]): Promise<boolean> {
  const { machine, label } = snapshot.setup;
  const documents = unsavedAmong(snapshot, files);
  if (documents.length === 0) return true;
  const names = listed(documents.map(({ uri }) => machine.paths.basename(uri.fsPath)));
  const detail = 'This works on the file on disk, so your unsaved changes must be saved first.';
  if (!(await window.showWarningMessage(`Save ${names}?`, { modal: true, detail }, 'Save and Continue'))) return false;
  for (const document of documents) {
    if (!(await document.save())) {
      throw new Refusal(`${label(document.uri.fsPath)} wasn't saved, so nothing was changed.`);
    }
  }
  return true;
}
