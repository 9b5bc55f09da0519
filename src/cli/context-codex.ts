import {
  describeCodexCut,
  describeCodexLimit,
  describeCodexSize,
  describeCodexTotal,
  foldersAround,
  splitCodexFiles,
} from '../core/features/budget/codex-costs';
import { loadCodexContext, type CodexFile } from '../core/loading/codex';
import type { Setup } from '../core/loading/setup';
import { findSecrets, maskSecrets } from '../core/secrets/secrets';
import { formatTable, print, printJson } from './output';

interface Options {
  readonly json: boolean;
  /** The absolute path that was given to `--read`. */
  readonly read: string | undefined;
  /** The project's folders that hold instruction files. */
  readonly folders: readonly string[];
}

/** A secret that the cut goes through is masked whole, since half a secret is no longer recognised. */
function printableText({ source, text, firstLostLine }: CodexFile): string {
  if (firstLostLine === undefined) return text;
  const halved = findSecrets(source).find(({ from, to }) => from < text.length && text.length < to);
  return halved ? maskSecrets(source.slice(0, halved.to)) : text;
}

/** Prints what Codex loads in the current folder, where it is cut, and which files it passes over. */
export function printCodexContext(setup: Setup, { json, read, folders }: Options): void {
  const context = loadCodexContext(setup, { otherFolders: [...foldersAround(setup, read), ...folders] });
  const { limit, limitSetIn, problems } = context;
  const { loaded, notLoaded } = splitCodexFiles(context);

  if (json) {
    return printJson({
      startup: loaded.map((file) => ({
        path: file.path,
        layer: file.layer,
        text: printableText(file),
        bytes: file.bytes,
        loadedBytes: file.loadedBytes,
        ...(file.firstLostLine !== undefined && { truncated: true, firstLostLine: file.firstLostLine }),
      })),
      onRead: [],
      notLoaded: notLoaded.map(({ path, reason, code }) => ({ path, reason, code })),
      limit,
      limitSetIn,
      problems,
    });
  }

  const { label } = setup;
  const hasProblems = problems.length > 0;
  print([
    ...(hasProblems ? [...problems.map(({ message }) => message), ''] : []),
    `${hasProblems ? 'Otherwise, Codex would get' : 'Codex gets'} at start: ${describeCodexTotal(loaded)}`,
    ...formatTable(
      loaded.map((file, at) => [
        String(at + 1),
        file.layer,
        label(file.path),
        describeCodexSize(file),
        describeCodexCut(file),
      ]),
    ),
    ...(read === undefined ? [] : ['', `Reading ${label(read)} adds: nothing`]),
    ...(notLoaded.length > 0 ? ['', 'Not loaded'] : []),
    ...formatTable(notLoaded.map(({ path, reason }) => [label(path), reason])),
    '',
    describeCodexLimit(setup, context),
    "It follows no imports. Codex's own prompt, skills and tools are not counted.",
  ]);
}
