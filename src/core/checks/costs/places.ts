// Where moved text can go, and under which name.
import { stableId } from '../../base/ids';
import { projectTopFolder } from '../../edits/destinations';
import { visibleToGit } from '../../edits/git-ignore';
import { slugOf } from '../../edits/new-topic';
import { isReadByOtherAgents } from '../../edits/other-agents';
import type { Snapshot } from '../../model/snapshot';
import type { InstructionsToCheck } from './offer';
import { asTopic } from './purpose';

/** The places for one file's text. Each is missing where not everyone who gets the file would get it. */
export interface Places {
  readonly rules?: string | undefined;
  readonly skills?: string | undefined;
  readonly documents?: string | undefined;
}

export function placesFor({ setup }: Snapshot, { file, isAboutProject }: InstructionsToCheck): Places {
  const { machine } = setup;
  const { paths, disk } = machine;
  // Other agents know neither Claude's rules nor its skills.
  const isForAll = isReadByOtherAgents(setup, file);
  if (file.layer === 'global') return isForAll ? {} : { skills: paths.join(setup.configDir, 'skills') };
  if (file.layer !== 'project' || !isAboutProject) return {};
  const top = projectTopFolder(setup);
  const isShared = visibleToGit(machine, file.realPath);
  function usable(...names: string[]): string | undefined {
    const folder = paths.join(top, ...names);
    const real = disk.realPath(folder);
    return paths.within(real, top) && visibleToGit(machine, paths.join(real, 'new.md')) === isShared
      ? folder
      : undefined;
  }
  const documents = usable('.claude', 'docs') ?? usable('docs');
  if (isForAll) return { documents };
  return { documents, rules: usable('.claude', 'rules'), skills: usable('.claude', 'skills') };
}

/** Gives names for new files. No name is given twice, so that all offers can be taken. */
export interface Namer {
  /** The path of a new Markdown file in a folder. */
  file(folder: string, title: string): string;
  skill(folder: string, title: string): string;
}

/** What can't be part of a skill's name. */
const NOT_IN_SKILL_NAME = /[^a-z\d]+/g;

export function createNamer({ setup: { machine }, skills }: Snapshot): Namer {
  const { paths } = machine;
  const given = new Set<string>();
  function unused(stem: string, pathsOf: (name: string) => [string, ...string[]]): string {
    const isFree = (name: string): boolean =>
      pathsOf(name).every((path) => !given.has(path) && ['missing', 'failed'].includes(machine.disk.stat(path).kind));
    let name = stem;
    for (let number = 2; !isFree(name); number++) name = `${stem}-${number}`;
    given.add(pathsOf(name)[0]);
    return name;
  }
  return {
    file(folder, title) {
      const pathOf = (name: string): string => paths.join(folder, `${name}.md`);
      const stem = slugOf(asTopic(title), 40) || 'notes';
      // A file of these names would load as instructions where names ignore case.
      return pathOf(unused(/^(?:claude|agents)$/.test(stem) ? `about-${stem}` : stem, (name) => [pathOf(name)]));
    },
    skill(folder, title) {
      const words = slugOf(
        asTopic(title).toLowerCase().normalize('NFD').replace(/\p{M}/gu, '').replace(NOT_IN_SKILL_NAME, ' '),
        40,
      );
      const stem = words.length > 2 ? words : `steps-${stableId(title).slice(0, 4)}`;
      return unused(stem, (name) => [
        paths.join(folder, name),
        paths.join(folder, '..', 'commands', `${name}.md`),
        ...skills.filter((skill) => skill.name === name).map(({ path }) => path),
      ]);
    },
  };
}
