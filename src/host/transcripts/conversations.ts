// This project's past conversations, and what was said in them. Their text is never written anywhere.
import { stat } from 'node:fs/promises';
import * as v from 'valibot';
import { listFolderSorted, readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import {
  mayHoldMessage,
  messageIn,
  type Conversation,
  type Message,
  type MessagePlace,
} from '../../core/features/conversations/messages';
import { findProject, gitDirsOf, type Project } from '../../core/loading/project';
import type { Setup } from '../../core/loading/setup';
import { eachRow, parseRow, readRows } from './rows';
import { transcriptFiles } from './transcripts';

/** A transcript that is cleaned up or locked meanwhile just ends. */
async function* readRowsIfAble(path: string, offset: number, signal?: AbortSignal): ReturnType<typeof readRows> {
  try {
    yield* readRows(path, offset, signal);
  } catch {
    signal?.throwIfAborted();
  }
}

const rowWithFolder = v.object({ cwd: v.string() });

async function startFolderOf(path: string): Promise<string | undefined> {
  for await (const rows of readRowsIfAble(path, 0)) {
    for (const { row } of eachRow(rows)) {
      const json = row.includes('"cwd"') && parseRow(row);
      if (v.is(rowWithFolder, json)) return json.cwd;
    }
  }
  return undefined;
}

/** The tops of a repository's linked worktrees, as its own files list them. */
function linkedWorktreesOf(machine: Machine, { cwd }: Project): string[] {
  const { paths } = machine;
  const folder = paths.join(gitDirsOf(machine, cwd).at(-1) ?? cwd, 'worktrees');
  return listFolderSorted(machine, folder).flatMap(({ name }) => {
    const pointer = readText(machine, paths.join(folder, name, 'gitdir'))?.trim();
    return pointer ? paths.dirname(paths.resolve(folder, name, pointer)) : [];
  });
}

/** A repository inside the project is a project of its own, and so is each folder in the home folder. */
function isFolderOf(machine: Machine, project: Project, folder: string): boolean {
  const { paths, home } = machine;
  if (!paths.isAbsolute(folder) || folder.includes('\0')) return false;
  const { root, checkout } = findProject(machine, folder);
  if (paths.same(root, project.root)) return true;
  return !project.checkout && !checkout && !paths.within(home, project.root) && paths.within(root, project.root);
}

/**
 * The conversations that started in this project, the oldest first. With `sessions`, no other transcript is opened. A fork
 * copies the times of its rows, so only the file's own age tells it from the original.
 */
export async function listConversations(setup: Setup, sessions?: readonly string[]): Promise<Conversation[]> {
  const { machine, project } = setup;
  if (!project) return [];
  const found: { conversation: Conversation; created: number }[] = [];
  for (const conversation of transcriptFiles(setup, linkedWorktreesOf(machine, project))) {
    const { path, session } = conversation;
    if (machine.paths.basename(path) !== `${session}.jsonl` || sessions?.includes(session) === false) continue;
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) continue;
    const folder = await startFolderOf(path);
    if (folder === undefined || !isFolderOf(machine, project, folder)) continue;
    found.push({ conversation, created: stats.birthtimeMs || stats.mtimeMs });
  }
  return found.sort((a, b) => a.created - b.created).map(({ conversation }) => conversation);
}

/** The messages of a conversation from an offset on. A prompt of Memory Lens's own ends it. */
export async function* readMessages(
  conversation: Conversation,
  start = 0,
  signal?: AbortSignal,
): AsyncGenerator<Message & MessagePlace> {
  let claudeOffset: number | undefined;
  for await (const rows of readRowsIfAble(conversation.path, start, signal)) {
    for (const { row, offset } of eachRow(rows)) {
      const message = mayHoldMessage(row) ? messageIn(parseRow(row)) : undefined;
      if (message === 'own prompt') return;
      if (!message) continue;
      const { speaker, text, timestamp, id } = message;
      const contextOffset = speaker === 'user' ? claudeOffset : undefined;
      claudeOffset = speaker === 'Claude' ? offset : undefined;
      yield { speaker, text, timestamp, id, conversation, offset, contextOffset };
    }
  }
}

/** Gives nothing if the transcript has been changed or removed since the offset was found. */
export async function readMessageAt(conversation: Conversation, offset: number): Promise<Message | undefined> {
  for await (const message of readMessages(conversation, offset)) return message.offset === offset ? message : undefined;
  return undefined;
}
