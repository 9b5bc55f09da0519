// The prompts and settings that Claude Code reads when we start it.
import { listFolderSorted } from '../../core/base/files';
import { stableId } from '../../core/base/ids';
import { DAY_MS } from '../../core/base/words';
import { bestEffort, writePrivateFile, type WriteContext } from './write-context';

/** Gives the file's path, which follows from its text. Files that are over a day old are removed. */
export function saveLaunchFile(context: WriteContext, text: string, extension: string): string {
  const { machine, fs } = context;
  const { paths, stateDir } = machine;
  const folder = paths.join(stateDir, 'launch');
  for (const old of listFolderSorted(machine, folder).map(({ name }) => paths.join(folder, name))) {
    bestEffort(() => {
      if (machine.now() - fs.statSync(old).mtimeMs > DAY_MS) fs.rmSync(old);
    });
  }
  const file = paths.join(folder, stableId(text) + extension);
  writePrivateFile(context, file, text, false);
  return file;
}
