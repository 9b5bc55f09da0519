import { count, formatList } from '../../../core/base/words';
import { storesThatAreOpen, type Snapshot } from '../../../core/model/snapshot';
import { TOPIC_TYPES } from '../../../core/model/stores/topic';
import { maskForPicker } from '../../services/messages';
import { pickMany, pickOne } from '../../ui/pickers';
import type { FilterAndSort } from '../../ui/row';

const SORTS = [
  { sort: 'order', label: 'Load order', detail: 'As the files are written' },
  { sort: 'age', label: 'Age', detail: 'Oldest topics first' },
  { sort: 'cost', label: 'Cost', detail: 'Most tokens at start first' },
] as const;

export async function pickTypesToShow(snapshot: Snapshot, { types }: FilterAndSort): Promise<string[] | undefined> {
  const found = storesThatAreOpen(snapshot).flatMap(({ topics }) => [...topics.values()].map(({ type }) => type ?? ''));
  const items = [...new Set([...TOPIC_TYPES.keys(), ...found.toSorted().reverse(), ...types])].map((type) => ({
    type,
    label: maskForPicker(type) || 'no type',
    description: count(found.filter((other) => other === type).length, 'topic'),
    picked: types.includes(type),
  }));
  const picked = await pickMany({ placeholder: 'Select the types of topic to show', items });
  return picked?.map(({ type }) => type);
}

export async function pickSort(options: FilterAndSort): Promise<FilterAndSort['sort'] | undefined> {
  const items = SORTS.map((item) => ({ ...item, description: item.sort === options.sort ? 'current' : '' }));
  return (await pickOne({ placeholder: 'Select how to sort entries', items }))?.sort;
}

/** Sentences on how the view differs from the files. */
export const describeFilterAndSort = ({ types, sort }: FilterAndSort): string[] => [
  ...(types.length > 0
    ? [
        `Showing only ${formatList(
          types.map((type) => type || 'untyped'),
          5,
        )} topics.`,
      ]
    : []),
  ...(sort === 'order' ? [] : [`Sorted by ${sort}.`]),
];
