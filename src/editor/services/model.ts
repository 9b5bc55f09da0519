import { setImmediate, setTimeout } from 'node:timers/promises';
import { Disposable, EventEmitter, Uri, workspace, type Event, type Memento } from 'vscode';
import type { Machine } from '../../core/base/machine';
import { HOUR, totalTokens } from '../../core/base/words';
import type { Guest, Start } from '../../core/loading/context';
import { takeSnapshot, type Snapshot } from '../../core/model/snapshot';
import { changedBetween, withFootprint, type Footprint } from '../../host/disk/footprint';
import { inSlices } from '../../host/disk/slices';
import { findStart } from '../../host/machine/start';
import { batched } from './batched';
import { onDidReturn } from './focus';
import { createOtherStores } from './other-stores';
import { changesMachine, configuredMachine } from './settings';
import { createWatchers, watchNested } from './watchers';

/** Lets the Memory view be filled before the workspace is searched, which the checks and history wait for in turn. */
const FIRST_SEARCH_MS = 200;

const START_FOLDER = 'startFolder';
const CONSENTED = 'consentedStores';

/** The window's one snapshot of the disk, kept current. */
export interface Model {
  dispose(): void;
  readonly snapshot: Snapshot;
  /** What the snapshot rests on. */
  readonly footprint: Footprint;
  /** What is wrong with our own settings. */
  readonly problem: string | undefined;
  readonly onDidChange: Event<void>;
  /** Reads the disk now. */
  look(): Snapshot;
  /** Also searches the workspace for nested instruction files again. */
  search(): Promise<void>;
  /** Settles once the running search has. */
  searched(): Promise<void>;
  startIn(folder: string): Promise<void>;
  /** Opens stores of other projects, which stay in the snapshot while a tab, a command or a view uses them. */
  visit(stores: readonly Guest[]): void;
  /** Says which of those stores a view or a panel shows. */
  keepOpenWhile(isShown: (dir: string) => boolean): Disposable;
  /** Agrees to open a store that the repository places outside the project. */
  consent(realPath: string): Promise<void>;
}

export async function createModel(state: Memento): Promise<Model> {
  const changed = new EventEmitter<void>();
  const lookSoon = batched(() => void lookInSlices());
  const searchSoon = batched(() => void search());
  let { machine, problem } = configuredMachine();
  const watchers = createWatchers(machine.paths, lookSoon);
  let start: Start = { folder: startFolder(), folders: [] };
  const guests = createOtherStores(
    () => machine,
    () => void look(),
  );
  let searching = Promise.resolve();

  function startFolder(): string | undefined {
    const chosen = state.get<string>(START_FOLDER);
    const usable =
      chosen && workspace.getWorkspaceFolder(Uri.file(chosen)) && machine.disk.stat(chosen).kind === 'folder';
    return usable ? chosen : workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri.fsPath;
  }

  const agreed = (): string[] => state.get<string[]>(CONSENTED, []);

  const read = (paced: Machine): [Snapshot, Footprint] =>
    withFootprint(paced, (own) =>
      takeSnapshot(own, { ...start, guests: guests.all() }, (path) => agreed().includes(path)),
    );

  // Watching starts with the next look, which follows the first search.
  let [snapshot, footprint] = await inSlices(machine, read);
  let summary = summarize();
  // The estimates are kept, and a hundred rules' worth at once would hold up other extensions.
  for (const file of snapshot.startup) await setImmediate(totalTokens([file]));

  const look = (): Snapshot => adopt(read(machine));

  async function lookInSlices(): Promise<void> {
    const own = machine;
    const reading = await inSlices(own, read);
    if (own === machine) adopt(reading);
  }

  /** All that views go by, besides the files themselves. */
  function summarize(): string {
    const { notLoaded, setup, start: used } = snapshot;
    const { externalApproved, autoMemory, allOff } = setup;
    const hour = Math.floor(machine.now() / HOUR);
    return JSON.stringify([
      notLoaded,
      externalApproved,
      autoMemory,
      allOff,
      used.folder,
      used.guests,
      agreed(),
      problem,
      hour,
    ]);
  }

  function adopt(reading: [Snapshot, Footprint]): Snapshot {
    // Redrawing closes hovers, so views only hear of real changes. Claude Code rewrites .claude.json all the time.
    const differs = changedBetween(footprint, reading[1]).some((path) => !path.endsWith('.claude.json'));
    [snapshot, footprint] = reading;
    watchers.follow(footprint.folders);
    if (summary !== (summary = summarize()) || differs) changed.fire();
    return snapshot;
  }

  function search(): Promise<void> {
    const folder = startFolder();
    if (folder !== start.folder) start = { folder, folders: [] };
    return searchAfter(lookInSlices());
  }

  function searchAfter(ready: Promise<unknown>): Promise<void> {
    const { folder } = start;
    const own: Promise<void> = ready
      .then(() => findStart(machine, folder))
      .then((found) => {
        if (searching !== own) return searching;
        start = found;
        return lookInSlices();
      });
    return (searching = own);
  }

  void searchAfter(setTimeout(FIRST_SEARCH_MS));
  const subscriptions = Disposable.from(
    changed,
    lookSoon,
    searchSoon,
    watchers,
    guests,
    watchNested(searchSoon),
    workspace.onDidChangeWorkspaceFolders(searchSoon),
    onDidReturn(searchSoon),
    workspace.onDidChangeConfiguration((event) => {
      if (!changesMachine(event)) return;
      ({ machine, problem } = configuredMachine());
      lookSoon();
    }),
  );
  return {
    get snapshot() {
      return snapshot;
    },
    get footprint() {
      return footprint;
    },
    get problem() {
      return problem;
    },
    onDidChange: changed.event,
    look,
    search,
    searched: () => searching,
    async startIn(folder) {
      await state.update(START_FOLDER, folder);
      await search();
    },
    visit: guests.open,
    keepOpenWhile: guests.keepWhile,
    async consent(realPath) {
      await state.update(CONSENTED, [...state.get<string[]>(CONSENTED, []), realPath]);
      look();
    },
    dispose: () => void subscriptions.dispose(),
  };
}
