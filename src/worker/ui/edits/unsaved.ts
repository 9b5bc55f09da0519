// Edits and exports read the disk, so what the user has typed must be saved before they do.
import { formatList } from '../../../core/base/words';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import { editor } from '../../services/editor';
import { confirm } from '../../services/messages';
import { windowState } from '../../services/window';

/** The open files with unsaved changes that are among these, by any of their names. */
export function unsavedAmong({ setup: { machine } }: Snapshot, files: readonly string[]): string[] {
  const { unsavedFiles } = windowState();
  if (unsavedFiles.length === 0) return [];
  const keyOf = (path: string): string => machine.paths.key(machine.disk.realPath(path));
  const wanted = new Set(files.map(keyOf));
  return unsavedFiles.filter((path) => wanted.has(keyOf(path)));
}

/** Offers to save any of these files that has unsaved changes. Gives whether all are saved now. */
export async function offerToSave(snapshot: Snapshot, files: readonly string[]): Promise<boolean> {
  const { machine, label } = snapshot.setup;
  const unsaved = unsavedAmong(snapshot, files);
  if (unsaved.length === 0) return true;
  const names = formatList(unsaved.map((path) => machine.paths.basename(path)));
  const detail = 'This works on the file on disk, so your unsaved changes must be saved first.';
  if (!(await confirm(`Save ${names}?`, detail, 'Save and Continue'))) return false;
  for (const path of unsaved) {
    if (!(await editor.save(path))) throw new Refusal(`${label(path)} wasn't saved, so nothing was changed.`);
  }
  return true;
}
