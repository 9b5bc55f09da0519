// The writer checks every file that a plan changes. An index that was read in the middle of another program's write
// seems to have no line for a topic, so the plan leaves it alone, and it needs a check of its own.
import { dirname, join } from 'node:path';
import { INDEX_FILE_NAME } from '../../core/loading/places';
import type { Plan } from '../../core/plan/plan';
import type { WriteContext } from '../state/write-context';
import { ConcurrentWriteError, readSettledContent } from './replace-file';

/** A file's time can lag behind the clock. */
const CLOCK_LAG_MS = 20;

/** The indexes above the topics that a plan removes, unless it changes them. */
function untouchedIndexes({ machine: { paths, disk } }: WriteContext, { changes }: Plan): string[] {
  const removed = changes.filter(({ role, after }) => role === 'topic' && after.kind === 'absent');
  const folders = new Set(
    [...new Set(removed.map(({ path }) => dirname(path)))].flatMap((folder) => paths.chain(folder)),
  );
  return [...folders]
    .map((folder) => disk.realPath(join(folder, INDEX_FILE_NAME)))
    .filter((index) => !changes.some(({ path }) => path === index));
}

/**
 * Throws, so that the plan is made again, if such an index is empty or has been written since the planning `began`.
 * `known` holds the version of each index that an earlier attempt read whole, and that can therefore be trusted.
 */
export function assertIndexesNotBeingWritten(
  context: WriteContext,
  plan: Plan,
  began: number,
  known: Map<string, string>,
): void {
  const { disk } = context.machine;
  for (const index of untouchedIndexes(context, plan)) {
    const stat = disk.stat(index);
    if (stat.kind !== 'file' || stat.version === known.get(index)) continue;
    if (stat.size > 0 && stat.modified < began - CLOCK_LAG_MS) continue;
    const content = readSettledContent(context, index);
    const rested = disk.stat(index);
    const isWhole = rested.kind === 'file' && content.kind === 'file' && rested.size === content.bytes.length;
    if (isWhole) known.set(index, rested.version);
    throw new ConcurrentWriteError(context, index);
  }
}
