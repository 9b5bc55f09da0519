import { decode } from '../files';
import { cutIndex } from '../loading/cut';
import { loadedText } from '../markdown/loaded-text';
import { LIST_MARKER } from '../markdown/outline';
import { plainText } from '../markdown/render';
import { excerpted } from '../secrets/secrets';
import { openStores, type Snapshot } from '../snapshot';
import { linesOf, withoutBom } from '../text';
import { count } from '../words';
import { contentAsText } from './diff';
import { loadChanges } from '../edits/load-changes';
import { inWritingOrder, type Change, type Plan } from './plan';
import { placeQuestions } from './write-bounds';

const isIndexPath = (snapshot: Snapshot, path: string): boolean =>
  openStores(snapshot).some(({ indexPath }) => snapshot.setup.machine.disk.realPath(indexPath) === path);

const lines = (text: string): Set<string> => new Set(linesOf(withoutBom(text)).map((line) => line.trim()));

/** Text that stays in its file but would fall past the cut, or come to be taken for frontmatter or a comment. */
function hiddenTextQuestions(snapshot: Snapshot, { path, before, after, keepsAge }: Change): string[] {
  // Only a topic keeps its age, and Claude opens that whole.
  if (keepsAge === true || before.kind !== 'file' || after.kind !== 'file') return [];
  const { label } = snapshot.setup;
  const isIndex = isIndexPath(snapshot, path);
  const loaded = (bytes: Uint8Array): Set<string> => lines((isIndex ? cutIndex : loadedText)(decode(bytes)).text);
  const [stays, loadsNow] = [lines(decode(after.bytes)), loaded(after.bytes)];
  const hiddenBefore = lines(loadedText(decode(before.bytes)).frontmatter ?? '')
    .add('')
    .add('---');
  const [first, ...more] = [...loaded(before.bytes)].filter(
    (line) => stays.has(line) && !loadsNow.has(line) && !hiddenBefore.has(line),
  );
  if (first === undefined) return [];
  const others = more.length > 0 ? ` and ${count(more.length, 'more line')}` : '';
  return [`"${excerpted(first, 50)}"${others} in ${label(path)} would no longer load.`];
}

/** Text that is added to an index where Claude doesn't read it. */
function arrivesCutQuestions(snapshot: Snapshot, { path, role, before, after }: Change): string[] {
  if (role !== 'destination' || before.kind === 'absent' || !isIndexPath(snapshot, path)) return [];
  const [had, text] = [lines(contentAsText(before)), contentAsText(after)];
  const [cut] = linesOf(text)
    .slice(cutIndex(text).line ?? Infinity)
    .filter((line) => line.trim() && !had.has(line.trim()));
  const words = cut && plainText(cut.replace(LIST_MARKER, ''), 50);
  return words ? [`"${words}" would lie past the cut, where Claude doesn't read it. Fit to Budget makes room.`] : [];
}

/**
 * Runs a plan through the loader and the rules on where we write. Adds what must be asked, or refuses.
 * `meant` are the files that the user wants to start or stop loading, and `chosen` those outside the project
 * that the user has named.
 */
export function reviewed(
  snapshot: Snapshot,
  plan: Plan,
  meant: readonly string[] = [],
  chosen: readonly string[] = [],
): Plan {
  const changes = inWritingOrder(plan.changes);
  const texts = changes.filter(({ role }) => role === 'destination' || role === 'source');
  const places = changes.flatMap((change) =>
    placeQuestions(snapshot, change).filter(() => !chosen.includes(change.path)),
  );
  // It is no surprise that a destination starts loading, or that a file stops once its last entry is gone.
  const wanted = meant.map((path) => snapshot.setup.machine.disk.realPath(path));
  const unasked = loadChanges(snapshot, changes).filter(
    ({ path, loads }) =>
      !wanted.includes(path) &&
      !texts.some((change) => change.path === path && loads === (change.role === 'destination')),
  );
  const questions = [
    ...plan.questions,
    ...new Set(places),
    ...unasked.map(
      ({ path, loads, when }) =>
        `${snapshot.setup.label(path)} would ${loads ? 'start to' : 'no longer'} load ${when}.`,
    ),
    ...texts.flatMap((change) => [...hiddenTextQuestions(snapshot, change), ...arrivesCutQuestions(snapshot, change)]),
  ];
  return { ...plan, changes, questions };
}
