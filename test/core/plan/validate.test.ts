// The validation by itself, with drafts that no operation would make.
import { expect, test } from 'vitest';
import { contentAt, NO_FILE, textContent } from '../../../src/core/plan/plan';
import { validatePlan } from '../../../src/core/plan/validate';
import { world } from '../../support/world';

function validated(files, after, intentFor = () => ({})) {
  const w = world(files);
  const changes = Object.entries(after).map(([name, text]) => ({
    path: w.at(name),
    role: 'source',
    before: contentAt(w.context.machine, w.at(name)),
    after: text === undefined ? NO_FILE : textContent(text),
  }));
  return validatePlan(w.look(), { title: 'Edit', summary: 'Edited.', changes, intent: intentFor(w) });
}

const kindsOf = (...args) => validated(...args).questions.map(({ kind }) => kind);

test.for([
  ['loses a sentence', 'A one. B two.\n', 'A one.\n', 'text-lost'],
  ['loses one of two equal lines', '- a\n- a\n', '- a\n', 'text-lost'],
  ['loses a line of code', '```\na\nb\n```\n', '```\na\n```\n', 'text-lost'],
  ['moves a line under another heading', '## A\n- a\n## B\n- b\n', '## A\n- a\n- b\n## B\n', 'text-displaced'],
  ['moves a line under another item', '- a\n  - x\n- b\n', '- a\n- b\n  - x\n', 'text-displaced'],
  ['puts a list under another lead-in', 'Do:\n- a\n', 'Do:\n\nNever:\n- a\n', 'text-displaced'],
  ['turns items into a paragraph', 'Steps\n1. a\n2. b\n', 'Steps\n2. a\n3. b\n', 'text-displaced'],
  ['turns text into a comment', 'a\n\nb\n', 'a\n\n<!-- b -->\n', 'text-hidden'],
])('a draft that %s is asked about', ([, before, after, kind]) => {
  expect(kindsOf({ 'CLAUDE.md': before }, { 'CLAUDE.md': after })).toEqual([kind]);
});

test('a draft that gives a rule other paths is asked about', () => {
  const rule = (pattern) => ({ '.claude/rules/r.md': `---\npaths: ${pattern}\n---\n- a\n` });
  expect(kindsOf(rule('api/**'), rule('web/**'))).toEqual(['text-displaced']);
});

test("a list's numbers, line ends and added text are no loss", () => {
  expect(kindsOf({ 'CLAUDE.md': '1. a\n2. b\n' }, { 'CLAUDE.md': '1. new\r\n2. a\r\n3. b\r\n' })).toEqual([]);
});

test('moved text must arrive, and the archive is no place to arrive', () => {
  const files = { 'CLAUDE.md': '- a\n- Moved line\n' };
  const intent = (w) => ({ moves: [{ path: w.at('CLAUDE.md'), span: { from: 4, to: 16 } }] });
  expect(kindsOf(files, { 'CLAUDE.md': '- a\n' }, intent)).toEqual(['text-lost']);
  expect(kindsOf(files, { 'CLAUDE.md': '- a\n', 'docs/b.md': 'Moved line' }, intent)).toEqual([]);
});

test.for([
  ['M/b.md', 'See [[a]].'],
  ['M/b.md', 'See a.md for more.'],
  ['M/b.md', 'See [it][r].\n\n[r]: a.md'],
  ['.claude/skills/s/SKILL.md', 'Read `.claude/agent-memory/bot/x.md`.'],
  ['.claude/commands/c.md', 'Read @.claude/agent-memory/bot/x.md'],
  ['.claude/agents/bot.md', '---\nname: bot\nmemory: project\n---\nKeep `x.md` current.'],
])('a draft that leaves %s with %j dangling is asked about', ([name, text]) => {
  const gone = name.startsWith('M/') ? 'M/a.md' : '.claude/agent-memory/bot/x.md';
  const intent = (w) => ({ removes: [{ path: w.at(gone) }] });
  expect(kindsOf({ [gone]: 'x', [name]: text }, { [gone]: undefined }, intent)).toEqual(['reference-broken']);
});

test('a draft that leaves a topic without a way to it is asked about', () => {
  const files = { 'M/MEMORY.md': '- [A](a.md)\n', 'M/a.md': 'See [[b]].\n', 'M/b.md': 'x' };
  const intent = (w) => ({ rewords: [{ path: w.at('M/a.md') }] });
  expect(validated(files, { 'M/a.md': 'See b.\n' }, intent).questions).toEqual([
    { kind: 'topics-unreached', titles: ['b'] },
  ]);
});
