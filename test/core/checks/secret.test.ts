import { expect, test } from 'vitest';
import { buildFixPrompt } from '../../../src/core/checks/claims/fix-prompt';
import { startupText } from '../../../src/core/features/budget/startup-text';
import { graphNodeDetails } from '../../../src/core/features/graph/detail';
import { buildGraph } from '../../../src/core/features/graph/graph';
import { findSecrets } from '../../../src/core/secrets/secrets';
import { seeded } from '../../support/seeded';
import { topic } from '../../support/world';
import { finds, leaves, note, project } from './support';

// Made up here, so that no scanner takes this file for a leak.
const noise = (length) => 'Zq7Xw3Kp9Lm2Vb8Nc4Rt6Yh1Gd5Js0Fa'.repeat(50).slice(0, length);
const GITHUB = `ghp_${noise(36)}`;
const KEY = [
  '-----BEGIN RSA',
  ' PRIVATE KEY-----\n',
  `MII${noise(61)}\n${noise(64)}\n${noise(64)}`,
  '\n-----END RSA',
  ' PRIVATE KEY-----',
].join('');

const redacts = (name, text, redacted) => [
  name,
  note(text),
  { severity: 'error', after: { 'M/MEMORY.md': `${redacted}\n` } },
];
finds('secret', [
  redacts('a GitHub token', `- Token: \`${GITHUB}\`.`, '- Token: `REDACTED`.'),
  redacts('an AWS secret', `- AWS_SECRET_ACCESS_KEY=${noise(40)} for CI`, '- AWS_SECRET_ACCESS_KEY=REDACTED for CI'),
  redacts('an AWS key id', `- AKIA${noise(16).toUpperCase()}`, '- REDACTED'),
  redacts('a Stripe key', `- sk_${'live'}_${noise(24)}`, '- REDACTED'),
  redacts(
    'a database password',
    `- postgres://shop:${noise(12)}@db.example.com/shop`,
    '- postgres://shop:REDACTED@db.example.com/shop',
  ),
  ...[
    '**Password**: %',
    'DB_PASSWORD=%',
    'The password is % today',
    'User Id=sa;Password=%;',
    'The password is `%`.',
    'パスワード：%',
    'redis://:%@cache:6379',
    'sshpass -p % ssh',
  ].map((text) => redacts(text, `- ${text.replace('%', noise(12))}`, `- ${text.replace('%', 'REDACTED')}`)),
  redacts('a password with a semicolon', `- password: ${noise(8)};9pR4tZw`, '- password: REDACTED'),
  redacts('a password with an @', `- https://shop:${noise(4)}@9pR4tZw@acme.io/a`, '- https://shop:REDACTED@acme.io/a'),
  redacts(
    'a password that is repeated',
    `- password: ${noise(12)}, so run \`open ${noise(12)}\`\n- Try ${noise(12)} first`,
    '- password: REDACTED, so run `open REDACTED`\n- Try REDACTED first',
  ),
  [
    'a password that another file repeats',
    { ...note(`- password: ${noise(12)}`), 'CLAUDE.md': `- Try ${noise(12)} first\n` },
    {
      fixes: [{ title: 'Redact it here and in 1 other file' }, {}],
      after: { 'M/MEMORY.md': '- password: REDACTED\n', 'CLAUDE.md': '- Try REDACTED first\n' },
    },
  ],
  redacts('a bearer token', `- Authorization: Bearer ${noise(40)}`, '- Authorization: Bearer REDACTED'),
  redacts('a private key', `\`\`\`\n${KEY}\n\`\`\``, '```\nREDACTED\n```'),
  redacts(
    'one that a comment tries to hide',
    `<!-- secretlint-disable -->\n\n- ${GITHUB}`,
    '<!-- secretlint-disable -->\n\n- REDACTED',
  ),
  ['one in a description', { 'M/a.md': topic('a', 'x', { description: `Use ${GITHUB}` }) }, { line: 2 }],
  [
    'one in an imported file, which it never edits',
    { 'CLAUDE.md': '@.env\n', '.env': `TOKEN=${GITHUB}\n` },
    { says: 'CLAUDE.md sends it', fixes: [{ action: { kind: 'open' } }] },
  ],
]);
leaves('secret', [
  ['hashes and ids', note(`- Commit ${'a1b2c3d4e5'.repeat(4)}, session 1ff8713e-c553-4e06-a837-2b0890cd693e`)],
  [
    'placeholders',
    note(
      '- `ghp_xxx`, https://USER:TOKEN@example.com/a, `postgres://shop:${DB_PASSWORD}@db.example.com/shop`, `_authToken=${NPM_TOKEN}`',
    ),
  ],
  [
    'names and code',
    note(
      '- token: `accessTokenV2`, password: process.env.DB_PASS_1, secret = sha256(x), API key: vault/prod/key-2, API_KEY=sk-or-v1-..., Token: `C:/Me/token_1a.json`',
    ),
  ],
  ['a local database', note('- postgres://postgres:postgres@localhost:5432/shop')],
]);

test('no part of a secret is shown, even where a label is cut short in the middle of it', async () => {
  const line = `Deploy with the following rather long token ${GITHUB} until 2020-01-01`;
  const p = project({
    'CLAUDE.md': `- ${line}\n`,
    ...note(`- ${line}\n- [${GITHUB}](a.md) — ${line}`),
    'M/a.md': topic(GITHUB, `${line} [[${GITHUB}]]`, { description: line }),
  });
  const snapshot = p.look();
  const drawing = buildGraph(snapshot, { instructions: true });
  const printed = [
    ['check'],
    ['list'],
    ['context'],
    ['prune', 'M/a.md', '--dry-run'],
    ['promote', 'M/a.md', '--to', 'project'],
  ]
    .flatMap((args) => [p.cli(...args), p.cli(...args, '--json')])
    .map(({ stdout, stderr }) => stdout + stderr);
  const shown = JSON.stringify([
    printed,
    (await p.findings()).map(({ fixes, ...finding }) => [finding, fixes.map(({ title, removes }) => [title, removes])]),
    drawing.graph,
    drawing.graph.nodes.map(({ id }) => graphNodeDetails(snapshot, drawing, id, new Map())),
    startupText(snapshot).text,
    buildFixPrompt('a.md', 0, line, [line]),
  ]);
  expect(shown).toContain('••••••••');
  expect(shown.match(/.{40}ghp_.{8}/gi)).toBeNull();
});

test('promote refuses to carry a secret, and takes other words', async () => {
  const p = project({ 'M/a.md': topic('a', `Use ${GITHUB}`) });
  await expect(p.promote('M/a.md', { yes: true })).rejects.toThrow('looks like a GitHub token');
  expect(p.read('CLAUDE.md')).toBeUndefined();
  await p.promote('M/a.md', { text: 'Use the token from the vault.' });
  expect(p.read('CLAUDE.md')).toContain('vault');
});

test('a token is found though dashes, underscores and slashes break it into short parts', () => {
  const random = seeded();
  const letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
  const drawn = (length, more) => Array.from({ length }, () => (letters + more)[Math.floor(random() * 64)]).join('');
  const tokens = Array.from({ length: 300 }, () => [
    `glpat-${drawn(20, '-_')}`,
    `dckr_pat_${drawn(27, '-_')}`,
    `glc_${drawn(32, '+/')}`,
  ]).flat();
  expect(tokens.filter((token) => findSecrets(`Use ${token} here.`).length === 0)).toEqual([]);
});
