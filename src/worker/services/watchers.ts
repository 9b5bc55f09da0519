import type { PathUtils } from '../../core/base/paths';
import type { ReadSet } from '../../host/disk/read-set';
import { editor, handleEditorCalls } from './editor';

/** Events just after a watcher is made can be lost, so the disk is read once more this much later. */
const WARM_UP_MS = 1000;

/** How the names of our own temporary files begin. */
const TEMPORARY = '.memory-lens-';

/**
 * Gives a function that has the editor watch what the last snapshot depended on, and nothing else. Transcripts, which
 * grow all the time, never count.
 */
export function createWatchers(paths: PathUtils, onChange: () => void): (folders: ReadSet['folders']) => void {
  const watched = new Set<string>();
  let current: ReadSet['folders'] = new Map();
  let warmUp: NodeJS.Timeout | undefined;

  function stop(folder: string): void {
    watched.delete(folder);
    void editor.unwatch(folder);
  }

  handleEditorCalls({
    fileChanged(folder, path, cameOrWent) {
      const interest = current.get(folder);
      if (!interest) return;
      const name = paths.basename(path);
      if (!cameOrWent && interest.files.has(name)) return onChange();
      const isInListing = cameOrWent && interest.listed && !name.startsWith(TEMPORARY);
      if (!interest.files.has(name) && !interest.names.has(name) && !isInListing) return;
      // A watcher dies with its folder, even if another takes that name at once.
      for (const other of watched) if (paths.within(other, path)) stop(other);
      onChange();
    },
  });

  return (folders) => {
    current = folders;
    for (const folder of watched) if (!folders.has(folder)) stop(folder);
    for (const folder of folders.keys()) {
      if (watched.has(folder)) continue;
      watched.add(folder);
      void editor.watch(folder);
      clearTimeout(warmUp);
      warmUp = setTimeout(onChange, WARM_UP_MS);
    }
  };
}
