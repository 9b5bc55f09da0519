import { decodeUtf8 } from '../base/files';
import type { Machine } from '../base/machine';
import { countLineBreaks } from '../base/text';
import { codexHomeOf, readCodexConfig, type CodexConfig, type CodexConfigProblem } from './codex-config';
import { chooseInFolder, hasText, startOfText, trimAsCodex, type FolderChoice, type FoundFile } from './codex-folder';
import { explainCodexSkip, type CodexSkippedFile, type CodexSkipReason } from './codex-not-loaded';
import type { Setup } from './setup';

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];

/** An instruction file that Codex chooses. It follows no imports, and strips neither comments nor frontmatter. */
export interface CodexFile {
  readonly path: string;
  readonly realPath: string;
  readonly layer: 'global' | 'project';
  /** The whole file. */
  readonly source: string;
  /** What Codex gets of it. */
  readonly text: string;
  /** The size of the whole file. */
  readonly bytes: number;
  /** 0 if earlier files have used up the limit. */
  readonly loadedBytes: number;
  /** The first line, counted from 1, that loses text to the limit. Missing if no text is lost. */
  readonly firstLostLine: number | undefined;
}

/** What Codex gets when it starts in the setup's folder. */
export interface CodexContext {
  /** In load order, with those that are partly or wholly past the limit. */
  readonly files: readonly CodexFile[];
  readonly notLoaded: readonly CodexSkippedFile[];
  /** How many bytes of the project's files load in all. The global file doesn't count. */
  readonly limit: number;
  /** The config.toml that sets the limit, if one does. */
  readonly limitSetIn: string | undefined;
  /** While there is one, Codex doesn't start, and the rest says what would load without the faulty setting or file. */
  readonly problems: readonly CodexConfigProblem[];
}

/** Whether the repository or the home folder has a `.codex` folder, or CODEX_HOME names a folder. */
export function usesCodex(setup: Setup): boolean {
  const { machine, project } = setup;
  const folders = [machine.home, project?.checkout, project?.cwd].flatMap((folder) =>
    folder === undefined ? [] : machine.paths.join(folder, '.codex'),
  );
  return [codexHomeOf(setup), ...folders].some((folder) => machine.disk.stat(folder).kind === 'folder');
}

/** Codex cuts at a byte, even within a character. If only white space fits, it takes nothing. */
function loadFile({ disk }: Machine, found: FoundFile, layer: CodexFile['layer'], room: number): CodexFile {
  const { path, size, content } = found;
  const loadedBytes = hasText(content.subarray(0, room)) ? Math.min(size, room) : 0;
  const text = decodeUtf8(content.subarray(0, loadedBytes));
  const lost = decodeUtf8(content.subarray(loadedBytes));
  const lostAt = startOfText(lost);
  return {
    path,
    realPath: disk.realPath(path),
    layer,
    source: decodeUtf8(content),
    text: layer === 'global' ? trimAsCodex(text) : text,
    bytes: size,
    loadedBytes,
    firstLostLine: lostAt < 0 ? undefined : countLineBreaks(text + lost.slice(0, lostAt)) + 1,
  };
}

const chosenFiles = (choices: readonly FolderChoice[]): FoundFile[] =>
  choices.flatMap(({ chosen }) => (chosen?.kind === 'file' ? chosen : []));

function whyProjectIsLeftOut(config: CodexConfig, choices: readonly FolderChoice[]): CodexSkipReason | undefined {
  if (config.untrustedIn !== undefined) return { code: 'untrusted', other: config.untrustedIn };
  const failed = choices.find(({ chosen }) => chosen?.kind === 'failed')?.chosen;
  return failed && { code: 'other-unreadable', other: failed.path };
}

/** The files that Codex would take from some folders, if those lay between the project's root and the start folder. */
function skippedElsewhere(setup: Setup, config: CodexConfig, folders: readonly string[]): FolderChoice['skipped'] {
  const { machine } = setup;
  const { paths } = machine;
  const [root] = config.folders;
  if (root === undefined) return [];
  const searched = [codexHomeOf(setup), ...config.folders];
  return [...new Set(folders)]
    .filter((folder) => !searched.some((one) => paths.same(one, folder)))
    .flatMap((folder) => {
      const reason: CodexSkipReason = paths.within(root, folder)
        ? { code: 'above-root', other: root }
        : { code: 'other-folder', other: folder };
      const choice = chooseInFolder(machine, folder, [...NAMES, ...config.fallbackNames], 'project');
      return [...chosenFiles([choice]).map(({ path }) => ({ path, reason })), ...choice.skipped];
    });
}

interface Options {
  /** More folders whose instruction files `notLoaded` should explain. */
  readonly otherFolders?: readonly string[];
}

/** Works out what Codex loads. It is no part of the snapshot, so each call asks the disk. */
export function loadCodexContext(setup: Setup, { otherFolders = [] }: Options = {}): CodexContext {
  const { machine } = setup;
  const config = readCodexConfig(setup);
  const { limit, limitSetIn, problems } = config;
  const global = chooseInFolder(machine, codexHomeOf(setup), NAMES, 'global');
  const names = [...NAMES, ...config.fallbackNames];
  const choices = config.folders.map((folder) => chooseInFolder(machine, folder, names, 'project'));
  const leftOut = whyProjectIsLeftOut(config, choices);

  const files = chosenFiles([global]).map((found) => loadFile(machine, found, 'global', Infinity));
  let room = limit;
  for (const found of leftOut ? [] : chosenFiles(choices)) {
    const file = loadFile(machine, found, 'project', room);
    room -= file.loadedBytes;
    files.push(file);
  }

  const notLoaded = [
    ...[global, ...choices].flatMap(({ skipped }) => skipped),
    ...(leftOut ? chosenFiles(choices).map(({ path }) => ({ path, reason: leftOut })) : []),
    ...config.ignoredFiles.map((path) => ({ path, reason: { code: 'config-ignored' } as const })),
    ...skippedElsewhere(setup, config, otherFolders),
  ].map(({ path, reason }) => explainCodexSkip(setup, path, reason));
  return { files, notLoaded, limit, limitSetIn, problems };
}
