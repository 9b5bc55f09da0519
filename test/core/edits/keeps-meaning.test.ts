// Text that stays, moves or comes back still means what it did.
import { describe, expect, test } from 'vitest';
import { planPrune } from '../../../src/core/edits/prune/prune';
import { parsePruneArguments } from '../../../src/core/edits/prune/prune-arguments';
import { topic, world } from '../../support/world';

describe('promoting', () => {
  test.for([
    ['## Rules\n\nNever do these:\n- Push\n', '## Rules\n\n- Run the tests\n\nNever do these:\n- Push\n'],
    [
      '## Rules\n- Lint\n\n**Avoid:**\n- moment\n\n**Never:**\n- Push\n',
      '## Rules\n- Lint\n- Run the tests\n\n**Avoid:**\n- moment\n\n**Never:**\n- Push\n',
    ],
    ['## Rules\n\nBuild:\n\n```\nmake\n```\n', '## Rules\n\nBuild:\n\n```\nmake\n```\n\n- Run the tests\n'],
  ])('into %j stays out of a list that has a lead-in', async ([before, after]) => {
    const w = world({ 'CLAUDE.md': before, 'M/MEMORY.md': '- Run the tests\n' });
    await w.promote('M/MEMORY.md:1', { section: 'Rules' });
    expect(w.read('CLAUDE.md')).toBe(after);
  });

  test('asks before a note leaves a heading that limits it, unless the heading comes along', async () => {
    const w = world({ 'M/MEMORY.md': '## Windows only\n- Use CRLF\n- Use cmd\n\n## Style\n- Use tabs\n' });
    expect((await w.promote('M/MEMORY.md:2')).questions).toEqual([expect.stringContaining('under "Windows only"')]);
    expect((await w.promote('M/MEMORY.md:6')).kind).toBe('applied');
    expect((await w.promote('M/MEMORY.md:2', { section: 'Windows only' })).kind).toBe('applied');
  });

  test('asks before a limit in the index line is archived', async () => {
    const w = world({ 'M/MEMORY.md': '- [A](a.md) — only on Windows\n', 'M/a.md': topic('a', 'Use CRLF.') });
    expect((await w.promote('M/a.md')).questions).toEqual([expect.stringContaining('says "only on Windows"')]);
  });

  test('gives a reference link another label where its own is taken', async () => {
    const w = world({
      'CLAUDE.md': '- Read [the guide][G].\n\n[G]: https://example.com/old\n',
      'M/MEMORY.md': '- Follow [the steps][g] and [g].\n\n[g]: https://example.com/new\n',
    });
    await w.promote('M/MEMORY.md:1');
    expect(w.read('CLAUDE.md')).toContain('- Follow [the steps][g-2] and [g][g-2].\n\n[g-2]: https://example.com/new');
    expect(w.read('CLAUDE.md')).toContain('[G]: https://example.com/old');
  });

  test('keeps a number that starts a topic', async () => {
    const w = world({ 'M/a.md': topic('a', '404. That is what a private page gives.') });
    await w.promote('M/a.md');
    expect(w.read('CLAUDE.md')).toContain('- 404\\. That is what');
  });

  test('refuses a secret that only another topic names, and `list` masks it', async () => {
    const w = world({ 'M/MEMORY.md': '- Try Xk7mQ2vL9pR4 first\n', 'M/a.md': topic('a', 'Password: Xk7mQ2vL9pR4') });
    await expect(w.promote('M/MEMORY.md:1')).rejects.toThrow('Can\'t promote "Try •••••••• first": its text holds');
    expect(w.cli('list').stdout).toContain('Try •••••••• first');
    expect(w.cli('list', '--json').stdout).not.toContain('Xk7mQ2vL9pR4');
  });
});

