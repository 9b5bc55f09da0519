import * as v from 'valibot';
import { exists } from '../../base/files';
import type { JsonPath } from '../../base/json';
import type { Machine } from '../../base/machine';
import { withLf, withoutBom } from '../../base/text';
import { skillPath } from '../../edits/move/skill';
import { settingsChanges, settingsPath } from '../../edits/settings/settings-file';
import { effectiveSetting } from '../../loading/settings';
import type { Setup } from '../../loading/setup';
import type { Snapshot } from '../../model/snapshot';
import { contentAsText } from '../../plan/diff';
import type { EditIntent } from '../../plan/intent';
import {
  contentAt,
  NO_FILE,
  readFileToEdit,
  Refusal,
  textContent,
  textFileChange,
  type FileChange,
  type FileContent,
  type Plan,
} from '../../plan/plan';
import type { ConfirmationQuestion } from '../../plan/questions';
import { validatePlan } from '../../plan/validate';
import { historyOffFile } from '../history/records';
import {
  findEmptyBeforeSetup,
  HANDOFF_HOOK_EVENTS,
  readEmptyBeforeSetup,
  restoreEmptySettings,
  serializeEmptyBeforeSetup,
  type EmptyBeforeSetup,
} from './empty-before-setup';
import { agentsSharedWith } from './registrations';
import { scriptIn } from './server-command';
import { handoffSkillTexts, INSTALLED_BY_MARKER, launcherScriptText, quoteForShell } from './texts';

const groups = v.optional(
  v.array(v.looseObject({ hooks: v.optional(v.array(v.looseObject({ command: v.optional(v.unknown()) })), []) })),
  [],
);
const hooksSchema = v.optional(v.looseObject({ SessionEnd: groups, SubagentStop: groups }), {});

/**
 * The copy of the command line, and the script that starts it. They outlast the extension's own folder.
 * `foundEmpty` names what was there and empty before set-up filled it, so that removal leaves it.
 */
export function handoffFiles(machine: Machine): Record<'script' | 'launcher' | 'foundEmpty', string> {
  const { paths, disk, stateDir } = machine;
  const script = scriptIn(machine, disk.realPath(stateDir));
  const folder = paths.dirname(script);
  return { script, launcher: paths.join(folder, 'memory-lens'), foundEmpty: paths.join(folder, 'found-empty') };
}

