import { count, estimateTokens, formatTokenEstimate, joinWithDots } from '../../../core/base/words';
import type { LoadedFile } from '../../../core/loading/instruction-file';
import { describeTrigger } from '../../../core/loading/on-demand';
import type { OnReadExplanation } from '../../../core/loading/reading';
import type { Setup } from '../../../core/loading/setup';
import type { Skill } from '../../../core/loading/skills';
import type { Snapshot } from '../../../core/model/snapshot';
import type { FilterAndSort, TreeRow } from '../row';
import { fileRows, type FileLoadDescriber } from './file-rows';

const skillRow = ({ label }: Setup, { name, path, scope, description, body, isManual }: Skill): TreeRow => ({
  key: path,
  label: name,
  description: joinWithDots(
    scope === 'user' ? 'your skill' : 'project skill',
    formatTokenEstimate(estimateTokens(body)),
  ),
  icon: 'tools',
  hover: () => ({
    title: label(path),
    facts: [
      description,
      isManual
        ? `Loads when you type /${name}. Claude isn't told of it.`
        : 'Loads when it is used. Claude is told its description at start.',
    ],
    text: body,
  }),
  place: { path, line: 0 },
});

/** The On demand group, if it has anything, with the files marked that reading the active one adds. */
export function onDemandRow(
  { setup, onDemand, skills }: Snapshot,
  options: FilterAndSort,
  reading: OnReadExplanation | undefined,
): TreeRow[] {
  const adds = reading?.adds ?? [];
  const name = setup.machine.paths.basename(reading?.path ?? '');
  // Reading a file can add some that the search for them passed over, as in an ignored folder.
  const found = new Map([...onDemand, ...adds].map((one) => [one.file.path, one]));
  const placing: FileLoadDescriber = ({ path }: LoadedFile) => {
    const trigger = describeTrigger(found.get(path)?.trigger ?? { folder: undefined }, setup);
    const why = adds.find(({ file }) => file.path === path)?.why;
    const when = `Loads when Claude reads ${trigger}.`;
    return why === undefined
      ? { when, note: trigger }
      : { when: `${when} So it loads for ${name}.`, note: `applies: ${why}`, marked: true };
  };
  const files = [...found.values()].map(({ file }) => file);
  const row: TreeRow = {
    key: 'on-demand',
    label: 'On demand',
    icon: 'zap',
    traits: ['takesRules'],
    tone: adds.length > 0 ? 'active' : undefined,
    description: joinWithDots(
      files.length > 0 && count(files.length, 'file'),
      skills.length > 0 && count(skills.length, 'skill'),
      adds.length > 0 && `${adds.length} for ${name}`,
    ),
    hover: () => ({
      title: 'On demand',
      facts: ['These load only once Claude reads a file that they apply to, or uses the skill.'],
    }),
    children: () => [...fileRows(setup, files, placing, options), ...skills.map((skill) => skillRow(setup, skill))],
  };
  return files.length + skills.length > 0 ? [row] : [];
}