describe('pruning', () => {
  test.for([
    ['Never use `any`; use one of these instead:\n- unknown\n', 'Never use `any`; use one of these instead.\n'],
    ['- Never use `any`; these are better:\n  - unknown\n', '- Never use `any`; these are better.\n'],
    ['Never do these:\n- Push\n', ''],
  ])('the last item of %j leaves %j', async ([before, after]) => {
    const w = world({ 'CLAUDE.md': before });
    await w.prune('CLAUDE.md:2');
    expect(w.read('CLAUDE.md')).toBe(after);
  });

  test('asks before a step that is named by its number gets another', async () => {
    const w = world({ 'CLAUDE.md': '1. Pull\n2. Build\n3. Test\n4. If it fails, repeat step 2\n' });
    expect((await w.prune('CLAUDE.md:1')).questions).toEqual([expect.stringContaining('names a step by its number')]);
    expect((await w.prune('CLAUDE.md:3')).kind).toBe('applied');
  });

  test('asks about a link in an HTML tag, and leaves it as it is', async () => {
    const w = world({ 'M/a.md': 'x', 'M/b.md': 'See <a href="a.md">this</a>.\n' });
    expect((await w.prune('M/a.md')).questions).toEqual([expect.stringContaining('b.md points to a.md')]);
    await w.prune('M/a.md', { yes: true });
    expect(w.read('M/b.md')).toBe('See <a href="a.md">this</a>.\n');
  });

  const WRAPPED =
    'This first sentence is long enough to be wrapped at the edge of the page.\nAnd so is the second one, which goes on for long enough to reach the\nthird line.\n';

  test.for([
    ['Host: a\nPort: 5\nUser: b\n', 1, 'Port: 5\nUser: b\n'],
    ['**DB**: a\n**Cache**: b\n', 2, '**DB**: a\n'],
    ['> - a\n> - b\n> - c\n', 2, '> - a\n> - c\n'],
    ['<rules>\n- a\n- b\n</rules>\n', 2, '<rules>\n- b\n</rules>\n'],
    ['✅ a\n✅ b\n', 2, '✅ a\n'],
    ['```\nmake a\nmake b\n```\n', 3, '```\nmake a\n```\n'],
    ['```\nmake a\nmake b\n```\n', 1, ''],
    ['- Use tabs.\n  They are wider.\n- b\n', 1, '- b\n'],
    [WRAPPED, 1, ''],
    [WRAPPED, 3, ''],
  ])('in %j, line %i leaves %j', async ([before, line, after]) => {
    const w = world({ 'CLAUDE.md': before });
    const { refs, excerpts } = parsePruneArguments(w.look(), [`CLAUDE.md:${line}`]);
    await w.apply((now) => planPrune(now, refs, excerpts));
    expect(w.read('CLAUDE.md')).toBe(after);
  });
});

describe('undo', () => {
  test.for([
    ['a new lead-in', 'Always:\n- a\n- b\n- c\n- d\n', 4, 'Always:\n- a\n\nNever:\n- b\n- d\n'],
    ['a new heading', '## Do\n- a\n- b\n- c\n- d\n', 4, "## Do\n- a\n\n## Don't\n- b\n- d\n"],
    [
      'other columns',
      '|A|B|\n|-|-|\n|1|2|\n\nx\n\n|C|D|\n|-|-|\n|3|4|\n|5|6|\n',
      10,
      '|A|B|\n|-|-|\n|1|2|\n\nx\n\n|C|E|D|\n|-|-|-|\n|3|0|4|\n',
    ],
  ])('stops before it puts a line under %s', async ([, before, line, later]) => {
    const w = world({ 'CLAUDE.md': before });
    await w.prune(`CLAUDE.md:${line}`);
    w.write({ 'CLAUDE.md': later });
    await expect(w.undo()).rejects.toThrow('changed since, in the same place');
    expect(w.read('CLAUDE.md')).toBe(later);
  });

  test('numbers a list anew that has gained a step since', async () => {
    const w = world({ 'CLAUDE.md': '1. a\n2. b\n3. c\n' });
    await w.prune('CLAUDE.md:2');
    w.write({ 'CLAUDE.md': '1. a\n2. c\n3. d\n' });
    await w.undo();
    expect(w.read('CLAUDE.md')).toBe('1. a\n2. b\n3. c\n4. d\n');
  });
});
