import { truncateToLine } from '../../../core/base/words';
import type { CrossProjectFact } from '../../../core/features/projects/cross-project-facts';
import type { StoreOverview } from '../../../core/model/stores/known-store';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { promoteEntries } from '../../ui/edits/promote';
import { pickMany } from '../../ui/pickers';

/** Promotes each lesson in turn, until the user cancels one. */
export async function promoteCrossProjectFacts(
  model: SnapshotModel,
  catalog: readonly StoreOverview[],
  lessons: readonly CrossProjectFact[],
): Promise<void> {
  for (const lesson of lessons) {
    const items = lesson.map((copy) => ({
      copy,
      label: maskForPicker(copy.project),
      description: maskForPicker(copy.title),
      detail: maskForPicker(truncateToLine(copy.text, 200)),
      picked: true,
    }));
    const picked = await pickMany({
      title: 'Promote to the global instructions',
      placeholder: 'Untick any that says something else',
      items,
    });
    const [ref, ...copies] = picked?.map(({ copy }) => copy.ref) ?? [];
    if (!ref) return;
    model.openStores(catalog.filter(({ dir }) => lesson.some(({ store }) => store === dir)));
    if (!(await promoteEntries(model, [ref], copies))) return;
  }
}
