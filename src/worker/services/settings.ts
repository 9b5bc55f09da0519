import * as v from 'valibot';
import { workspace, type ConfigurationChangeEvent } from 'vscode';
import type { Machine } from '../../core/base/machine';
import { RULE_NAMES, type Rule } from '../../core/checks/shared/rules';
import { GIT_VARIABLE } from '../../host/disk/programs';
import { thisMachine } from '../../host/machine/machine';

const CONFIG_DIR = 'memoryLens.configDir';

/** What Anthropic's extension adds to the environment of the Claude Code that it starts. */
const CLAUDE_VARIABLES = 'claudeCode.environmentVariables';
const variables = v.fallback(
  v.array(v.fallback(v.object({ name: v.string(), value: v.string() }), { name: '', value: '' })),
  [],
);

/** One path or several, as VS Code's own git extension takes it. */
const GIT_PATH = 'git.path';
const gitPaths = v.array(v.fallback(v.string(), ''));

const DISABLED_RULES = 'memoryLens.disabledRules';

export const changesRules = (event: ConfigurationChangeEvent): boolean => event.affectsConfiguration(DISABLED_RULES);

export function enabledRules(): Rule[] {
  const disabled = v.parse(v.fallback(v.array(v.unknown()), []), workspace.getConfiguration().get(DISABLED_RULES));
  return RULE_NAMES.filter((rule) => !disabled.includes(rule));
}

const OTHER_CONFIG_DIRS = 'memoryLens.otherConfigDirs';
const HISTORY = 'memoryLens.history';

export const changesConfigDirs = (event: ConfigurationChangeEvent): boolean =>
  event.affectsConfiguration(OTHER_CONFIG_DIRS);
export const changesHistory = (event: ConfigurationChangeEvent): boolean => event.affectsConfiguration(HISTORY);

export const historySetting = (): boolean => workspace.getConfiguration().get(HISTORY) !== false;

const fromHome = ({ home }: Machine, path: string): string => path.trim().replace(/^~(?=$|[/\\])/, () => home);

export const otherConfigDirs = (machine: Machine): string[] =>
  v
    .parse(v.fallback(v.array(v.fallback(v.string(), '')), []), workspace.getConfiguration().get(OTHER_CONFIG_DIRS))
    .map((path) => fromHome(machine, path))
    .flatMap((path) => (machine.paths.isAbsolute(path) ? machine.paths.resolve(path) : []));

export const changesMachine = (event: ConfigurationChangeEvent): boolean =>
  [CONFIG_DIR, CLAUDE_VARIABLES, GIT_PATH].some((name) => event.affectsConfiguration(name));

/** This machine as Claude Code would find it. A workspace's settings have no say in it. */
export function configuredMachine(): { machine: Machine; problem: string | undefined } {
  const machine = thisMachine();
  const settings = workspace.getConfiguration();
  const passed = v.parse(variables, settings.inspect(CLAUDE_VARIABLES)?.globalValue);
  const written = v.parse(v.fallback(v.string(), ''), settings.get(CONFIG_DIR)).trim();
  const configDir = fromHome(machine, written);
  const usable = machine.paths.isAbsolute(configDir);
  const gits = v.parse(gitPaths, [settings.inspect(GIT_PATH)?.globalValue].flat()).filter(Boolean);
  const env = {
    ...machine.env,
    ...Object.fromEntries(passed.map(({ name, value }) => [name, value])),
    ...(usable && { CLAUDE_CONFIG_DIR: configDir }),
    ...(gits.length > 0 && { [GIT_VARIABLE]: gits.join(machine.paths.delimiter) }),
  };
  return {
    machine: thisMachine(env, machine.home, () => workspace.isTrusted),
    problem:
      written && !usable
        ? `The setting ${CONFIG_DIR} is ignored: give an absolute path, or one that starts with ~/.`
        : undefined,
  };
}
