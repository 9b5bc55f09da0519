import { clipped } from '../../../core/base/words';
import type { Lesson } from '../../../core/features/projects/lessons';
import type { KnownStore } from '../../../core/model/stores/known-store';
import { forPicker } from '../../services/messages';
import type { Model } from '../../services/model';
import { promote } from '../../ui/edits/promote';
import { pickMany } from '../../ui/pickers';

/** Promotes each lesson in turn, until the user cancels one. */
export async function promoteLessons(
  model: Model,
  catalog: readonly KnownStore[],
  lessons: readonly Lesson[],
): Promise<void> {
  for (const lesson of lessons) {
    const items = lesson.map((copy) => ({
      copy,
      label: forPicker(copy.project),
      description: forPicker(copy.title),
      detail: forPicker(clipped(copy.text, 200)),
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
    if (!(await promote(model, ref, copies))) return;
  }
}
