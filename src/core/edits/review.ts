import { decode } from '../files';
import { instructionFilesOf } from '../loading/context';
import { cutIndex } from '../loading/cut';
import { machinePlaces } from '../loading/places';
import { gitDirOf } from '../loading/project';
import { loadedText } from '../markdown/loaded-text';
import { isHomeGround, openStores, type Snapshot } from '../snapshot';
import { withLf, withoutBom } from '../text';
import { clipped, count } from '../words';
import { loadChanges } from './load-changes';
import { inWritingOrder, Refusal, type Change, type Plan } from './plan';

/** Whether the user, rather than a repository's links, imports or settings, decided that this file is written. */
function isUsersChoice(snapshot: Snapshot, path: string): boolean {
  const { setup } = snapshot;
  const { paths, disk } = setup.machine;
  const checkout = setup.project?.checkout;
  const inStore = snapshot.stores.some(({ dir, outside }) => !outside && paths.within(path, disk.realPath(dir)));
  return (
    isHomeGround(setup, path) ||
    inStore ||
    snapshot.stores.some(
      ({ store, outside }) => store && !outside && paths.same(path, disk.realPath(store.indexPath)),
    ) ||
    paths.same(path, disk.realPath(machinePlaces(setup).global.claude)) ||
    (checkout !== undefined && paths.same(path, paths.join(gitDirOf(setup.machine, checkout), 'info', 'exclude'))) ||
    instructionFilesOf(snapshot).some(
      (file) => paths.same(file.realPath, path) && (file.layer === 'global' || isParentFolderFile(snapshot, file)),
    )
  );
}

/** A file that lies, unlinked and unimported, where Claude Code looks in a folder above the project. */
function isParentFolderFile({ setup }: Snapshot, file: Snapshot['startup'][number]): boolean {
  const { paths } = setup.machine;
  const folder =
    /^(.*?)[/\\](?:\.claude[/\\](?:rules[/\\].*|CLAUDE\.md|AGENTS\.md)|CLAUDE(?:\.local)?\.md|AGENTS\.md)$/.exec(
      file.path,
    )?.[1];
  const above = folder !== undefined && setup.project !== undefined && paths.within(setup.project.cwd, folder);
  return above && file.importers.length === 0 && file.path === file.realPath;
}

function placeQuestions(snapshot: Snapshot, { path, role }: Change): string[] {
  const { label, machine } = snapshot.setup;
  if (role === 'archive') return [];
  if (machine.paths.within(path, machine.disk.realPath(machine.managedDir))) {
    throw new Refusal(`Can't edit ${label(path)}: your organisation manages it.`);
  }
  const inGit = /[/\\]\.git(?:[/\\]|$)/i.test(path);
  if (inGit && !(role === 'ignore' && /[/\\]info[/\\]exclude$/.test(path))) {
    throw new Refusal(`Can't edit ${label(path)}: it is inside .git.`);
  }
  return isUsersChoice(snapshot, path)
    ? []
    : [`This changes ${label(path)}, which the repository's links, imports or settings place outside the project.`];
}

/** Text that stays in its file but would fall past the cut, or come to be taken for frontmatter or a comment. */
function hiddenTextQuestions(snapshot: Snapshot, { path, before, after }: Change): string[] {
  if (before.kind !== 'file' || after.kind !== 'file') return [];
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
  return [`"${clipped(first, 50)}"${others} in ${label(path)} would no longer load.`];
}

/** Runs a plan through the loader and the rules on where we write. Adds what must be asked, or refuses. */
export function reviewed(snapshot: Snapshot, plan: Plan): Plan {
  const changes = inWritingOrder(plan.changes);
  const texts = changes.filter(({ role }) => role === 'destination' || role === 'source');
  const places = changes.flatMap((change) => placeQuestions(snapshot, change));
  // It is no surprise that a destination starts loading, or that a file stops once its last entry is gone.
  const unasked = loadChanges(snapshot, changes).filter(
    ({ path, loads }) => !texts.some((change) => change.path === path && loads === (change.role === 'destination')),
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
