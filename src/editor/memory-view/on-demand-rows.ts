import type { LoadedFile } from '../../core/loading/instruction-file';
import { describeTrigger } from '../../core/loading/on-demand';
import type { Reading } from '../../core/loading/reading';
import type { Snapshot } from '../../core/snapshot';
import { count, dotted } from '../../core/words';
import { fileRows, type Placing } from './file-rows';
import type { Row, ViewOptions } from '../tree/row';

/** The On demand group, if it has anything, with the files marked that reading the active one adds. */
export function onDemandRow({ setup, onDemand }: Snapshot, options: ViewOptions, reading: Reading | undefined): Row[] {
  const adds = reading?.adds ?? [];
  const name = setup.machine.paths.basename(reading?.path ?? '');
  // Reading a file can add some that the search for them passed over, as in an ignored folder.
  const found = new Map([...onDemand, ...adds].map((one) => [one.file.path, one]));
  const placing: Placing = ({ path }: LoadedFile) => {
    const trigger = describeTrigger(found.get(path)?.trigger ?? { folder: undefined }, setup);
    const why = adds.find(({ file }) => file.path === path)?.why;
    const when = `Loads when Claude reads ${trigger}.`;
    return why === undefined
      ? { when, note: trigger }
      : { when: `${when} So it loads for ${name}.`, note: `applies: ${why}`, marked: true };
  };
  const files = [...found.values()].map(({ file }) => file);
  const row: Row = {
    key: 'on-demand',
    label: 'On demand',
    icon: 'zap',
    traits: ['takesRules'],
    tone: adds.length > 0 ? 'active' : undefined,
    description: dotted(count(files.length, 'file'), adds.length > 0 && `${adds.length} for ${name}`),
    hover: () => ({ title: 'On demand', facts: ['These load only once Claude reads a file that they apply to.'] }),
    children: () => fileRows(setup, files, placing, options),
  };
  return files.length > 0 ? [row] : [];
}
