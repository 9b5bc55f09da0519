import { setTimeout } from 'node:timers/promises';
import { Disposable, EventEmitter, Uri, workspace, type Event, type Memento } from 'vscode';
import type { Start } from '../core/loading/context';
import type { Machine } from '../core/machine';
import type { Guest } from '../core/projects/open-store';
import { takeSnapshot, type Snapshot } from '../core/snapshot';
import { HOUR } from '../core/words';
import { withFootprint, type Footprint } from '../host/footprint';
import { inSlices } from '../host/slices';
import { findStart } from '../host/start';
import { batched } from './batched';
import { onDidReturn } from './focus';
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
  /** Opens stores of other projects, which then stay in the snapshot. */
  visit(stores: readonly Guest[]): void;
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
  const guests = new Map<string, Guest>();
  let fingerprint = '';
  let searching = Promise.resolve();
  let snapshot: Snapshot;

  function startFolder(): string | undefined {
    const chosen = state.get<string>(START_FOLDER);
    const usable =
      chosen && workspace.getWorkspaceFolder(Uri.file(chosen)) && machine.disk.stat(chosen).kind === 'folder';
    return usable ? chosen : workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri.fsPath;
  }

  const agreed = (): string[] => state.get<string[]>(CONSENTED, []);

  const read = (paced: Machine): [Snapshot, Footprint] =>
    withFootprint(paced, (own) =>
      takeSnapshot(own, { ...start, guests: [...guests.values()] }, (path) => agreed().includes(path)),
    );

  const look = (): Snapshot => adopt(read(machine));

  async function lookInSlices(): Promise<void> {
    const own = machine;
    const reading = await inSlices(own, read);
    if (own === machine) adopt(reading);
  }

  function adopt([taken, { folders, findings }]: [Snapshot, Footprint]): Snapshot {
    snapshot = taken;
    watchers.follow(folders);
    // Redrawing closes hovers, so views only hear of real changes. Claude Code rewrites .claude.json all the time.
    const found = [...findings].filter(([path]) => !path.endsWith('.claude.json'));
    const now = JSON.stringify([
      found,
      taken.notLoaded,
      taken.setup.externalApproved,
      taken.setup.autoMemory,
      taken.setup.allOff,
      taken.start.folder,
      taken.start.guests,
      agreed(),
      problem,
      Math.floor(machine.now() / HOUR),
    ]);
    if (now !== fingerprint) changed.fire();
    fingerprint = now;
    return taken;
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

  await lookInSlices();
  void searchAfter(setTimeout(FIRST_SEARCH_MS));
  const subscriptions = Disposable.from(
    changed,
    lookSoon,
    searchSoon,
    watchers,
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
    visit(stores) {
      const before = JSON.stringify([...guests]);
      for (const { dir, name, remark, projects } of stores) guests.set(dir, { dir, name, remark, projects });
      if (JSON.stringify([...guests]) !== before) look();
    },
    async consent(realPath) {
      await state.update(CONSENTED, [...state.get<string[]>(CONSENTED, []), realPath]);
      look();
    },
    dispose: () => void subscriptions.dispose(),
  };
}
