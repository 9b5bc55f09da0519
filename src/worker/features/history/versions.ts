// Show History, and Restore Deleted Topics.
import type { Machine } from '../../../core/base/machine';
import { formatDateTime, formatTimeAgo, joinWithDots } from '../../../core/base/words';
import { titleOfDeletedTopic } from '../../../core/features/history/changes';
import { historyOfScope } from '../../../core/features/history/records';
import { planRestoreVersions, requireVersionContent } from '../../../core/features/history/restore';
import { describeVersion, fileVersionsOf } from '../../../core/features/history/versions';
import { pageInEditor } from '../../../core/features/language/page-at';
import { INDEX_FILE_NAME } from '../../../core/loading/places';
import type { IndexItem } from '../../../core/model/stores/index-items';
import { Refusal } from '../../../core/plan/plan';
import { isHistoryOn } from '../../../host/writing/history';
import { editor } from '../../services/editor';
import type { LatestResult } from '../../services/latest-result';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { addRowCommand, addStoreCommand } from '../../ui/commands';
import { showFileDiff } from '../../ui/diffs';
import { pickStore } from '../../ui/edits/pick-store';
import { runPlanAndNotify } from '../../ui/edits/run-plan';
import { BACK, pickMany, pickStep } from '../../ui/pickers';
import type { TreeRow } from '../../ui/row';
import { pickRows } from '../../ui/rows/pick-row';

const fileOf = (row: TreeRow | undefined): string | undefined =>
  row?.changed?.[0]?.path ?? row?.covers?.[0]?.path ?? row?.indexPlace?.path;

async function activeMemoryFile({ snapshot }: SnapshotModel): Promise<string | undefined> {
  const path = (await editor.activeText())?.path;
  return path !== undefined && pageInEditor(snapshot, path, () => '') ? path : undefined;
}

async function pickFile(model: SnapshotModel): Promise<string | undefined> {
  const isWholeFile = ({ store, covers }: TreeRow): unknown => store ?? (covers && covers[0]?.text === undefined);
  const [row] = await pickRows(model, isWholeFile, { placeholder: 'Select the file' });
  return fileOf(row);
}

function whyNoHistory(machine: Machine, file: string): string {
  if (!isHistoryOn(machine)) return 'The setting memoryLens.history is off.';
  if (machine.isTracked(file)) return 'Git tracks it, so see the Timeline in the Explorer.';
  return 'Only stores and your own instruction files have one.';
}

export function registerVersions(model: SnapshotModel, changes: LatestResult<unknown>): void {
  async function upToDate(): Promise<void> {
    await changes.refresh();
    if (changes.failure !== undefined) throw new Refusal(changes.failure);
  }

  async function showHistory(file: string): Promise<void> {
    await upToDate();
    const { setup } = model.snapshot;
    const { machine } = setup;
    const versions = fileVersionsOf(model.snapshot, file);
    const name = machine.paths.basename(file);
    if (versions.length === 0) throw new Refusal(`${name} has no history. ${whyNoHistory(machine, file)}`);
    const items = versions
      .map((version, at) => ({
        version,
        label: `Version ${at + 1}`,
        description: joinWithDots(
          describeVersion(version),
          formatTimeAgo(machine.now() - Date.parse(version.time)),
          formatDateTime(version.time),
          at === versions.length - 1 && 'current',
        ),
      }))
      .reverse();
    for (;;) {
      const picked = await pickStep(`History of ${name}`, 'Select a version to see what it changed', items, false);
      if (typeof picked !== 'object') return;
      const { version, label } = picked;
      const { path, object } = version;
      const was = versions[versions.indexOf(version) - 1]?.object ?? null;
      await showFileDiff(`${name} (${label.toLowerCase()})`, {
        path,
        before: requireVersionContent(setup, path, was),
        after: requireVersionContent(setup, path, object),
      });
      const canRestore = object !== null && version !== versions.at(-1);
      const choices = [
        ...(canRestore ? [{ label: `$(discard) Restore ${label.toLowerCase()}`, restores: true }] : []),
        { label: '$(arrow-left) Other versions', restores: false },
      ];
      const choice = await pickStep(`History of ${name}`, 'Press Escape to read the diff', choices);
      if (choice === undefined) return;
      if (choice !== BACK && choice.restores) {
        await runPlanAndNotify(
          model,
          (snapshot) => planRestoreVersions(snapshot, [{ versions, version }]),
          () => path,
        );
        return;
      }
    }
  }

  async function restoreDeleted(dir: string): Promise<void> {
    await upToDate();
    const { machine } = model.snapshot.setup;
    const lines = new Map<string, IndexItem[]>();
    const items = [...historyOfScope(machine, machine.disk.realPath(dir)).files]
      .flatMap(([path, versions]) => {
        const last = versions.at(-1);
        const version = versions.findLast(({ object }) => object !== null);
        if (last?.object !== null || !version || machine.paths.basename(path) === INDEX_FILE_NAME) return [];
        const description = joinWithDots(
          describeVersion(last),
          formatTimeAgo(machine.now() - Date.parse(last.time)),
          machine.paths.basename(path),
        );
        return {
          versions,
          version,
          time: last.time,
          label: maskForPicker(titleOfDeletedTopic(machine, last, lines)),
          description: maskForPicker(description),
        };
      })
      .sort((a, b) => b.time.localeCompare(a.time));
    if (items.length === 0) throw new Refusal('History knows of no topic that was deleted from this store.');
    const placeholder = 'Select the topics to bring back, with their index lines';
    const picked = await pickMany({ title: 'Restore deleted topics', placeholder, items });
    if (picked?.length) await runPlanAndNotify(model, (snapshot) => planRestoreVersions(snapshot, picked));
  }

  addRowCommand('showHistory', async ([row]) => {
    const file = fileOf(row) ?? (await activeMemoryFile(model)) ?? (await pickFile(model));
    if (file !== undefined) await showHistory(file);
  });
  addStoreCommand('restoreDeleted', async (given) => {
    const dir = given ?? (await pickStore(model.refresh(), 'Restore deleted topics'));
    if (dir !== undefined) await restoreDeleted(dir);
  });
}
