import { expect, test } from 'vitest';
import { applySplices } from '../../../src/core/base/text';
import { completionsAt } from '../../../src/core/features/language/completions';
import { entryAtOffset } from '../../../src/core/features/language/entry-at';
import { pageInEditor } from '../../../src/core/features/language/page-at';
import { rulePathPatternsIn, summarizePatternMatches } from '../../../src/core/features/language/rule-patterns';
import { pageLoadSummary } from '../../../src/core/features/language/summary';
import {
  backlinksTo,
  referenceAt,
  referencePreview,
  referenceTargetPlace,
} from '../../../src/core/features/language/targets';
import { unloadedRangesIn } from '../../../src/core/features/language/unloaded';
import { topic, world } from '../../support/world';

const FILES = {
  'M/MEMORY.md': '- [A](a.md) — hook\n',
  'M/a.md': topic('alpha', 'Text\n\n## Part two\nMore'),
  'M/b.md': '---\nname: A prose name\ntype: lesson\n---\n[[alpha]] [[nothing]]',
  'CLAUDE.md': 'See @docs/my\\ notes.md',
  'AGENTS.md': 'Hidden',
  'README.md': 'Plain',
  'docs/my notes.md': 'Notes',
  'docs/logo.png': 'x',
  '.env': 'KEY=1',
  '~/secret.md': 'Private',
};

/** A file as an editor has it, with the cursor at `‸`. */
function typed(name, text, files = {}) {
  const w = world({ ...FILES, ...files });
  const snapshot = w.look();
  const source = text.replace('‸', '');
  return { w, snapshot, source, offset: text.indexOf('‸'), page: pageInEditor(snapshot, w.at(name), () => source) };
}

test('only memory is a page, also through a link', () => {
  const { w, snapshot } = typed('M/a.md', '', { 'linked.md': { link: 'CLAUDE.md' } });
  const kinds = ['M/MEMORY.md', 'M/a.md', 'linked.md', 'AGENTS.md', 'docs/my notes.md', 'README.md'].map(
    (name) => pageInEditor(snapshot, w.at(name), () => '')?.kind,
  );
  expect(kinds).toEqual(['index', 'topic', 'instruction', 'instruction', 'instruction', undefined]);
});

test.for([
  ['M/MEMORY.md', 'See [[‸', ['See [[alpha]]', 'See [[b]]']],
  ['M/b.md', '[[al‸d|alias]]', ['[[alpha|alias]]']],
  ['M/b.md', '[[a#P‸]]', ['[[a#Part two]]']],
  ['M/b.md', '`[[‸`', []],
  ['M/b.md', '```\n[[‸\n```', []],
  ['M/MEMORY.md', '- [‸]\r\n', ['- [A prose name](b.md)\r\n']],
  [
    'M/b.md',
    '---\ntype:‸\n---\n',
    ['feedback', 'user', 'project', 'reference', 'lesson'].map((type) => `---\ntype: ${type}\n---\n`),
  ],
  ['M/b.md', 'type: ‸', []],
  ['CLAUDE.md', '- @docs/‸', ['- @docs/my\\ notes.md']],
  ['CLAUDE.md', 'mail@‸', []],
  ['CLAUDE.md', '```\n@‸\n```', []],
  ['CLAUDE.md', '[[‸', []],
  ['M/MEMORY.md', '@‸', []],
])('in %s, %j completes to %j', ([name, text, results]) => {
  const { snapshot, page, offset, source } = typed(name, text);
  expect(completionsAt(snapshot, page, offset).map((one) => applySplices(source, [one]))).toEqual(results);
});

test('a link to a heading opens and previews that part', () => {
  const { w, snapshot, page, offset } = typed('M/b.md', '[[a‸#part-two]]');
  const reference = referenceAt(snapshot, page, offset);
  expect(referenceTargetPlace(snapshot, reference)).toEqual({ path: w.at('M/a.md'), line: 9 });
  expect(referencePreview(snapshot, page, reference)).toMatchObject({ title: 'A', text: '## Part two\nMore' });
});

