// Writing to AGENTS.md so that both Claude Code and Codex get the text.
import { cached } from '../base/cache';
import { exists } from '../base/files';
import { withLf } from '../base/text';
import { estimateTokens, formatTokenEstimate, totalTokens } from '../base/words';
import { loadCodexContext, usesCodex, type CodexContext } from '../loading/codex';
import { instructionFilesOf, loadContext, type LoadedContext } from '../loading/context';
import { resolveImport, type LoadedFile } from '../loading/instruction-file';
import { instructionPathsIn } from '../loading/places';
import type { Setup } from '../loading/setup';
import { importSpans } from '../markdown/imports';
import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../model/snapshot';
import { machineAfterChanges } from '../plan/overlay';
import { readFileToEdit, textFileChange, type FileChange, type Plan } from '../plan/plan';
import type { ConfirmationQuestion } from '../plan/questions';
import { importQuestions } from './comparing/import-questions';
import { agentsMdPath, type Destination } from './destinations';
import { insertTextAt } from './sections';

/** The agents that get a rule, and any other file that Codex doesn't read. */
export const ONLY_CLAUDE = 'Only Claude Code';

/** Whether other agents work here too, so that it matters which of them get a text. */
export function hasOtherAgents(snapshot: Snapshot): boolean {
  const { setup } = snapshot;
  return setup.project !== undefined && (usesCodex(setup) || exists(setup.machine, agentsMdPath(snapshot)));
}

/** What Codex gets when it starts in a folder of the project. */
export const codexContextIn = (setup: Setup, cwd: string): CodexContext =>
  loadCodexContext({ ...setup, project: setup.project && { ...setup.project, cwd } });

/** The file that Codex takes in place of this one, if there is one. */
export const hiderOf = ({ notLoaded }: CodexContext, path: string): string | undefined =>
  notLoaded.find((file) => file.path === path && file.code === 'hidden')?.other;

/** A `.claude` at the end of a folder's path. */
const DOT_CLAUDE = /[/\\]\.claude$/;

/** The AGENTS.md that other agents read where Claude reads this CLAUDE.md. It need not exist. */
export const agentsMdBeside = ({ machine: { paths } }: Setup, claude: string): string =>
  paths.join(paths.dirname(claude).replace(DOT_CLAUDE, ''), 'AGENTS.md');

/** A path to AGENTS.md, or to the file that Codex takes in its place. */
const AGENTS_FILE = /[/\\]AGENTS(?:\.override)?\.md$/i;

const codexFilesOf = cached((setup: Setup) => new Set(loadCodexContext(setup).files.map(({ realPath }) => realPath)));

/** Whether other agents read one of Claude's files too: by its name, through a link, or by a setting of Codex. */
export const isReadByOtherAgents = (setup: Setup, { path, realPath }: LoadedFile): boolean =>
  [path, realPath].some((one) => AGENTS_FILE.test(one)) ||
  setup.machine.disk.realPath(agentsMdBeside(setup, path)) === realPath ||
  (usesCodex(setup) && codexFilesOf(setup).has(realPath));

/** The CLAUDE.md that should import an AGENTS.md: the one of its folder that loads, or else a new one. */
export function importerFor(context: LoadedContext, agents: string): string {
  const { setup } = context;
  const { claude } = instructionPathsIn(setup, setup.machine.paths.dirname(agents).replace(DOT_CLAUDE, ''));
  const files = instructionFilesOf(context);
  return claude.find((one) => files.some((file) => file.path === one)) ?? claude[0];
}

/** Whether the file at `importer`, which has this text, imports the one at `path`. */
export function importsFile({ machine }: Setup, importer: string, source: string, path: string): boolean {
  const { disk } = machine;
  const leadsThere = (target: string): boolean =>
    disk.realPath(resolveImport(machine, disk.realPath(importer), target)) === disk.realPath(path);
  return importSpans(source).some(({ target }) => leadsThere(target));
}

/** The change that imports a file right under the importer's title, unless it is imported there already. */
export function importChanges(setup: Setup, importer: string, path: string, role: FileChange['role']): FileChange[] {
  const { paths, disk } = setup.machine;
  const file = readFileToEdit(setup, importer);
  const outline = outlineOf(file?.text ?? '');
  if (importsFile(setup, importer, outline.source, path)) return [];
  const [title, ...others] = outline.blocks.filter(({ kind }) => kind !== 'comment');
  const line = title?.level === 1 && others.length === 0 ? title.ownEnd : outline.bodyLine;
  const target = paths.slashed(paths.relative(paths.dirname(disk.realPath(importer)), path)).replaceAll(' ', '\\ ');
  const text = insertTextAt(outline, { line, level: 1, afterBullet: undefined, generated: false }, `@${target}`);
  return [textFileChange(setup, importer, role, file, text)];
}

