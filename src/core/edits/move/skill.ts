import type { Setup } from '../../loading/setup';
import { asYaml } from '../../markdown/set-field';
import { oneLine } from '../index-lines';

/** `folder` is a project's `.claude`, or the config folder. */
export const skillPath = ({ machine: { paths } }: Setup, folder: string, name: string): string =>
  paths.join(folder, 'skills', name, 'SKILL.md');

export const skillNameProblem = (name: string): string | undefined =>
  /^[a-z\d]+(?:-[a-z\d]+)*$/.test(name) && name.length <= 64
    ? undefined
    : "A skill's name takes up to 64 lower-case letters, digits and dashes.";

/**
 * In a skill, a backtick after `!` or a fence marked `!` runs a command, and `$1` and `$ARGUMENTS` are filled in.
 * A backslash or a space keeps each as text.
 */
const inert = (text: string): string =>
  text
    .replace(/(?<=^|\s)!(?=`)/g, '\\!')
    .replaceAll('```!', '``` !')
    .replace(/(?<!\\)\$(?=\d|ARGUMENTS)/g, '\\$');

export const skillText = ({ name, description, body }: Record<'name' | 'description' | 'body', string>): string =>
  `---\nname: ${asYaml(name)}\ndescription: ${JSON.stringify(oneLine(description))}\n---\n\n${inert(body)}\n`;
