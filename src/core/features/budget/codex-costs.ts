import { stableId } from '../../base/ids';
import { count, formatNumber } from '../../base/words';
import { loadCodexContext, usesCodex, type CodexContext, type CodexFile } from '../../loading/codex';
import type { Setup } from '../../loading/setup';
import type { PanelTargetsById } from '../panel-targets';

/** One of Codex's files, as the Budget panel shows it. */
export interface CodexFileRow {
  readonly id: string;
  readonly name: string;
  readonly layer: CodexFile['layer'];
  /** How much of it loads. Empty if nothing does. */
  readonly size: string;
  /** What is cut, or why it doesn't load. Empty if it loads whole. */
  readonly why: string;
}

/** What Codex gets, and what it misses on the way to one file. */
export interface CodexCost {
  readonly problems: readonly string[];
  readonly total: string;
  readonly limit: string;
  readonly loaded: readonly CodexFileRow[];
  readonly notLoaded: readonly CodexFileRow[];
}

const loadedBytesOf = (files: readonly CodexFile[]): number =>
  files.reduce((sum, { loadedBytes }) => sum + loadedBytes, 0);

export const describeCodexTotal = (files: readonly CodexFile[]): string =>
  files.length === 0 ? 'nothing' : count(loadedBytesOf(files), 'byte');

export const describeCodexSize = ({ bytes, loadedBytes }: CodexFile): string =>
  loadedBytes < bytes ? `${formatNumber(loadedBytes)} of ${count(bytes, 'byte')}` : count(bytes, 'byte');

export const describeCodexCut = ({ firstLostLine }: CodexFile): string =>
  firstLostLine === undefined ? '' : `Cut at line ${formatNumber(firstLostLine)}. Codex misses the rest.`;

export function describeCodexLimit({ label }: Setup, { limit, limitSetIn }: CodexContext): string {
  const source = limitSetIn === undefined ? '' : ` (project_doc_max_bytes in ${label(limitSetIn)})`;
  return `Codex takes up to ${count(limit, 'byte')} from the project's files together${source}, and silently drops the rest.`;
}

/** Sorts Codex's files as users think of them: one that is wholly past the limit doesn't load. */
export function splitCodexFiles({ files, notLoaded }: CodexContext) {
  const reason = "All of it is past Codex's limit.";
  const pastLimit = files.filter(({ loadedBytes }) => loadedBytes === 0);
  return {
    loaded: files.filter(({ loadedBytes }) => loadedBytes > 0),
    notLoaded: [...pastLimit.map(({ path }) => ({ path, code: 'past-limit', reason })), ...notLoaded],
  };
}

/** The folders in which one might expect Codex to find instructions for a file: those above it and the start folder. */
export function foldersAround({ machine: { paths, disk }, project }: Setup, file: string | undefined): string[] {
  if (!project) return [];
  const top = project.checkout ?? project.cwd;
  const folder = file === undefined ? top : disk.realPath(paths.dirname(file));
  return [...paths.chain(project.cwd), ...(paths.within(folder, top) ? paths.chain(folder) : [])];
}

/** Nothing where Codex isn't used. It reads the disk. A row of a file that is cut opens at the cut. */
export function codexCost(setup: Setup, activeFile: string | undefined, handles: PanelTargetsById): CodexCost | null {
  if (!usesCodex(setup)) return null;
  const context = loadCodexContext(setup, { otherFolders: foldersAround(setup, activeFile) });
  const { loaded, notLoaded } = splitCodexFiles(context);
  function rowFor(path: string, line = 1): Pick<CodexFileRow, 'id' | 'name'> {
    const id = stableId('codex', path);
    handles.set(id, { place: { path, line: line - 1 } });
    return { id, name: setup.label(path) };
  }
  return {
    problems: context.problems.map(({ message }) => message),
    total: describeCodexTotal(loaded),
    limit: describeCodexLimit(setup, context),
    loaded: loaded.map((file) => ({
      ...rowFor(file.path, file.firstLostLine),
      layer: file.layer,
      size: describeCodexSize(file),
      why: describeCodexCut(file),
    })),
    notLoaded: notLoaded.map(({ path, reason }) => ({ ...rowFor(path), layer: 'project', size: '', why: reason })),
  };
}
