import type { Machine } from '../base/machine';
import { readCodexConfigFile, valuesOfSetting, wrongSettings, type CodexConfigFile } from './codex-toml';
import { findProject } from './project';
import type { Setup } from './setup';

const DEFAULT_LIMIT = 32_768;
const DEFAULT_ROOT_MARKERS = ['.git'];
const SYSTEM_FOLDER = '/etc/codex';

/** The settings of a project's own config.toml that change what loads. */
const PROJECT_SETTINGS = ['project_doc_max_bytes', 'project_doc_fallback_filenames'];

/** Something in Codex's configuration that keeps it from starting. */
export interface CodexConfigProblem {
  readonly path: string;
  /** A whole sentence. */
  readonly message: string;
}

/** Everything that Codex decides before it reads the first instruction file. */
export interface CodexConfig {
  /** From the project's root down to the start folder. */
  readonly folders: readonly string[];
  readonly limit: number;
  readonly limitSetIn: string | undefined;
  readonly fallbackNames: readonly string[];
  /** The file that marks the project as untrusted, if one does. None of the project's instructions load then. */
  readonly untrustedIn: string | undefined;
  /** The project's own config.toml files that would change what loads if the user trusted the project. */
  readonly ignoredFiles: readonly string[];
  readonly problems: readonly CodexConfigProblem[];
}

/** The folder with the user's own instructions and config.toml. */
export function codexHomeOf({ machine: { paths, home, env, shares }, project }: Setup): string {
  const folder = env.CODEX_HOME ? paths.resolve(project?.cwd ?? home, env.CODEX_HOME) : paths.join(home, '.codex');
  shares.allowLinksIn(folder);
  return folder;
}

function isPresent({ disk }: Machine, path: string): boolean {
  const { kind } = disk.stat(path);
  return kind !== 'missing' && kind !== 'failed';
}

/** From the nearest folder that holds a marker down to `cwd`. Without such a folder, only `cwd`. */
function foldersFromRoot(machine: Machine, cwd: string, markers: readonly string[]): string[] {
  const { paths } = machine;
  const chain = paths.chain(cwd);
  const folders = [paths.dirname(chain[0] ?? cwd), ...chain];
  const at = folders.findLastIndex((folder) => markers.some((name) => isPresent(machine, paths.resolve(folder, name))));
  return at < 0 ? [cwd] : folders.slice(at);
}

/** The checkout whose trust applies in `cwd`. A worktree has that of its main checkout, and a submodule has none. */
function checkoutForTrust(machine: Machine, cwd: string): string | undefined {
  const { paths, disk } = machine;
  const hasGitFile = (folder: string): boolean => disk.stat(paths.join(folder, '.git')).kind === 'file';
  const checkout = paths
    .chain(cwd)
    .findLast((folder) => hasGitFile(folder) || isPresent(machine, paths.join(folder, '.git', 'HEAD')));
  if (checkout === undefined || !hasGitFile(checkout)) return checkout;
  const { root } = findProject(machine, checkout);
  return paths.same(root, checkout) ? undefined : root;
}

/** The `[projects."…"]` tables for a folder, the strongest first. Those for its parents don't count. */
function trustEntries({ paths }: Machine, files: readonly CodexConfigFile[], folder: string | undefined) {
  if (folder === undefined) return [];
  return valuesOfSetting(files.toReversed(), 'projects').flatMap(({ path, value }) =>
    Object.entries(value)
      .filter(([name]) => paths.same(name, folder))
      .map(([, entry]) => ({ path, level: entry.trust_level })),
  );
}

/** The config.toml files in a project's `.codex` folders, outermost first. */
function readProjectFiles(machine: Machine, codexHome: string, folders: readonly string[]) {
  const { paths, disk } = machine;
  return folders.flatMap((folder) =>
    readCodexConfigFile(machine, paths.join(folder, '.codex', 'config.toml'))
      .filter(({ path }) => !paths.same(disk.realPath(paths.dirname(path)), disk.realPath(codexHome)))
      .map((file) => ({ ...file, folder })),
  );
}

function findProblems(
  setup: Setup,
  files: Record<'outside' | 'used' | 'ignored', readonly CodexConfigFile[]>,
): CodexConfigProblem[] {
  const { machine, label } = setup;
  const codexHome = codexHomeOf(setup);
  if (machine.env.CODEX_HOME && machine.disk.stat(codexHome).kind !== 'folder') {
    const message = `Codex won't start, because CODEX_HOME names ${label(codexHome)}, which is not a folder.`;
    return [{ path: codexHome, message }];
  }
  // Codex reads a file that it ignores too, and only forgives what is written in it.
  const read = [...files.used, ...files.ignored.filter(({ fault }) => fault?.kind === 'unreadable')];
  return [
    ...read.flatMap(({ path, fault }) => (fault ? [{ path, cause: fault.cause }] : [])),
    ...wrongSettings(files.used),
    ...files.outside
      .filter(({ values }) => 'profile' in values)
      .map(({ path }) => ({ path, cause: 'it sets "profile", which Codex no longer accepts' })),
  ].map(({ path, cause }) => ({ path, message: `Codex won't start until ${label(path)} is repaired: ${cause}.` }));
}

/** Reads the configuration that applies when Codex starts in the setup's folder. A wrong value counts as missing. */
export function readCodexConfig(setup: Setup): CodexConfig {
  const { machine, project } = setup;
  const { paths } = machine;
  const codexHome = codexHomeOf(setup);
  const systemFile = (name: string): CodexConfigFile[] =>
    paths.sep === '/' ? readCodexConfigFile(machine, paths.join(SYSTEM_FOLDER, name)) : [];
  const own = [...systemFile('config.toml'), ...readCodexConfigFile(machine, paths.join(codexHome, 'config.toml'))];
  const managed = systemFile('managed_config.toml');
  const outside = [...own, ...managed];

  const markers = valuesOfSetting(outside, 'project_root_markers').at(-1)?.value ?? DEFAULT_ROOT_MARKERS;
  const folders = project ? foldersFromRoot(machine, project.cwd, markers) : [];
  const checkout = project && checkoutForTrust(machine, project.cwd);
  const isTrusted = ({ folder }: { folder: string }): boolean =>
    [folder, folders[0], checkout].flatMap((one) => trustEntries(machine, outside, one)).find(({ level }) => level)
      ?.level === 'trusted';
  const projectFiles = readProjectFiles(machine, codexHome, folders);
  const ignored = projectFiles.filter((file) => !isTrusted(file));
  const used = [...own, ...projectFiles.filter(isTrusted), ...managed];

  const entriesForStart = trustEntries(machine, used, project?.cwd);
  const entries = entriesForStart.length > 0 ? entriesForStart : trustEntries(machine, used, checkout);
  const trust = entries.find(({ level }) => level);
  const limit = valuesOfSetting(used, 'project_doc_max_bytes').at(-1);
  const fallbacks = valuesOfSetting(used, 'project_doc_fallback_filenames').at(-1)?.value ?? [];
  return {
    folders,
    limit: Number(limit?.value ?? DEFAULT_LIMIT),
    limitSetIn: limit?.path,
    fallbackNames: fallbacks.map((name) => name.trim()).filter((name) => name && paths.basename(name) === name),
    untrustedIn: trust?.level === 'untrusted' ? trust.path : undefined,
    ignoredFiles: ignored
      .filter(({ values }) => PROJECT_SETTINGS.some((name) => name in values))
      .map(({ path }) => path),
    problems: findProblems(setup, { outside, used, ignored }),
  };
}
