// Transcripts in the form that Claude Code writes.
import { randomUUID } from 'node:crypto';
import { projectFolderName } from '../../src/core/loading/project';

export const sessionId = (number: number) => `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`;

const row = (fields) => ({ isSidechain: false, uuid: randomUUID(), timestamp: '2026-03-04T12:00:00.000Z', ...fields });

export const textBlock = (text) => ({ type: 'text', text });

export const user = (content, more = {}) => row({ type: 'user', message: { role: 'user', content }, ...more });

export const claude = (content, more = {}) =>
  row({
    type: 'assistant',
    message: { role: 'assistant', content: typeof content === 'string' ? [textBlock(content)] : content },
    ...more,
  });

export const attachment = (fields) => row({ type: 'attachment', attachment: fields });

/** A row that is a string is taken as it is. */
export const transcriptOf = (rows, cwd: string) =>
  rows.map((one) => `${typeof one === 'string' ? one : JSON.stringify({ ...one, cwd })}\n`).join('');

/** The name, in a `world`, of the transcript of a conversation that started in `cwd`. */
export const transcriptName = (number: number, cwd: string) =>
  `~/.claude/projects/${projectFolderName(cwd)}/${sessionId(number)}.jsonl`;

export const writeConversation = (w, number: number, rows, cwd = w.repo) =>
  w.write({ [transcriptName(number, cwd)]: transcriptOf(rows, cwd) });
