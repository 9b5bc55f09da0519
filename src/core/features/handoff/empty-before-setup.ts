// What was empty or missing before set-up filled it, so that removal can leave it exactly so.
import { exists, readText } from '../../base/files';
import { rawJsonAt, replaceRawJsonAt, type JsonPath } from '../../base/json';
import type { Machine } from '../../base/machine';

/** The events of Claude Code at which we have a hook. */
export const HANDOFF_HOOK_EVENTS = ['SessionStart', 'SessionEnd', 'SubagentStop'] as const;

/** The settings that set-up adds to, the inner ones first. */
const KEYS: readonly (readonly [name: string, path: JsonPath])[] = [
  ...HANDOFF_HOOK_EVENTS.map((event) => [event, ['hooks', event]] as const),
  ['hooks', ['hooks']],
];

/**
 * What was empty before set-up, by name. A key of the settings has its text as it was written, such as `[ ]`.
 * `settings` is the whole file, `no-settings` says that there was no file, and `skills` is the skills folder. Version
 * 0.4.0 kept only the names, which have no text here.
 */
export type EmptyBeforeSetup = ReadonlyMap<string, string | undefined>;

/** `{}`, `[]` or nothing at all. */
const EMPTY_JSON = /^(?:\{\s*\}|\[\s*\])?$/;

const isEmptyJson = (text: string): boolean => EMPTY_JSON.test(text.trim());

/** Notes what is empty or missing now, before set-up adds to it. `settings` is the text of the user's settings. */
export function findEmptyBeforeSetup(
  machine: Machine,
  settings: string | undefined,
  skillsFolder: string,
): EmptyBeforeSetup {
  const found = new Map<string, string | undefined>();
  const skills = machine.disk.list(skillsFolder);
  if (exists(machine, skillsFolder) && Array.isArray(skills) && skills.length === 0) found.set('skills', undefined);
  if (settings === undefined) return found.set('no-settings', undefined);
  if (isEmptyJson(settings)) return found.set('settings', settings);
  for (const [name, path] of KEYS) {
    const text = rawJsonAt(settings, path);
    if (text !== undefined && isEmptyJson(text)) found.set(name, text);
  }
  return found;
}

/** A line for each: its name, and after an equals sign its text, encoded as in a URL. */
export const serializeEmptyBeforeSetup = (found: EmptyBeforeSetup): string =>
  [...found].map(([name, text]) => `${name}${text === undefined ? '' : `=${encodeURIComponent(text)}`}\n`).join('');

export function readEmptyBeforeSetup(machine: Machine, path: string): EmptyBeforeSetup {
  const lines = (readText(machine, path) ?? '').split('\n').filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = '', text = ''] = [...new URLSearchParams(line)][0] ?? [];
      return [name, line.includes('=') && isEmptyJson(text) ? text : undefined];
    }),
  );
}

/**
 * Takes settings from which our hooks are removed, and writes whatever is empty again as it was before set-up. Gives
 * nothing if there was no settings file then.
 */
export function restoreEmptySettings(settings: string, found: EmptyBeforeSetup): string | undefined {
  if (isEmptyJson(settings)) {
    return found.get('settings') ?? (found.has('no-settings') ? undefined : settings);
  }
  return KEYS.reduce((text, [name, path]) => {
    const was = found.get(name);
    const now = rawJsonAt(text, path);
    return was && now && isEmptyJson(now) && was[0] === now[0] ? replaceRawJsonAt(text, path, was) : text;
  }, settings);
}