test.for([
  ['@READ‸ME.md', /^Loads at start/, 'Plain'],
  ['@~/sec‸ret.md', /doesn't load.*outside/, undefined],
  ['@go‸ne.md', /doesn't exist/, undefined],
])('the unsaved import %s is judged by the loader', ([text, fact, shown]) => {
  const { snapshot, page, offset } = typed('CLAUDE.md', text);
  const preview = referencePreview(snapshot, page, referenceAt(snapshot, page, offset));
  expect([preview.facts[0], preview.text]).toEqual([expect.stringMatching(fact), shown]);
});

test('backlinks are found for a topic, an import and a name that dangles', () => {
  const { w, snapshot, page } = typed('M/a.md', '');
  const from = (to) =>
    backlinksTo(snapshot, page, to, (one) => one).map((one) =>
      one.page.source.slice(one.reference.at.from, one.reference.at.to),
    );
  expect([{ path: w.at('M/a.md') }, { path: w.at('docs/my notes.md') }, { target: 'nothing' }].map(from)).toEqual([
    ['a.md', 'alpha'],
    ['docs/my\\ notes.md'],
    ['nothing'],
  ]);
});

test.for(['\n', '\r\n'])('frontmatter, removed comments and the cut are found with line end %j', (end) => {
  const text = `---\na: 1\n---\n<!-- one\ntwo -->\n\n- x <!-- stays -->\n\n<!-- three --> rest\n\n${'- y\n'.repeat(196)}- last\n<!-- past -->\n`;
  const { snapshot, page, source } = typed('M/MEMORY.md', text.replaceAll('\n', end));
  const { hidden, cut } = unloadedRangesIn(snapshot, page);
  expect([...hidden, cut].map(({ from, to }) => source.slice(from, to).replaceAll(end, '\n'))).toEqual([
    '---\na: 1\n---',
    '<!-- one\ntwo -->',
    '<!-- three -->',
    '- last\n<!-- past -->\n',
  ]);
});

test('an index is cut inside a line that is too long, and not at all where it is imported', () => {
  const { snapshot, page } = typed('M/MEMORY.md', 'x'.repeat(26_000));
  expect(unloadedRangesIn(snapshot, page).cut).toMatchObject({
    from: 25_000,
    label: expect.stringContaining('25,000 characters'),
  });
  const imported = typed('.claude/agent-memory/a/MEMORY.md', '- x\n'.repeat(300), {
    '.claude/agent-memory/a/MEMORY.md': '- x',
    'CLAUDE.md': '@.claude/agent-memory/a/MEMORY.md',
  });
  expect(unloadedRangesIn(imported.snapshot, imported.page).cut).toBeUndefined();
});

test.for([
  ['AGENTS.md', 'Not loaded by Claude Code: hidden by CLAUDE.md'],
  ['M/b.md', 'Loads when Claude opens it · ≈1 tokens · not in the index'],
  ['docs/my notes.md', 'Loads at start, 2 of 3 · ≈1 tokens'],
])('the summary of %s is %s', ([name, summary]) => {
  const { snapshot, page } = typed(name, 'x');
  expect(pageLoadSummary(snapshot, page)).toBe(summary);
});

test('each pattern of a rule is counted as Claude Code matches it', () => {
  const { w, snapshot, page, source } = typed(
    '.claude/rules/r.md',
    '---\npaths: ["*.{ts,js}", "!test/**", ./src/**]\n---\nx',
    { '.claude/rules/r.md': 'x' },
  );
  const { folder, patterns } = rulePathPatternsIn(snapshot, page);
  expect([folder, ...patterns.map(({ end }) => source[end])]).toEqual([w.repo, ',', ',', ']']);
  const labels = summarizePatternMatches(
    patterns.map(({ pattern }) => pattern),
    ['a.ts', 'src/B.JS', 'test/c.ts', 'test/d.md'],
  ).map(({ label }) => label);
  expect(labels).toEqual(['3 files', 'leaves out 1 file', 'no files']);
});

test.for([
  ['- [A](a.md) · [B](b.md) ‸— x', 'A prose name', 'rename'],
  ['## Notes‸\na\n\nb\n\nc', 'Notes', 'extract'],
  ['- [Go‸ne](gone.md)', 'Gone', 'prune'],
])('the entry in %j is %s', ([text, title, operation]) => {
  const { page, offset } = typed('M/MEMORY.md', text);
  expect(entryAtOffset(page, offset)).toMatchObject({ title, operations: expect.arrayContaining([operation]) });
});
