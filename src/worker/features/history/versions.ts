// Show History, and Restore Deleted Topics.
import { Disposable, window } from 'vscode';
import { ago, dotted, moment } from '../../../core/base/words';
import { titleOfDeleted } from '../../../core/features/history/changes';
import { historyOf } from '../../../core/features/history/records';
import { contentOf, planRestoreVersions } from '../../../core/features/history/restore';
import { describeVersion, versionsOf } from '../../../core/features/history/versions';
import { INDEX_NAME } from '../../../core/loading/places';
import type { IndexItem } from '../../../core/model/stores/index-items';
import { Refusal } from '../../../core/plan/plan';
import { isHistoryOn } from '../../../host/writing/history';
import type { KeptAnswer } from '../../services/kept-answer';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { pickStore } from '../../ui/edits/pick-store';
import type { Previews } from '../../../editor/features/previews/register';
import { carryOut } from '../../ui/edits/run-plan';
import { BACK, pickStep } from '../../ui/pickers';
import { pageOf } from '../../../editor/features/language/documents';
import { pickRow } from '../../ui/rows/pick-row';
import type { Row } from '../../ui/row';
import { rowCommand, storeCommand } from '../../../editor/features/views/tree';

const fileOf = (row: Row | undefined): string | undefined =>
  row?.changed?.[0]?.path ?? row?.covers?.[0]?.path ?? row?.indexPlace?.path;

export function registerVersions(model: Model, previews: Previews, changes: KeptAnswer<unknown>): Disposable {
  async function upToDate(): Promise<void> {
    await changes.refresh();
    if (changes.failure !== undefined) throw new Refusal(changes.failure);
  }

  async function showHistory(file: string): Promise<void> {
    await upToDate();
    const { setup } = model.snapshot;
    const { machine } = setup;
    const versions = versionsOf(model.snapshot, file);
    const name = machine.paths.basename(file);
    if (versions.length === 0) {
      const why = !isHistoryOn(machine)
        ? 'The setting memoryLens.history is off.'
        : machine.isTracked(file)
          ? 'Git tracks it, so see the Timeline in the Explorer.'
          : 'Only stores and your own instruction files have one.';
      throw new Refusal(`${name} has no history. ${why}`);
    }
    const items = versions
      .map((version, at) => ({
        version,
        label: `Version ${at + 1}`,
        description: dotted(
          describeVersion(version),
          ago(machine.now() - Date.parse(version.time)),
          moment(version.time),
          at === versions.length - 1 && 'current',
        ),
      }))
      .reverse();
    for (
      let picked;
      typeof (picked = await pickStep(
        `History of ${name}`,
        'Select a version to see what it changed',
        items,
        false,
      )) === 'object';
    ) {
      const { version, label } = picked;
      const { path, object } = version;
      const was = versions[versions.indexOf(version) - 1]?.object ?? null;
      await previews.compare(`${name} (${label.toLowerCase()})`, {
        path,
        before: contentOf(setup, path, was),
        after: contentOf(setup, path, object),
      });
      const canRestore = object !== null && version !== versions.at(-1);
      const choices = [
        ...(canRestore ? [{ label: `$(discard) Restore ${label.toLowerCase()}`, restores: true }] : []),
        { label: '$(arrow-left) Other versions', restores: false },
      ];
      const choice = await pickStep(`History of ${name}`, 'Press Escape to read the diff', choices);
      if (choice === undefined) return;
      if (choice !== BACK && choice.restores) {
        await carryOut(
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
    const items = [...historyOf(machine, machine.disk.realPath(dir)).files]
      .flatMap(([path, versions]) => {
        const [last, version] = [versions.at(-1), versions.findLast(({ object }) => object !== null)];
        if (last?.object !== null || !version || machine.paths.basename(path) === INDEX_NAME) return [];
        const description = dotted(
          describeVersion(last),
          ago(machine.now() - Date.parse(last.time)),
          machine.paths.basename(path),
        );
        return {
          versions,
          version,
          time: last.time,
          label: forPicker(titleOfDeleted(machine, last, lines)),
          description: forPicker(description),
        };
      })
      .sort((a, b) => b.time.localeCompare(a.time));
    if (items.length === 0) throw new Refusal('History knows of no topic that was deleted from this store.');
    const picked = await window.showQuickPick(items, {
      title: 'Restore deleted topics',
      placeHolder: 'Select the topics to bring back, with their index lines',
      canPickMany: true,
      matchOnDescription: true,
    });
    if (picked?.length) await carryOut(model, (snapshot) => planRestoreVersions(snapshot, picked));
  }

  return Disposable.from(
    rowCommand('showHistory', async ([row]) => {
      const document = window.activeTextEditor?.document;
      const active = document && pageOf(model, document) ? document.uri : undefined;
      const file =
        fileOf(row) ??
        active?.fsPath ??
        fileOf(
          await pickRow(
            model,
            (one) => one.store ?? (one.covers && one.covers[0]?.text === undefined),
            'Select the file',
          ),
        );
      if (file !== undefined) await showHistory(file);
    }),
    storeCommand('restoreDeleted', async (given) => {
      const dir = given ?? (await pickStore(model.refresh(), 'Restore deleted topics'));
      if (dir !== undefined) await restoreDeleted(dir);
    }),
  );
}