/** The command of our hook, with any state folder. A command that the user wrote or extended doesn't match. */
const OUR_COMMAND = /^(?:'(?:[^']|'\\'')*\/bin\/memory-lens'|[^\s';&|]*\/bin\/memory-lens) snapshot --hook \|\| true$/;

const isOurs = ({ command }: { command?: unknown }): boolean =>
  typeof command === 'string' && OUR_COMMAND.test(command);

const writtenHooks = ({ settings }: Setup): unknown => settings.find(({ scope }) => scope === 'user')?.values.hooks;
const skillsFolder = ({ machine, configDir }: Setup): string => machine.paths.join(configDir, 'skills');

function hooksOf(setup: Setup): v.InferOutput<typeof hooksSchema> {
  const result = v.safeParse(hooksSchema, writtenHooks(setup));
  if (result.success) return result.output;
  throw new Refusal(
    `The hooks in ${setup.label(settingsPath(setup, 'user'))} are not lists as Claude Code expects them. Repair them first.`,
  );
}

const HOOK_ARGUMENTS = ' snapshot --hook || true';

const commandOf = (machine: Machine): string => quoteForShell(machine.paths.slashed(handoffFiles(machine).launcher));

/** Our skills that the user has edited since set-up wrote them, which may have been with another state folder. */
function editedSkills(setup: Setup): string[] {
  const hooks = hooksOf(setup);
  const installed = HANDOFF_HOOK_EVENTS.flatMap((event) => hooks[event].flatMap((group) => group.hooks.filter(isOurs)));
  const commands = installed.map(({ command }) => String(command).slice(0, -HOOK_ARGUMENTS.length));
  const written = [commandOf(setup.machine), ...commands].flatMap(handoffSkillTexts).map(([, text]) => text);
  return handoffSkillTexts('')
    .map(([name]) => skillPath(setup, setup.configDir, name))
    .filter((path) => {
      const text = readFileToEdit(setup, path)?.text;
      return text?.includes(INSTALLED_BY_MARKER) && !written.includes(withLf(withoutBom(text)));
    });
}

const stateFileChange = ({ machine }: Setup, path: string, after: FileContent): FileChange => ({
  path,
  role: 'archive',
  before: contentAt(machine, path),
  after,
  stamp: { mode: 0o700, modified: machine.now() },
});

/** The skills are written and removed whole. One that the user has edited has a question of its own. */
const wholeFileIntent = (changes: readonly FileChange[]): EditIntent => ({
  rewords: changes.map(({ path }) => ({ path })),
  names: changes.map(({ path }) => path),
});

function obstacleQuestions(setup: Setup): ConfirmationQuestion[] {
  const { settings, label, machine, autoMemory } = setup;
  const switches = (['disableAllHooks', 'allowManagedHooksOnly'] as const).flatMap((key) => {
    const found = effectiveSetting(
      settings.filter(({ scope }) => key === 'disableAllHooks' || scope === 'managed'),
      (values) => values[key],
    );
    return found?.value ? [{ kind: 'hooks-off', setting: key, file: label(found.file.path) } as const] : [];
  });
  return [
    ...switches,
    ...(exists(machine, historyOffFile(machine)) ? [{ kind: 'history-off' } as const] : []),
    ...(autoMemory?.offBy ? [{ kind: 'auto-memory-off', by: autoMemory.offBy } as const] : []),
  ];
}

/**
 * Installs the skills and hooks for every project. `node` is the program that runs the copy of the command line. That
 * copy is no part of the plan, since Undo would then delete what the agents that have our server start.
 */
export function planSetUpHandoff(snapshot: Snapshot, node: string): Plan {
  const { setup } = snapshot;
  const { machine, label, configDir } = setup;
  const files = handoffFiles(machine);
  const command = commandOf(machine);
  const skills = handoffSkillTexts(command).map(([name, text]) => {
    const path = skillPath(setup, configDir, name);
    const file = readFileToEdit(setup, path);
    return {
      path,
      change:
        file && !file.text.includes(INSTALLED_BY_MARKER)
          ? undefined
          : textFileChange(setup, path, 'destination', file, text),
    };
  });
  const hooks = hooksOf(setup);
  const edits = HANDOFF_HOOK_EVENTS.flatMap((event): [JsonPath, unknown][] => {
    // Claude Code waits for a hook unless it is asynchronous, which at a session's end it can't be.
    const hook = {
      type: 'command',
      command: command + HOOK_ARGUMENTS,
      ...(event === 'SubagentStop' && { async: true }),
    };
    const group = hooks[event].findIndex((one) => one.hooks.some(isOurs));
    const at = hooks[event][group]?.hooks.findIndex(isOurs) ?? 0;
    return [
      group < 0
        ? [['hooks', event, Infinity], { hooks: [hook] }]
        : [['hooks', event, group, 'hooks', at, 'command'], hook.command],
    ];
  });
  const launcher = launcherScriptText(
    machine.paths.slashed(node),
    machine.paths.slashed(machine.disk.realPath(machine.stateDir)),
  );
  const settings = readFileToEdit(setup, settingsPath(setup, 'user'))?.text;
  const empty = new Map([
    ...readEmptyBeforeSetup(machine, files.foundEmpty),
    ...findEmptyBeforeSetup(machine, settings, skillsFolder(setup)),
  ]);
  const changes = [
    ...(empty.size > 0
      ? [stateFileChange(setup, files.foundEmpty, textContent(serializeEmptyBeforeSetup(empty)))]
      : []),
    stateFileChange(setup, files.launcher, textContent(launcher)),
    ...skills.flatMap(({ change }) => change ?? []),
    ...settingsChanges(setup, settingsPath(setup, 'user'), edits),
  ];
  const foreign = skills.flatMap(({ path, change }) =>
    change ? [] : ({ kind: 'own-skill', file: label(path) } as const),
  );
  const edited = editedSkills(setup).map((path): ConfirmationQuestion => ({
    kind: 'replaces-skill',
    file: label(path),
  }));
  const wording = {
    title: 'Set up handoff',
    summary: 'Handoff is set up. In a new Claude Code session, run /pause-work before you stop.',
    remarks: [],
  };
  const questions = [...foreign, ...edited, ...obstacleQuestions(setup)];
  return validatePlan(snapshot, { ...wording, changes, questions, intent: wholeFileIntent(changes) });
}

/** Takes our hooks out of the settings, and with them any key, or the file, that set-up made and that is left empty. */
function withoutHooks(setup: Setup, foundEmpty: EmptyBeforeSetup): FileChange[] {
  const hooks = hooksOf(setup);
  const keys = HANDOFF_HOOK_EVENTS.flatMap((event): JsonPath[] => {
    const own = hooks[event].flatMap((group, at): JsonPath[] => {
      if (group.hooks.length > 0 && group.hooks.every(isOurs)) return [['hooks', event, at]];
      return group.hooks.flatMap((hook, inner) => (isOurs(hook) ? [['hooks', event, at, 'hooks', inner]] : []));
    });
    const isAll = own.length > 0 && own.length === hooks[event].length && own.every((key) => key.length === 3);
    return isAll && !foundEmpty.has(event) ? [['hooks', event]] : own.reverse();
  });
  const written = Object.keys(writtenHooks(setup) ?? {});
  const isAll = keys.length === written.length && keys.every((key) => key.length === 2);
  const edits = (isAll && keys.length > 0 && !foundEmpty.has('hooks') ? [['hooks']] : keys).map(
    (key) => [key, undefined] as const,
  );
  if (edits.length === 0) return [];
  return settingsChanges(setup, settingsPath(setup, 'user'), edits).map((change) => {
    const text = restoreEmptySettings(contentAsText(change.after), foundEmpty);
    return { ...change, after: text === undefined ? NO_FILE : textContent(text) };
  });
}

/**
 * Removes the files and settings that set-up added, with any folder of its making that this leaves empty. Handoffs and
 * history stay. The plan has no changes if all that is left is an agent that has our server.
 */
export function planRemoveHandoff(snapshot: Snapshot): Plan {
  const { setup } = snapshot;
  const { machine, configDir, label } = setup;
  const files = handoffFiles(machine);
  const foundEmpty = readEmptyBeforeSetup(machine, files.foundEmpty);
  const skillFiles = handoffSkillTexts('').map(([name]) => skillPath(setup, configDir, name));
  const skills = skillFiles.flatMap((path): FileChange[] => {
    const file = readFileToEdit(setup, path);
    return file?.text.includes(INSTALLED_BY_MARKER)
      ? [{ ...textFileChange(setup, path, 'source', file, ''), after: NO_FILE }]
      : [];
  });
  const installed = [...withoutHooks(setup, foundEmpty), ...skills];
  const changes = [...installed, ...Object.values(files).map((path) => stateFileChange(setup, path, NO_FILE))];
  const done = installed.length > 0 ? 'Removed the handoff skills and hooks' : 'Removed what was left of the set-up';
  const wording = {
    title: 'Remove handoff',
    summary: `${done}. Handoffs and history stay.`,
    questions: editedSkills(setup).map((path): ConfirmationQuestion => ({ kind: 'deletes-skill', file: label(path) })),
    remarks: [],
  };
  const plan = validatePlan(snapshot, { ...wording, changes, intent: wholeFileIntent(changes) });
  if (plan.changes.length === 0 && agentsSharedWith(setup).length === 0) throw new Refusal('Handoff is not set up.');
  const folders = skillFiles.map((path) => machine.paths.dirname(path));
  return { ...plan, vacates: foundEmpty.has('skills') ? folders : [skillsFolder(setup), ...folders] };
}
