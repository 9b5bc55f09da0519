import { stableId } from '../../../core/base/ids';
import { graphNodeDetails } from '../../../core/features/graph/detail';
import { nodeIdsMatching } from '../../../core/features/graph/filter';
import { buildGraph, findGraphNode, type GraphWithSources } from '../../../core/features/graph/graph';
import { detailsWithFindings, withFlaggedNodes } from '../../../core/features/graph/node-findings';
import { type PanelTargetsById } from '../../../core/features/panel-targets';
import type { Snapshot } from '../../../core/model/snapshot';
import { graphMessages, type GraphProtocol } from '../../../protocol/panels';
import type { ActiveFileTracker } from '../../services/active-file';
import type { Checker } from '../../services/checker';
import type { SnapshotModel } from '../../services/model';
import { addCommand, addStoreCommand } from '../../ui/commands';
import { ENTRY_COMMANDS, runEntryCommand } from '../../ui/edits/edits';
import type { EntryVerifier } from '../../ui/edits/verify';
import { createPanelController, requireStillThere, type PanelController } from '../../ui/panels';

interface Sources {
  readonly model: SnapshotModel;
  readonly activeFile: ActiveFileTracker;
  readonly checker: Checker;
  readonly verifier: EntryVerifier;
}

/** The Graph panel's content and actions. Gives a function that opens it on the store with an id. */
export function registerGraph({ model, activeFile, checker, verifier }: Sources): (store: string) => void {
  let last: { snapshot: Snapshot; key: string; drawing: GraphWithSources } | undefined;
  /** The id of the store that the panel shows, or is about to. */
  let shownStore: string | undefined;
  /** The files that the shown text links to. */
  const linked: PanelTargetsById = new Map();

  const panel: PanelController<GraphProtocol> = createPanelController<GraphProtocol>({
    name: 'graph',
    messages: graphMessages,
    parts({ store, instructions, selected, text }) {
      const { snapshot } = model;
      shownStore = store ?? shownStore;
      const key = JSON.stringify([store, instructions]);
      if (last?.snapshot !== snapshot || last.key !== key) {
        last = { snapshot, key, drawing: buildGraph(snapshot, { store, instructions }) };
      }
      const { drawing } = last;
      linked.clear();
      const detail = selected === undefined ? undefined : graphNodeDetails(snapshot, drawing, selected, linked);
      const { findings, state } = checker;
      return {
        graph: withFlaggedNodes(drawing, findings),
        detail: detail
          ? detailsWithFindings(detail, drawing, findings, state.provenance, snapshot.setup.machine.now())
          : null,
        matches: text.trim() ? { text, ids: nodeIdsMatching(drawing, text) } : null,
      };
    },
    onHide: () => follow(activeFile.pointedAt()),
    act({ kind, id }) {
      const handle = last?.drawing.subjects.get(id) ?? linked.get(id);
      if (kind === 'open') return panel.openBeside(requireStillThere(handle?.place));
      if (kind === 'verify') {
        const { node, place } = requireStillThere(last?.drawing.subjects.get(id));
        return verifier.verify({ title: node.label, covers: [{ path: requireStillThere(place).path }] });
      }
      return runEntryCommand(model, ENTRY_COMMANDS[kind], [requireStillThere(handle?.[kind])]);
    },
  });

  function follow(path: string | undefined): void {
    const found = panel.isOpen && path !== undefined && findGraphNode(model.snapshot, path);
    if (found) panel.notify(found);
  }

  function show(store: string | undefined): void {
    const wasOpen = panel.isOpen;
    shownStore = store ?? shownStore;
    panel.show();
    if (store !== undefined) panel.notify({ store });
    else if (!wasOpen) follow(activeFile.file);
    // Reading every body takes a while, and so does loading the page.
    if (!wasOpen) setTimeout(() => buildGraph(model.snapshot, { store, instructions: false }));
  }

  model.keepOpenWhile((dir) => panel.isOpen && stableId(dir) === shownStore);
  model.onDidChange(() => panel.update());
  checker.onDidChange(() => panel.update());
  activeFile.onDidPoint(follow);
  addCommand('openGraph', () => show(undefined));
  addStoreCommand('openStoreGraph', (dir) => show(dir === undefined ? undefined : stableId(dir)));
  return show;
}
