// Names for a file that fit into a row of the sidebar.
import type { Setup } from '../../loading/setup';

/** The end of the path of a skill's file, from the skill's own folder on. One of the groups has it. */
const IN_SKILL = /\.claude\/skills\/(.+)|\/([^/]+\/SKILL\.md)$/;

/** A longer path would push the file's name out of sight. */
const LONGEST_PATH = 24;

/** A file's name. That of a skill's file starts with the skill's folder, since every skill has a SKILL.md. */
export function fileNameOf({ machine: { paths }, label }: Setup, path: string): string {
  const [, inSkills, inFolder] = IN_SKILL.exec(paths.slashed(label(path))) ?? [];
  return inSkills ?? inFolder ?? paths.basename(path);
}

/** A file's path if that is short, and otherwise its name. */
export function shortPathOrName(setup: Setup, path: string): string {
  const label = setup.label(path);
  return label.length > LONGEST_PATH ? fileNameOf(setup, path) : label;
}
