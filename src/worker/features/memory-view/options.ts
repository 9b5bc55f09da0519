import { count, listed } from '../../../core/base/words';
import { openStores, type Snapshot } from '../../../core/model/snapshot';
import { TOPIC_TYPES } from '../../../core/model/stores/topic';
import { forPicker } from '../../services/messages';
import { pickMany, pickOne } from '../../ui/pickers';
import type { ViewOptions } from '../../ui/row';

const SORTS = [
  { sort: 'order', label: 'Load order', detail: 'As the files are written' },
  { sort: 'age', label: 'Age', detail: 'Oldest topics first' },
  { sort: 'cost', label: 'Cost', detail: 'Most tokens at start first' },
] as const;

export async function pickTypes(snapshot: Snapshot, { types }: ViewOptions): Promise<string[] | undefined> {
  const found = openStores(snapshot).flatMap(({ topics }) => [...topics.values()].map(({ type }) => type ?? ''));
  const items = [...new Set([...TOPIC_TYPES.keys(), ...found.toSorted().reverse(), ...types])].map((type) => ({
    type,
    label: forPicker(type) || 'no type',
    description: count(found.filter((other) => other === type).length, 'topic'),
    picked: types.includes(type),
  }));
  const picked = await pickMany({ placeholder: 'Select the types of topic to show', items });
  return picked?.map(({ type }) => type);
}

export async function pickSort(options: ViewOptions): Promise<ViewOptions['sort'] | undefined> {
  const items = SORTS.map((item) => ({ ...item, description: item.sort === options.sort ? 'current' : '' }));
  return (await pickOne({ placeholder: 'Select how to sort entries', items }))?.sort;
}

/** Sentences on how the view differs from the files. */
export const describeOptions = ({ types, sort }: ViewOptions): string[] => [
  ...(types.length > 0
    ? [
        `Showing only ${listed(
          types.map((type) => type || 'untyped'),
          5,
        )} topics.`,
      ]
    : []),
  ...(sort === 'order' ? [] : [`Sorted by ${sort}.`]),
];
