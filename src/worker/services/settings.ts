// The editor's settings, checked. A value of the wrong type counts as not set.
import * as v from 'valibot';
import type { Machine } from '../../core/base/machine';
import { CHECK_NAMES, type CheckName } from '../../core/checks/checks';
import { GIT_PATH_ENV_VARIABLE } from '../../host/disk/programs';
import { createRealMachine } from '../../host/machine/machine';
import { onDidChangeWindow, windowState } from './window';

const text = v.fallback(v.string(), '');
const texts = v.fallback(v.array(text), []);
const variables = v.fallback(
  v.array(v.fallback(v.object({ name: v.string(), value: v.string() }), { name: '', value: '' })),
  [],
);

/** A `~` that stands for the home folder. */
const HOME = /^~(?=$|[/\\])/;

const fromHome = ({ home }: Machine, path: string): string => path.trim().replace(HOME, () => home);

export function enabledChecks(): CheckName[] {
  const disabled = v.parse(texts, windowState().settings.disabledRules);
  return CHECK_NAMES.filter((name) => !disabled.includes(name));
}

export const historySetting = (): boolean => windowState().settings.history !== false;

export const otherConfigDirs = (machine: Machine): string[] =>
  v
    .parse(texts, windowState().settings.otherConfigDirs)
    .map((path) => fromHome(machine, path))
    .flatMap((path) => (machine.paths.isAbsolute(path) ? machine.paths.resolve(path) : []));

/** Calls `listener` when `configuredMachine` would give another. */
export const onDidChangeMachineSettings = (listener: () => void): void =>
  onDidChangeWindow(({ settings }) => [settings.configDir, settings.claudeVariables, settings.gitPath], listener);

/** This machine as Claude Code would find it. A workspace's settings have no say in it. */
export function configuredMachine(): { machine: Machine; problem: string | undefined } {
  const machine = createRealMachine();
  const { settings } = windowState();
  const passed = v.parse(variables, settings.claudeVariables);
  const written = v.parse(text, settings.configDir).trim();
  const configDir = fromHome(machine, written);
  const isUsable = machine.paths.isAbsolute(configDir);
  const gits = v.parse(texts, [settings.gitPath].flat()).filter(Boolean);
  const env = {
    ...machine.env,
    ...Object.fromEntries(passed.map(({ name, value }) => [name, value])),
    ...(isUsable && { CLAUDE_CONFIG_DIR: configDir }),
    ...(gits.length > 0 && { [GIT_PATH_ENV_VARIABLE]: gits.join(machine.paths.delimiter) }),
  };
  const ignored = 'The setting memoryLens.configDir is ignored: give an absolute path, or one that starts with ~/.';
  return {
    machine: createRealMachine(env, machine.home, () => windowState().isTrusted),
    problem: written && !isUsable ? ignored : undefined,
  };
}
