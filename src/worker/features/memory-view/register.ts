import { gapSentences } from '../../../core/base/gaps';
import { formatTokenEstimate, totalTokens } from '../../../core/base/words';
import { folderAndPatternGaps } from '../../../core/loading/gaps';
import { isStoreEmpty, type Snapshot } from '../../../core/model/snapshot';
import type { ActiveFileTracker } from '../../services/active-file';
import type { Checker } from '../../services/checker';
import { editor, workspaceState } from '../../services/editor';
import { confirm } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import type { SyncTracker } from '../../services/sync-tracker';
import { windowState } from '../../services/window';
import { addCommand, addRowCommand } from '../../ui/commands';
import type { FilterAndSort } from '../../ui/row';
import type { AdoptionOffers } from '../../ui/rows/adoption-offers';
import { memoryViewRows } from '../../ui/rows/layer-rows';
import { withFindings } from '../../ui/rows/marks';
import { createView } from '../../ui/views';
import { describeFilterAndSort, pickSort, pickTypesToShow } from './options';

const OPTIONS = 'viewOptions';

interface Sources {
  readonly model: SnapshotModel;
  readonly activeFile: ActiveFileTracker;
  readonly checker: Checker;
  readonly offers: AdoptionOffers;
  readonly sync: SyncTracker;
}

/** The start folder as the Explorer would name it, unless it is the workspace's only folder. */
function nameOfStartFolder({ setup, start: { folder } }: Snapshot): string | undefined {
  const { paths } = setup.machine;
  const { folders } = windowState();
  const roots = folders.filter(({ path }) => folder !== undefined && paths.within(folder, path));
  const [root] = roots.sort((a, b) => b.path.length - a.path.length);
  if (folder === undefined || !root) return folder;
  const below = paths.relative(root.path, folder).split(paths.sep).filter(Boolean);
  return (folders.length > 1 ? [root.name, ...below] : below).join('/') || undefined;
}

/** What the user should know before reading the rows. */
function noticesFor(snapshot: Snapshot): string[] {
  const { setup, startup, onDemand, notLoaded, stores } = snapshot;
  const fatal = notLoaded.find(({ code }) => code === 'settings-fatal');
  const nothing =
    startup.length + onDemand.length + notLoaded.length === 0 &&
    stores.every((one) => one.external ?? isStoreEmpty(one));
  const name = nameOfStartFolder(snapshot);
  return [
    startup.length > 0 && `${formatTokenEstimate(totalTokens(startup))} tokens at start${name ? `, in ${name}` : ''}.`,
    startup.length === 0 && name && `Claude starts in ${name}.`,
    fatal && `${setup.label(fatal.path)}: ${fatal.reason}`,
    setup.allOff && `${setup.allOff} is set, so nothing loads.`,
    ...gapSentences('read', folderAndPatternGaps(snapshot), setup.label),
    !setup.project && 'Open a folder to see its project, local and auto memory.',
    nothing &&
      'Claude has no memory here yet. In Claude Code, run /init or ask it to remember something, or create a file from a row below. If you have synced memory before, run Set Up Sync.',
  ].filter((sentence) => typeof sentence === 'string');
}

async function openOutsideStore(model: SnapshotModel, realPath: string): Promise<void> {
  const detail =
    "This repository's settings or links place a store there, outside the project. Opening it lists the Markdown files in that folder as memories.";
  if (await confirm(`Open ${model.snapshot.setup.label(realPath)}?`, detail, 'Open')) await model.consent(realPath);
}

/** The rows of the Memory view, and the commands of its title bar. */
export function registerMemoryView({ model, activeFile, checker, offers, sync }: Sources): void {
  let options = workspaceState.get<FilterAndSort>(OPTIONS, { types: [], sort: 'order' });
  let shown = { reading: '', findings: checker.findings, provenance: checker.state.provenance };

  const view = createView('memory', () => {
    shown = { reading: describeReading(), findings: checker.findings, provenance: checker.state.provenance };
    const rows = memoryViewRows(model.snapshot, options, activeFile.reading(), offers.rows(), sync.value);
    return rows.map((row) => withFindings(row, checker, model.snapshot.setup.machine.now()));
  });

  function describe(): void {
    view.setMessage(
      [...noticesFor(model.snapshot), ...describeFilterAndSort(options), model.problem ?? []].flat().join(' '),
    );
    void editor.setContext('filtered', options.types.length > 0);
    void editor.setContext('autoMemoryOff', model.snapshot.setup.autoMemory?.offBy !== undefined);
  }

  function draw(): void {
    describe();
    view.redraw();
  }

  /** What the active file adds, which marks rows of On demand. */
  function describeReading(): string {
    const { path, adds = [] } = activeFile.reading() ?? {};
    return JSON.stringify(adds.map(({ file, why }) => [path, file.path, why]));
  }

  async function setOptions(change: Partial<FilterAndSort>): Promise<void> {
    options = { ...options, ...change };
    draw();
    await workspaceState.update(OPTIONS, options);
  }

  describe();
  model.keepOpenWhile(view.showsStore);
  model.onDidChange(draw);
  offers.onDidChange(draw);
  sync.onDidChange(draw);
  activeFile.onDidChangeFile(() => {
    if (shown.reading !== describeReading()) view.redraw();
  });
  checker.onDidChange(() => {
    if (shown.findings !== checker.findings || shown.provenance !== checker.state.provenance) view.redraw();
  });
  view.onDidSelect(({ store, prune, place }) => {
    const path = store ?? prune?.path ?? place?.path;
    if (path !== undefined) activeFile.point(path, place?.path);
  });
  addCommand('refresh', () => model.search());
  addCommand('filter', async () =>
    setOptions({ types: (await pickTypesToShow(model.snapshot, options)) ?? options.types }),
  );
  addCommand('clearFilter', () => setOptions({ types: [] }));
  addCommand('sort', async () => setOptions({ sort: (await pickSort(options)) ?? options.sort }));
  addRowCommand('showInIndex', ([row]) => row?.indexPlace && editor.open(row.indexPlace, true));
  addRowCommand('openOutsideStore', ([row]) => row?.consent && openOutsideStore(model, row.consent));
}
