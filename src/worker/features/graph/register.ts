import { Disposable, type Uri } from 'vscode';
import { idOf } from '../../../core/base/ids';
import { detailOf } from '../../../core/features/graph/detail';
import { nodesWith } from '../../../core/features/graph/filter';
import { drawGraph, locate, type Drawing } from '../../../core/features/graph/graph';
import { flagged, withFindings } from '../../../core/features/graph/reviewed';
import { type Handles } from '../../../core/features/handles';
import type { Snapshot } from '../../../core/model/snapshot';
import { graphMessages, type GraphProtocol } from '../../../protocol/panels';
import type { ActiveFileTracker } from '../../services/active-file';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import type { Edits } from '../../ui/edits/edits';
import { createPanel, stillThere, type Panel } from '../../../editor/features/panels/register';
import { storeCommand, titleCommand } from '../../../editor/features/views/tree';
import type { Verifier } from '../../ui/edits/verify';

interface GraphPanel {
  dispose(): void;
  /** Opens it on the store with this id. */
  readonly show: (store: string) => void;
}

interface Sources {
  readonly model: Model;
  readonly activeFile: ActiveFileTracker;
  readonly edits: Edits;
  readonly reviews: Reviews;
  readonly verifier: Verifier;
}

export function registerGraph(extension: Uri, { model, activeFile, edits, reviews, verifier }: Sources): GraphPanel {
  let last: { snapshot: Snapshot; key: string; drawing: Drawing } | undefined;
  /** The id of the store that the panel shows, or is about to. */
  let shownStore: string | undefined;
  /** The files that the shown text links to. */
  const linked: Handles = new Map();

  const panel: Panel<GraphProtocol> = createPanel<GraphProtocol>(extension, {
    name: 'graph',
    title: 'Memory Graph',
    messages: graphMessages,
    parts({ store, instructions, selected, text }) {
      const { snapshot } = model;
      shownStore = store ?? shownStore;
      const key = JSON.stringify([store, instructions]);
      if (last?.snapshot !== snapshot || last.key !== key) {
        last = { snapshot, key, drawing: drawGraph(snapshot, { store, instructions }) };
      }
      const { drawing } = last;
      linked.clear();
      const detail = selected === undefined ? undefined : detailOf(snapshot, drawing, selected, linked);
      const { findings, state } = reviews;
      return {
        graph: flagged(drawing, findings),
        detail: detail ? withFindings(detail, drawing, findings, state.provenance, snapshot.setup.machine.now()) : null,
        matches: text.trim() ? { text, ids: nodesWith(drawing, text) } : null,
      };
    },
    onHide: () => follow(activeFile.pointedAt()),
    act({ kind, id }) {
      const handle = last?.drawing.subjects.get(id) ?? linked.get(id);
      if (kind === 'open') return panel.openBeside(stillThere(handle?.place));
      if (kind === 'verify') {
        const { node, place } = stillThere(last?.drawing.subjects.get(id));
        return verifier.verify({ title: node.label, covers: [{ path: stillThere(place).path }] });
      }
      return kind === 'prune'
        ? edits.prune([stillThere(handle?.prune)])
        : edits.run('promote', [stillThere(handle?.promote)]);
    },
  });

  function follow(path: string | undefined): void {
    const found = panel.isOpen && path !== undefined && locate(model.snapshot, path);
    if (found) panel.notify(found);
  }

  function show(store: string | undefined): void {
    const wasOpen = panel.isOpen;
    shownStore = store ?? shownStore;
    panel.show();
    if (store !== undefined) panel.notify({ store });
    else if (!wasOpen) follow(activeFile.file);
    // Reading every body takes a while, and so does loading the page.
    if (!wasOpen) setTimeout(() => drawGraph(model.snapshot, { store, instructions: false }));
  }

  const subscriptions = Disposable.from(
    panel,
    model.keepOpenWhile((dir) => panel.isOpen && idOf(dir) === shownStore),
    model.onDidChange(() => panel.update()),
    reviews.onDidChange(() => panel.update()),
    activeFile.onDidPoint(follow),
    titleCommand('openGraph', () => show(undefined)),
    storeCommand('openStoreGraph', (dir) => show(dir === undefined ? undefined : idOf(dir))),
  );
  return { show, dispose: () => void subscriptions.dispose() };
}