const setupAfter = (setup: Setup, changes: readonly FileChange[]): Setup => ({
  ...setup,
  machine: machineAfterChanges(setup.machine, changes),
});

/** Asks if Codex would miss some of what the changes add to a file, or other text because of it. */
export function codexQuestions(setup: Setup, path: string, changes: readonly FileChange[]): ConfirmationQuestion[] {
  const { machine, project, label } = setup;
  const folder = machine.paths.dirname(path);
  const cwd = project && machine.paths.within(project.cwd, folder) ? project.cwd : folder;
  const context = codexContextIn(setupAfter(setup, changes), cwd);
  const { files, limit } = context;
  const other = hiderOf(context, path);
  if (other !== undefined) return [{ kind: 'hidden-from-codex', file: label(path), by: label(other) }];
  const real = machine.disk.realPath(path);
  const cut = files.some(({ realPath }) => realPath === real) && files.find((file) => file.firstLostLine !== undefined);
  return cut ? [{ kind: 'past-codex-cut', file: label(cut.path), line: cut.firstLostLine ?? 1, limit }] : [];
}

/** An import takes a question if it loads more tokens than this, apart from the text that it is made for. */
const MOST_TOKENS_UNASKED = 500;

/** The change that imports AGENTS.md where Claude Code wouldn't load it otherwise, what a start then costs more, and what to ask. */
function loadingOfAgentsMd(snapshot: Snapshot, path: string, change: FileChange, added: string) {
  const { setup, start } = snapshot;
  const contextAfter = (changes: FileChange[]): LoadedContext => loadContext(setupAfter(setup, changes).machine, start);
  if (contextAfter([change]).startup.some(({ realPath }) => realPath === change.path)) return undefined;
  const importer = importerFor(snapshot, path);
  const changes = importChanges(setup, importer, path, 'destination');
  const tokens = totalTokens(contextAfter([change, ...changes]).startup) - totalTokens(snapshot.startup);
  const newImport = { importer: setup.label(importer), tokens };
  const repeats = importQuestions(snapshot, importer, path);
  const isHarmless = repeats.length === 0 && tokens - estimateTokens(added) <= MOST_TOKENS_UNASKED;
  const question = { kind: 'adds-import', file: setup.label(path), ...newImport } as const;
  return { ...newImport, changes, questions: isHarmless ? [] : [question, ...repeats] };
}

/**
 * What else it takes for the text that a change `added` to reach the agents that a destination is for, and which of them then get it. In a
 * project where only Claude works, that goes without saying.
 */
export function reachOfAgents(
  snapshot: Snapshot,
  destination: Destination,
  change: FileChange,
  added: string,
): Pick<Plan, 'changes' | 'questions' | 'remarks'> & { destination: Destination } {
  const { setup } = snapshot;
  const { path, isForAllAgents } = destination;
  if (!isForAllAgents && !hasOtherAgents(snapshot)) return { destination, changes: [], questions: [], remarks: [] };

  const reachesCodex = loadCodexContext(setupAfter(setup, [change])).files.some(
    ({ realPath, text, firstLostLine }) => realPath === change.path && (!firstLostLine || withLf(text).includes(added)),
  );
  const agents = reachesCodex ? 'Claude Code and Codex' : ONLY_CLAUDE;
  const loading = isForAllAgents ? loadingOfAgentsMd(snapshot, path, change, added) : undefined;
  const isCodexMeant = isForAllAgents === true || usesCodex(setup);
  const imported =
    loading &&
    `${loading.importer} now imports it, so a start costs ${formatTokenEstimate(loading.tokens)} tokens more.`;
  return {
    destination: {
      ...destination,
      agents,
      newImport: loading && { importer: loading.importer, tokens: loading.tokens },
    },
    changes: loading?.changes ?? [],
    questions: [...(loading?.questions ?? []), ...(isCodexMeant ? codexQuestions(setup, path, [change]) : [])],
    remarks: [...(isCodexMeant ? [`${agents} will see it.`] : []), ...(imported ? [imported] : [])],
  };
}
