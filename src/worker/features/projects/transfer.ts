// Export and import of a store as a zip.
import { Disposable, Uri, window } from 'vscode';
import { count, listed } from '../../../core/base/words';
import { storeAt } from '../../../core/edits/entry-ref';
import { planImport } from '../../../core/edits/move/whole-store';
import { slugOf } from '../../../core/edits/new-topic';
import { leftOut, packStore, redacted, withSecrets } from '../../../core/features/projects/vault';
import { storeIn, storeName, type Snapshot } from '../../../core/model/snapshot';
import { visibleChanges } from '../../../core/plan/diff';
import { Refusal } from '../../../core/plan/plan';
import { unzipped, zipped } from '../../../host/disk/zip';
import { writePrivate } from '../../../host/state/write-context';
import { forNotice } from '../../services/messages';
import type { Model } from '../../services/model';
import { pickStore } from '../../ui/edits/pick-store';
import type { Previews } from '../../../editor/features/previews/register';
import { carryOut, requireTrust, writeContextOf } from '../../ui/edits/run-plan';
import { confirmWithDiff } from '../../ui/pickers';
import { saveFirst } from '../../ui/edits/unsaved';
import { storeCommand } from '../../../editor/features/views/tree';

const FILTERS = { 'Zip archive': ['zip'] };
const REDACT = 'Export Redacted';

async function exportStore(model: Model, dir: string): Promise<void> {
  const { indexPath, topics } = storeAt(model.refresh(), dir);
  if (!(await saveFirst(model.snapshot, [indexPath, ...topics.keys()]))) return;
  const snapshot = model.refresh();
  const { machine, project, label } = snapshot.setup;
  const [one, store] = [storeIn(snapshot, dir), storeAt(snapshot, dir)];
  let files = packStore(snapshot.setup, store);
  if (files.length === 0) throw new Refusal('That store is empty, so there is nothing to export.');
  const risky = withSecrets(files);
  if (risky.length > 0) {
    const detail = `${listed(risky, 5)} ${risky.length === 1 ? 'holds' : 'hold'} what looks like a credential. Anyone who gets the zip could read it.`;
    const choice = await window.showWarningMessage(
      'This store holds secrets',
      { modal: true, detail },
      REDACT,
      'Export as It Is',
    );
    if (!choice) return;
    if (choice === REDACT) files = files.map(redacted);
  }
  const name = one && (one.external || one.subagent) ? storeName(one) : machine.paths.basename(project?.root ?? '');
  const defaultUri = Uri.file(machine.paths.join(machine.home, `${slugOf(`${name} memory`)}.zip`));
  const target = await window.showSaveDialog({ defaultUri, filters: FILTERS, saveLabel: 'Export' });
  if (!target) return;
  if (target.scheme !== 'file') throw new Refusal('Choose a place on the machine that has the store.');
  writePrivate(writeContextOf(model), target.fsPath, await zipped(files));
  const others = leftOut(snapshot.setup, store, files);
  const remark = others.length > 0 ? ` Only memories are exported, so not ${listed(others, 10)}.` : '';
  void window.showInformationMessage(
    forNotice(`Exported ${count(store.topics.size, 'topic')} to ${label(target.fsPath)}.${remark}`),
  );
}

async function importStore(model: Model, previews: Previews, dir: string): Promise<void> {
  requireTrust();
  const defaultUri = Uri.file(model.snapshot.setup.machine.home);
  const [source] = (await window.showOpenDialog({ defaultUri, filters: FILTERS, openLabel: 'Import' })) ?? [];
  if (!source) return;
  const { files, skipped } = await unzipped(source.fsPath);
  const planFor = (snapshot: Snapshot) => planImport(snapshot, dir, files, skipped);
  const plan = planFor(model.refresh());
  const changes = visibleChanges(plan);
  const label = `Import ${count(plan.added, 'topic')}${changes.length > plan.added ? ' and merge the index' : ''}`;
  const detail = ['Nothing is overwritten.', ...plan.remarks].join(' ');
  if (
    changes.length === 0 ||
    (await confirmWithDiff(plan.title, { label, detail }, () => previews.diff(plan.title, changes)))
  ) {
    await carryOut(model, planFor);
  }
}

export function registerTransfer(model: Model, previews: Previews): Disposable {
  const onStore = (name: string, title: string, run: (dir: string) => Promise<void>): Disposable =>
    storeCommand(name, async (given) => {
      const dir = given ?? (await pickStore(model.refresh(), title));
      if (dir !== undefined) await run(dir);
    });
  return Disposable.from(
    onStore('export', 'Export', (dir) => exportStore(model, dir)),
    onStore('import', 'Import', (dir) => importStore(model, previews, dir)),
  );
}
