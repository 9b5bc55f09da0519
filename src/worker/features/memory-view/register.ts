import { commands, Disposable, window, workspace, type Memento } from 'vscode';
import { approximately, totalTokens } from '../../../core/base/words';
import type { Snapshot } from '../../../core/model/snapshot';
import type { ActiveFileTracker } from '../../services/active-file';
import { command } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import type { Edits } from '../../ui/edits/edits';
import { isEmpty, rootRows } from '../../ui/rows/layer-rows';
import { withFindings } from '../../ui/rows/marks';
import type { Rescue } from '../../ui/rows/adoption-offers';
import { openCommand } from '../../../editor/features/views/item';
import type { ViewOptions } from '../../ui/row';
import { rowCommand } from '../../../editor/features/views/tree';
import type { MemoryTree } from '../../../editor/features/views/register';
import { describeOptions, pickSort, pickTypes } from './options';

const OPTIONS = 'viewOptions';

interface Sources {
  readonly model: Model;
  readonly activeFile: ActiveFileTracker;
  readonly reviews: Reviews;
  readonly edits: Edits;
  readonly rescue: Rescue;
}

/** What the user should know before reading the rows. */
function noticesFor({ setup, start, startup, onDemand, notLoaded, stores }: Snapshot): string[] {
  const roots = workspace.workspaceFolders ?? [];
  const fatal = notLoaded.find(({ code }) => code === 'settings-fatal');
  const nothing =
    startup.length + onDemand.length + notLoaded.length === 0 && stores.every((one) => one.external ?? isEmpty(one));
  const elsewhere = start.folder !== undefined && (roots.length > 1 || roots[0]?.uri.fsPath !== start.folder);
  const name =
    roots.find(({ uri }) => uri.fsPath === start.folder)?.name ?? workspace.asRelativePath(start.folder ?? '');
  return [
    startup.length > 0 && `${approximately(totalTokens(startup))} tokens at start${elsewhere ? `, in ${name}` : ''}.`,
    startup.length === 0 && elsewhere && `Claude starts in ${name}.`,
    fatal && `${setup.label(fatal.path)}: ${fatal.reason}`,
    setup.allOff && `${setup.allOff} is set, so nothing loads.`,
    !setup.project && 'Open a folder to see its project, local and auto memory.',
    nothing &&
      'Claude has no memory here yet. In Claude Code, run /init or ask it to remember something, or create a file from a row below.',
  ].filter((sentence) => typeof sentence === 'string');
}

export function registerMemoryView(
  { tree, fill }: MemoryTree,
  { model, activeFile, reviews, edits, rescue }: Sources,
  state: Memento,
): Disposable {
  let options = state.get<ViewOptions>(OPTIONS, { types: [], sort: 'order' });
  let [shownReading, shownFindings, shownProvenance] = ['', reviews.findings, reviews.state.provenance];

  function describe(): void {
    tree.setMessage([...noticesFor(model.snapshot), ...describeOptions(options), model.problem ?? []].flat().join(' '));
    void commands.executeCommand('setContext', 'memoryLens.filtered', options.types.length > 0);
    void commands.executeCommand(
      'setContext',
      'memoryLens.autoMemoryOff',
      model.snapshot.setup.autoMemory?.offBy !== undefined,
    );
  }

  function draw(): void {
    describe();
    tree.redraw();
  }

  /** What the active file adds, which marks rows of On demand. */
  function describeReading(): string {
    const { path, adds = [] } = activeFile.reading() ?? {};
    return JSON.stringify(adds.map(({ file, why }) => [path, file.path, why]));
  }

  async function setOptions(change: Partial<ViewOptions>): Promise<void> {
    options = { ...options, ...change };
    draw();
    await state.update(OPTIONS, options);
  }

  describe();
  fill({
    roots() {
      [shownReading, shownFindings, shownProvenance] = [describeReading(), reviews.findings, reviews.state.provenance];
      const rows = rootRows(model.snapshot, options, activeFile.reading(), rescue.offers());
      return rows.map((row) => withFindings(row, reviews, model.snapshot.setup.machine.now()));
    },
    drop: (refs, onto) => edits.drop(refs, onto),
  });
  return Disposable.from(
    tree,
    model.keepOpenWhile(tree.showsStore),
    model.onDidChange(draw),
    rescue.onDidChange(draw),
    activeFile.onDidChangeFile(() => {
      if (shownReading !== describeReading()) tree.redraw();
    }),
    reviews.onDidChange(() => {
      if (shownFindings !== reviews.findings || shownProvenance !== reviews.state.provenance) tree.redraw();
    }),
    tree.view.onDidChangeSelection(({ selection: [node, ...others] }) => {
      const path = node && (node.row.store ?? node.row.prune?.path ?? node.row.place?.path);
      if (path !== undefined && others.length === 0) activeFile.point(path, node?.row.place?.path);
    }),
    command('refresh', () => model.search()),
    command('filter', async () => setOptions({ types: (await pickTypes(model.snapshot, options)) ?? options.types })),
    command('clearFilter', () => setOptions({ types: [] })),
    command('sort', async () => setOptions({ sort: (await pickSort(options)) ?? options.sort })),
    rowCommand('showInIndex', async ([row]) => {
      const open = row?.indexPlace && openCommand(row.indexPlace);
      if (open) await commands.executeCommand(open.command, ...open.arguments);
    }),
    rowCommand('openOutsideStore', async ([row]) => {
      const path = row?.consent;
      if (path === undefined) return;
      const detail =
        "This repository's settings or links place a store there, outside the project. Opening it lists the Markdown files in that folder as memories.";
      if (
        await window.showWarningMessage(`Open ${model.snapshot.setup.label(path)}?`, { modal: true, detail }, 'Open')
      ) {
        await model.consent(path);
      }
    }),
  );
}
