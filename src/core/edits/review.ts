import { decode } from '../files';
import { cutIndex } from '../loading/cut';
import { loadedText } from '../markdown/loaded-text';
import { excerpted } from '../secrets';
import { openStores, type Snapshot } from '../snapshot';
import { withLf, withoutBom } from '../text';
import { count } from '../words';
import { loadChanges } from './load-changes';
import { inWritingOrder, type Change, type Plan } from './plan';
import { placeQuestions } from './write-bounds';

/** Text that stays in its file but would fall past the cut, or come to be taken for frontmatter or a comment. */
function hiddenTextQuestions(snapshot: Snapshot, { path, before, after, keepsAge }: Change): string[] {
  // Only a topic keeps its age, and Claude opens that whole.
  if (keepsAge === true || before.kind !== 'file' || after.kind !== 'file') return [];
  const { label, machine } = snapshot.setup;
  const isIndex = openStores(snapshot).some(({ indexPath }) => machine.disk.realPath(indexPath) === path);
  const lines = (text: string): Set<string> =>
    new Set(
      withLf(withoutBom(text))
        .split('\n')
        .map((line) => line.trim()),
    );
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

/** Runs a plan through the loader and the rules on where we write. Adds what must be asked, or refuses. */
export function reviewed(snapshot: Snapshot, plan: Plan, meantToLoad?: string): Plan {
  const changes = inWritingOrder(plan.changes);
  const texts = changes.filter(({ role }) => role === 'destination' || role === 'source');
  const places = changes.flatMap((change) => placeQuestions(snapshot, change));
  // It is no surprise that a destination starts loading, or that a file stops once its last entry is gone.
  const meant = meantToLoad && snapshot.setup.machine.disk.realPath(meantToLoad);
  const unasked = loadChanges(snapshot, changes).filter(
    ({ path, loads }) =>
      !(loads && path === meant) &&
      !texts.some((change) => change.path === path && loads === (change.role === 'destination')),
  );
  const questions = [
    ...plan.questions,
    ...places,
    ...unasked.map(
      ({ path, loads, when }) =>
        `${snapshot.setup.label(path)} would ${loads ? 'start to' : 'no longer'} load ${when}.`,
    ),
    ...texts.flatMap((change) => hiddenTextQuestions(snapshot, change)),
  ];
  return { ...plan, changes, questions };
}
