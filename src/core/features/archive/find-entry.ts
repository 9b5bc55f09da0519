import { hashOf } from '../../base/ids';
import type { Machine } from '../../base/machine';
import { readArchiveEntries, type ArchiveEntry } from '../../model/archived-entries';
import { contentAt } from '../../plan/plan';

/** The archive's file for the topic that was at a real path, if its content has this hash. */
export function findArchivedCopy(machine: Machine, path: string, hash: string): string | undefined {
  function isCopy({ file, origin }: ArchiveEntry): boolean {
    if (origin.kind !== 'topic' || machine.disk.realPath(origin.path) !== path) return false;
    const content = contentAt(machine, file);
    return content.kind === 'file' && hashOf(content.bytes) === hash;
  }
  return readArchiveEntries(machine).find(isCopy)?.file;
}
