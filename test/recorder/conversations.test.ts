// The format of a transcript is undocumented, so this reads one that the real Claude Code has written.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readMessages } from '../../src/host/transcripts/conversations';
import { sessionId } from '../support/transcripts';
import { converse } from './observe';
import { fillRoot, installClaude, newRoot } from './sandbox';

test('only the prompt and the answer are read from a conversation, and a fork repeats their ids', async ({
  onTestFinished,
}) => {
  const cwd = '/home/dev/shop';
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo From a hook' }] }] };
  const files = {
    [`${cwd}/CLAUDE.md`]: 'An instruction',
    [`${cwd}/a.txt`]: 'A file',
    '/home/dev/.claude/settings.json': JSON.stringify({ hooks }),
  };
  const root = newRoot();
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  fillRoot(root, { cwd, files });
  const [first, fork] = [sessionId(1), sessionId(2)];
  const toolCalls = [{ name: 'Read', input: { file_path: `${cwd}/a.txt` } }];
  converse(installClaude(), root, { cwd, toolCalls, args: ['--session-id', first] });
  converse(installClaude(), root, { cwd, args: ['--resume', first, '--fork-session', '--session-id', fork] });

  const messagesOf = async (session) => {
    const path = `${root}/home/dev/.claude/projects/-home-dev-shop/${session}.jsonl`;
    const messages = [];
    for await (const { speaker, text, id } of readMessages({ session, path })) messages.push([speaker, text, id]);
    return messages;
  };
  const turn = [
    ['user', 'hello', expect.any(String)],
    ['Claude', 'Done.', expect.any(String)],
  ];
  expect(await messagesOf(first)).toEqual(turn);
  expect(await messagesOf(fork)).toEqual([...(await messagesOf(first)), ...turn]);
});
