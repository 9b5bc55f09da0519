// Seeded text that is made of the syntax that our parsers look for, in no sensible order.
import fc from 'fast-check';

const PIECES = [
  ...['\n', '\n', '\n\n', '\r\n', '\r', ' ', '  ', '    ', '\t', '\uFEFF', '\0', '\u2028', '\u00A0', '\uD83D'],
  ...['- ', '* ', '1. ', '> ', '# ', '## ', '===', '---', '---\n', '```', '~~~', '|', '|-|', '<!--', '-->', '<div>'],
  ...['[', ']', '(', ')', '[[', ']]', '](', '![', ']: ', '`', '**', '_', '\\', '<', '>', '#', '%', '%20', '"', "'"],
  ...[
    '{',
    '}',
    ',',
    '*',
    '!',
    '&a ',
    '*a',
    ': ',
    '/',
    '~/',
    '.',
    '@',
    ' @a.md',
    '\n<!-- c -->\n',
    '[A](a.md)',
    '[[a]]',
  ],
  ...[
    'name: ',
    'type: ',
    'metadata:',
    'paths: ',
    'a',
    'b.md',
    'src/a.ts',
    '`npm run x`',
    '`getUser()`',
    '日本語',
    '😀',
  ],
];

export const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }).map((all) => all.join(''));

/** Noise, of which half starts with frontmatter. */
export const noisyFile = fc.oneof(
  noise,
  fc
    .tuple(fc.constantFrom('', 'name: ', 'paths: ', 'metadata: {', 'metadata:\n  type: '), noise, noise)
    .map(([key, head, body]) => `---\n${key}${head}\n---\n${body}`),
);

export const forAll = (arbitrary, holds, numRuns = 1000) =>
  fc.assert(
    fc.property(arbitrary, (value) => void holds(value)),
    { seed: Number(process.env.SEED ?? 1), numRuns },
  );
