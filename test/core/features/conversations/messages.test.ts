import { expect, test } from 'vitest';
import { messageIn } from '../../../../src/core/features/conversations/messages';
import { attachment, claude, textBlock, user } from '../../../support/transcripts';

const queued = (prompt, more = {}) => attachment({ type: 'queued_command', commandMode: 'prompt', prompt, ...more });
const command = (typed) =>
  `<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>${typed}</command-args>`;

test.for([
  ['a typed message', user('Said.', { origin: { kind: 'human' }, promptSource: 'typed' })],
  ['one beside an image', user([{ type: 'image', source: {} }, textBlock('Said.')])],
  ['one typed while Claude works', queued('Said.')],
  ['what follows a slash command', user(command('Said.'))],
  ['one after a selection', user([textBlock('<ide_selection>Code</ide_selection>'), textBlock('Said.')])],
  ['one between reminders', user('<system-reminder>A</system-reminder>Said.<system-reminder>B</system-reminder>')],
  ['one after a tag that is new', user('<new-notice id="1">\nA\n</new-notice>\nSaid.')],
  ['one after a selection of its own end tag', user('<ide_selection>A</ide_selection>B</ide_selection>Said.')],
  ['one before a tag without an end', user('Said.\n<system-reminder>A')],
  ['one with hidden characters', user('\u001B[31mSa\u200Bi\u0007d\u{E0041}\u202E.\uD800')],
  ['prose beside thinking', claude([{ type: 'thinking', thinking: 'A' }, textBlock('Said.')])],
  ['prose beside a tool call', claude([textBlock('Said.'), { type: 'tool_use', input: { text: 'A' } }])],
  ['prose beside code', claude('Said.\n````md\n```\nA\n```\n````')],
])('takes only the words of %s', ([, row]) => {
  expect(messageIn(row)).toMatchObject({ text: 'Said.' });
});

test('keeps markup that the user types in a sentence, and the joiners that a script needs', () => {
  const text = 'Make <my-button> red. می\u200Cخواهم';
  expect(messageIn(user(text))).toMatchObject({ speaker: 'user', text });
});

test.for([
  ['a tool result', user([{ type: 'tool_result', content: [textBlock('A')] }])],
  ["a command's expansion", user([textBlock('A')], { isMeta: true })],
  ['a command without arguments', user(command(''))],
  ["a command's output", user('<local-command-stdout>A</local-command-stdout>')],
  ["the shell's output", user('<bash-stdout>A</bash-stdout><bash-stderr>B</bash-stderr>')],
  ['a summary', user('A', { isCompactSummary: true })],
  ["a subagent's prompt", user('A', { isSidechain: true })],
  ['a notification', user('A', { origin: { kind: 'task-notification' } })],
  ['a notification of an old version', user('<task-notification>A</task-notification>')],
  ['a queued notification', queued('A', { commandMode: 'task-notification' })],
  ["a prompt of Claude Code's own", user('A', { promptSource: 'system' })],
  ["a hook's feedback", user('Stop hook feedback:\nA')],
  ['an interruption', user([textBlock('[Request interrupted by user]')])],
  ['an attached file', attachment({ type: 'file', prompt: 'A' })],
  ['an error', claude('A', { isApiErrorMessage: true })],
  ['a copy of a request', user('A', { type: 'api-request-blob' })],
  ['a damaged row', user(7)],
])('finds no message in %s', ([, row]) => {
  expect(messageIn(row)).toBeUndefined();
});
