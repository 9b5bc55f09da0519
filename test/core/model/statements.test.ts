import { describe, expect, test } from 'vitest';
import { withoutStatements } from '../../../src/core/model/removal';
import { parseStatementTree } from '../../../src/core/model/statements';

const textsOf = (source) => parseStatementTree(source, 0).statements.map(({ from, to }) => source.slice(from, to));

test.for([
  ['One. Two! Three?', ['One.', 'Two!', 'Three?']],
  ['It is in `a.ts`. npm test runs it.', ['It is in `a.ts`.', 'npm test runs it.']],
  ['Use a queue, e.g. the old one, vs. polling.', ['Use a queue, e.g. the old one, vs. polling.']],
  ['Run `a. B` first (it is slow. Really). Then go.', ['Run `a. B` first (it is slow. Really).', 'Then go.']],
  ['**Never push. Ever.** Ask first.', ['**Never push. Ever.**', 'Ask first.']],
  ['A stray ( mark. Another sentence.', ['A stray ( mark.', 'Another sentence.']],
  ['Host: a\nPort: 80\nConfig: `c.json`', ['Host: a', 'Port: 80', 'Config: `c.json`']],
  ['**Why:** it broke\n**How to apply:** ask', ['**Why:** it broke', '**How to apply:** ask']],
  [`${'Wrapped text '.repeat(6)}runs in\nDocker only.`, [`${'Wrapped text '.repeat(6)}runs in\nDocker only.`]],
  ['古い。新しい。', ['古い。', '新しい。']],
  ['- One. Two.\n  - Three\n\n> Four.\n> Five.', ['One.', 'Two.', 'Three', 'Four.', 'Five.']],
  ['| a | b |\n|---|---|\n| 1 | 2 |\n\n```sh\nmake\n```\n<!-- aside -->', ['| a | b |', '| 1 | 2 |', 'make']],
])('%j has the statements %j', ([source, statements]) => {
  expect(textsOf(source)).toEqual(statements);
});

describe.for([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('with %s, removing the statement that says OLD', ([, saved]) => {
  test.for([
    ['keeps the sentences around it', 'One. OLD two. npm runs.\n', 'One. npm runs.\n'],
    ['keeps the other lines of its paragraph', 'Host: a\nPath: OLD\nPort: 80\n', 'Host: a\nPort: 80\n'],
    [
      'keeps a label for the next sentence',
      '**How to apply:** Use OLD. Ask first.\n',
      '**How to apply:** Ask first.\n',
    ],
    ['takes a label that has no other', '**Why:** OLD.\n**How to apply:** Ask.\n', '**How to apply:** Ask.\n'],
    ['keeps a checkbox', '- [ ] Drop OLD. Then tag.\n', '- [ ] Then tag.\n'],
    ['moves the items under it out', '- a\n- OLD\n  - b\n    - c\n- d\n', '- a\n- b\n  - c\n- d\n'],
    [
      'numbers the items that it moves into a numbered list',
      '1. a\n2. OLD\n   - b\n     - c\n   - d\n3. e\n',
      '1. a\n2. b\n   - c\n3. d\n4. e\n',
    ],
    [
      'keeps the items under a number that grows',
      '8) OLD\n   - a\n   - b\n9) c\n   - d\n',
      '8) a\n9) b\n10) c\n    - d\n',
    ],
    ['keeps the rest of its item', '- OLD\n\n  More.\n- b\n', '- More.\n- b\n'],
    ['numbers the list anew', 'Steps:\n1. OLD\n2. Tag\n3. Push\n', 'Steps:\n1. Tag\n2. Push\n'],
    ['numbers a list from its own start', '0. a\n1. OLD\n2. b\n', '0. a\n1. b\n'],
    ['leaves equal numbers equal', '1. a\n1. OLD\n1. b\n', '1. a\n1. b\n'],
    ['takes only its row', '| a |\n|---|\n| OLD |\n| b |\n', '| a |\n|---|\n| b |\n'],
    ['takes a table that it empties', 'A\n\n| a |\n|---|\n| OLD |\n\nB\n', 'A\n\nB\n'],
    ['takes a heading that it empties', '# T\n\n## A\n\n- OLD\n\n## B\n\n- b\n', '# T\n\n## B\n\n- b\n'],
    ['takes the headings above that too', '# T\n\nx\n\n## A\n### B\n- OLD\n', '# T\n\nx\n'],
    ["keeps the file's title", '# T\n\n- OLD\n', '# T\n'],
    ['takes its lead-in', 'A. See x.md for the steps:\n\n- OLD\n\nB\n', 'A.\n\nB\n'],
    ['takes the item that led up to it', '- Never:\n  - OLD\n- b\n', '- b\n'],
    ['takes a bold label', '- a\n**Later:**\n- OLD\n', '- a\n'],
    ['ends a long lead-in instead', `${'Long '.repeat(25)}rule:\n- OLD\n`, `${'Long '.repeat(25)}rule.\n`],
    ['keeps a lead-in that still leads', 'Never:\n- OLD\n- b\n', 'Never:\n- b\n'],
    ['stays within its quote', '> A.\n>\n> OLD\n>\n> B.\n', '> A.\n>\n> B.\n'],
    ['takes a fence that it empties', 'Run:\n```\nOLD\n```\nB\n', 'B\n'],
    ['takes a definition with its title', '- a\n- [OLD][r]\n\n[r]: https://a.example\n  "The title"\n', '- a\n'],
    ['takes a definition that only it used', '- a\n- [OLD][r]\n\n[r]: https://a.example\n', '- a\n'],
  ])('%s', ([, before, after]) => {
    const structure = parseStatementTree(saved(before), 0);
    const picked = structure.statements.filter(({ from, to }) => structure.source.slice(from, to).includes('OLD'));
    const spans = picked.map(({ labelEnd, to }) => ({ from: labelEnd, to }));
    expect(withoutStatements(structure, spans)).toBe(saved(after));
  });
});
