import { setImmediate, setTimeout } from 'node:timers/promises';
import { Disposable, EventEmitter, Uri, workspace, type Event, type Memento } from 'vscode';
import type { Machine } from '../../core/base/machine';
import { HOUR, totalTokens } from '../../core/base/words';
import type { ExternalStore, Start } from '../../core/loading/context';
import { takeSnapshot, type Snapshot } from '../../core/model/snapshot';
import { changedBetween, withReadSet, type ReadSet } from '../../host/disk/read-set';
import { inSlices } from '../../host/disk/slices';
import { findStart } from '../../host/machine/start';
import { batched } from '../../core/base/batched';
import { createExternalStores } from './external-stores';
import { onDidReturn } from '../../editor/services/window-state';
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
  readonly readSet: ReadSet;
  /** What is wrong with our own settings. */
  readonly problem: string | undefined;
  readonly onDidChange: Event<void>;
  /** Reads the disk now. */
  refresh(): Snapshot;
  /** Also searches the workspace for nested instruction files again. */
  search(): Promise<void>;
  /** Settles once the running search has. */
  searched(): Promise<void>;
  startIn(folder: string): Promise<void>;
  /** Opens stores of other projects, which stay in the snapshot while a tab, a command or a view uses them. */
  openStores(stores: readonly ExternalStore[]): void;
  /** Says which of those stores a view or a panel shows. */
  keepOpenWhile(isShown: (dir: string) => boolean): Disposable;
  /** Agrees to open a store that the repository places outside the project. */
  consent(realPath: string): Promise<void>;
}

export async function createModel(state: Memento): Promise<Model> {
  const changed = new EventEmitter<void>();
  const refreshSoon = batched(() => void refreshInSlices());
  const searchSoon = batched(() => void search());
  let { machine, problem } = configuredMachine();
  const watchers = createWatchers(machine.paths, refreshSoon);
  let start: Start = { folder: startFolder(), folders: [] };
  const externalStores = createExternalStores(
    () => machine,
    () => void refresh(),
  );
  let searching = Promise.resolve();

  function startFolder(): string | undefined {
    const chosen = state.get<string>(START_FOLDER);
    const usable =
      chosen && workspace.getWorkspaceFolder(Uri.file(chosen)) && machine.disk.stat(chosen).kind === 'folder';
    return usable ? chosen : workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri.fsPath;
  }

  const agreed = (): string[] => state.get<string[]>(CONSENTED, []);

  const read = (paced: Machine): [Snapshot, ReadSet] =>
    withReadSet(paced, (own) =>
      takeSnapshot(own, { ...start, externalStores: externalStores.all() }, (path) => agreed().includes(path)),
    );

  // Watching starts with the next refresh, which follows the first search.
  let [snapshot, readSet] = await inSlices(machine, read);
  let summary = summarize();
  // The estimates are kept, and a hundred rules' worth at once would hold up other extensions.
  for (const file of snapshot.startup) await setImmediate(totalTokens([file]));

  const refresh = (): Snapshot => adopt(read(machine));

  async function refreshInSlices(): Promise<void> {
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
      used.externalStores,
      agreed(),
      problem,
      hour,
    ]);
  }

  function adopt(reading: [Snapshot, ReadSet]): Snapshot {
    // Redrawing closes hovers, so views only hear of real changes. Claude Code rewrites .claude.json all the time.
    const differs = changedBetween(readSet, reading[1]).some((path) => !path.endsWith('.claude.json'));
    [snapshot, readSet] = reading;
    watchers.follow(readSet.folders);
    if (summary !== (summary = summarize()) || differs) changed.fire();
    return snapshot;
  }

  function search(): Promise<void> {
    const folder = startFolder();
    if (folder !== start.folder) start = { folder, folders: [] };
    return searchAfter(refreshInSlices());
  }

  function searchAfter(ready: Promise<unknown>): Promise<void> {
    const { folder } = start;
    const own: Promise<void> = ready
      .then(() => findStart(machine, folder))
      .then((found) => {
        if (searching !== own) return searching;
        start = found;
        return refreshInSlices();
      });
    return (searching = own);
  }

  void searchAfter(setTimeout(FIRST_SEARCH_MS));
  const subscriptions = Disposable.from(
    changed,
    refreshSoon,
    searchSoon,
    watchers,
    externalStores,
    watchNested(searchSoon),
    workspace.onDidChangeWorkspaceFolders(searchSoon),
    onDidReturn(searchSoon),
    workspace.onDidChangeConfiguration((event) => {
      if (!changesMachine(event)) return;
      ({ machine, problem } = configuredMachine());
      refreshSoon();
    }),
  );
  return {
    get snapshot() {
      return snapshot;
    },
    get readSet() {
      return readSet;
    },
    get problem() {
      return problem;
    },
    onDidChange: changed.event,
    refresh,
    search,
    searched: () => searching,
    async startIn(folder) {
      await state.update(START_FOLDER, folder);
      await search();
    },
    openStores: externalStores.open,
    keepOpenWhile: externalStores.keepWhile,
    async consent(realPath) {
      await state.update(CONSENTED, [...state.get<string[]>(CONSENTED, []), realPath]);
      refresh();
    },
    dispose: () => void subscriptions.dispose(),
  };
}
