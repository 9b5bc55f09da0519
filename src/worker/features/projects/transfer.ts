// Export and import of a store as a zip.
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
import { editor } from '../../services/editor';
import { confirm, inform } from '../../services/messages';
import type { Model } from '../../services/model';
import { storeCommand } from '../../ui/commands';
import { pauseForDiff } from '../../ui/diffs';
import { pickStore } from '../../ui/edits/pick-store';
import { carryOut, requireTrust, writeContextOf } from '../../ui/edits/run-plan';
import { saveFirst } from '../../ui/edits/unsaved';
import { confirmWithDiff } from '../../ui/pickers';

const REDACT = 'Export Redacted';

async function exportStore(model: Model, dir: string): Promise<void> {
  const { indexPath, topics } = storeAt(model.refresh(), dir);
  if (!(await saveFirst(model.snapshot, [indexPath, ...topics.keys()]))) return;
  const snapshot = model.refresh();
  const { machine, project, label } = snapshot.setup;
  const one = storeIn(snapshot, dir);
  const store = storeAt(snapshot, dir);
  let files = packStore(snapshot.setup, store);
  if (files.length === 0) throw new Refusal('That store is empty, so there is nothing to export.');
  const risky = withSecrets(files);
  if (risky.length > 0) {
    const detail = `${listed(risky, 5)} ${risky.length === 1 ? 'holds' : 'hold'} what looks like a credential. Anyone who gets the zip could read it.`;
    const choice = await confirm('This store holds secrets', detail, REDACT, 'Export as It Is');
    if (!choice) return;
    if (choice === REDACT) files = files.map(redacted);
  }
  const name = one && (one.external || one.subagent) ? storeName(one) : machine.paths.basename(project?.root ?? '');
  const target = await editor.chooseZipToSave(machine.paths.join(machine.home, `${slugOf(`${name} memory`)}.zip`));
  if (!target) return;
  if (!target.isOnThisMachine) throw new Refusal('Choose a place on the machine that has the store.');
  writePrivate(writeContextOf(model), target.path, await zipped(files));
  const others = leftOut(snapshot.setup, store, files);
  const remark = others.length > 0 ? ` Only memories are exported, so not ${listed(others, 10)}.` : '';
  void inform(`Exported ${count(store.topics.size, 'topic')} to ${label(target.path)}.${remark}`);
}

async function importStore(model: Model, dir: string): Promise<void> {
  requireTrust();
  const source = await editor.chooseZipToOpen(model.snapshot.setup.machine.home);
  if (!source) return;
  const { files, skipped } = await unzipped(source);
  const planFor = (snapshot: Snapshot) => planImport(snapshot, dir, files, skipped);
  const plan = planFor(model.refresh());
  const changes = visibleChanges(plan);
  const label = `Import ${count(plan.added, 'topic')}${changes.length > plan.added ? ' and merge the index' : ''}`;
  const detail = ['Nothing is overwritten.', ...plan.remarks].join(' ');
  if (
    changes.length === 0 ||
    (await confirmWithDiff(plan.title, { label, detail }, () => pauseForDiff(plan.title, changes)))
  ) {
    await carryOut(model, planFor);
  }
}

export function registerTransfer(model: Model): void {
  const onStore = (name: string, title: string, run: (dir: string) => Promise<void>): void =>
    storeCommand(name, async (given) => {
      const dir = given ?? (await pickStore(model.refresh(), title));
      if (dir !== undefined) await run(dir);
    });
  onStore('export', 'Export', (dir) => exportStore(model, dir));
  onStore('import', 'Import', (dir) => importStore(model, dir));
}
