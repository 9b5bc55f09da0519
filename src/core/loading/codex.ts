import { decodeUtf8, readBytes } from '../base/files';
import { readCodexConfig, type CodexConfigProblem } from './codex-config';
import type { Setup } from './setup';

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];

/** An instruction file that Codex chooses. It follows no imports, and strips nothing. */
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

/** A file that exists, but that Codex passes over. */
export interface CodexSkippedFile {
  readonly path: string;
  /** `hidden` means that Codex takes `other`, of the same folder, instead. */
  readonly code: 'hidden' | 'empty' | 'unreadable';
  readonly other?: string;
  /** A few words, for a row. */
  readonly summary: string;
  /** A whole sentence. */
  readonly reason: string;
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
  readonly problems: readonly CodexConfigProblem[];
}

function codexHomeOf({ machine: { paths, home, env }, project }: Setup): string {
  return env.CODEX_HOME ? paths.resolve(project?.cwd ?? home, env.CODEX_HOME) : paths.join(home, '.codex');
}

/** Whether the repository or the home folder has a `.codex` folder, or CODEX_HOME names a folder. */
export function usesCodex(setup: Setup): boolean {
  const { machine, project } = setup;
  const folders = [machine.home, project?.checkout, project?.cwd].flatMap((folder) =>
    folder === undefined ? [] : machine.paths.join(folder, '.codex'),
  );
  return [codexHomeOf(setup), ...folders].some((folder) => machine.disk.stat(folder).kind === 'folder');
}

/** Works out what Codex loads. It is no part of the snapshot, so each call asks the disk. */
export function loadCodexContext(setup: Setup): CodexContext {
  const { machine, project, label } = setup;
  const { paths, disk } = machine;
  const codexHome = codexHomeOf(setup);
  const { limit, limitSetIn, fallbackNames, problems } = readCodexConfig(setup, codexHome);
  const files: CodexFile[] = [];
  const notLoaded: CodexSkippedFile[] = [];

  function loadFolder(folder: string, names: readonly string[], layer: CodexFile['layer'], room: number): number {
    const [path, ...hidden] = names
      .map((name) => paths.join(folder, name))
      .filter((one) => disk.stat(one).kind === 'file');
    if (path === undefined) return 0;
    for (const one of hidden) {
      const reason = `Codex takes one file from each folder, and ${label(path)} comes first.`;
      notLoaded.push({ path: one, code: 'hidden', other: path, summary: `hidden by ${label(path)}`, reason });
    }
    const read = readBytes(machine, path);
    if (read.kind !== 'read') return 0;
    const source = decodeUtf8(read.value);
    if (source.trim() === '') {
      notLoaded.push({ path, code: 'empty', summary: 'empty', reason: 'It is empty.' });
      return 0;
    }
    const bytes = read.value.length;
    const loadedBytes = Math.min(bytes, room);
    const text = decodeUtf8(read.value.subarray(0, loadedBytes));
    const firstLostLine = loadedBytes < bytes ? text.split('\n').length : undefined;
    files.push({ path, realPath: disk.realPath(path), layer, source, text, bytes, loadedBytes, firstLostLine });
    return loadedBytes;
  }

  loadFolder(codexHome, NAMES, 'global', Infinity);
  const folders = project
    ? paths.chain(project.cwd).filter((one) => paths.within(one, project.checkout ?? project.cwd))
    : [];
  let room = limit;
  for (const folder of folders) room -= loadFolder(folder, [...NAMES, ...fallbackNames], 'project', room);
  return { files, notLoaded, limit, limitSetIn, problems };
}
