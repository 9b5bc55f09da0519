// The demo's auto memory. It has every shape that real stores have, and an index just over the limit.
const topic = (name, type, description, body) =>
  `---\nname: ${name}\ndescription: ${description}\nmetadata:\n  node_type: memory\n  type: ${type}\n---\n\n${body}\n`;

/** By file name: the age in days, and the text. */
export const TOPICS = {
  'use-pnpm.md': [
    3,
    topic('use-pnpm', 'feedback', '"Use pnpm: never npm"', 'Use pnpm for every install and script, never npm.'),
  ],
  'feedback_real_database.md': [
    12,
    topic(
      'real-database',
      'feedback',
      'Integration tests use a real database',
      'Integration tests run against a real database.\n\n**Why:** a mock once hid a broken migration.\n\n**How to apply:** start it with `pnpm db:up`, and never read @.env to find it. See [[use-pnpm]].',
    ),
  ],
  'user_role.md': [
    95,
    '---\r\nname: Background\r\ndescription: Knows Go well, new to React\r\ntype: user\r\n---\r\n\r\nExplain frontend ideas by their Go equivalents.\r\n',
  ],
  'reply-language.md': [
    40,
    topic(
      'reply-language',
      'user',
      '設計の相談は日本語で答える',
      '設計の相談には日本語で答える。コードとコミットは英語で書く。',
    ),
  ],
  'hero-gradient.md': [
    160,
    topic(
      'hero-gradient',
      'project',
      'The hero uses a dark gradient',
      'The hero fades from `#1a1a2e`, and becomes a grid at `900px`. See [[design-tokens]].',
    ),
  ],
  'checkout-bug.md': [
    71,
    topic(
      'checkout-bug',
      'project',
      'Checkout: double charge, see #34',
      'RESOLVED. A retry charged twice until orders got an idempotency key. See [[release-process]].',
    ),
  ],
  'release-process.md': [
    21,
    topic(
      'release-process',
      'project',
      'Release on Tuesdays, staging first, and tag afterwards',
      `Releases go out on Tuesday mornings, so that a bad one is found while everyone is at work.

1. Merge to \`main\` and wait for the staging deploy.
2. Place one test order with each payment method.
   - Cards and wallets take a minute to settle.
   - Bank transfers can be checked the next day.
3. Promote the staging build, and tag it.
4. Call \`writeFeed()\` for the supplier.
5. Watch the log of \`packages/api/charge.ts\` for an hour.

| Step | Takes | Can be undone |
|---|---|---|
| Staging deploy | 6 minutes | yes |
| Migration | 1 to 20 minutes | only with a way back |
| Promotion | 2 minutes | yes |

**Why:** Friday releases twice left checkout broken for a weekend. See [[checkout-bug]] and [[staging]].`,
    ),
  ],
  'staging.md': [
    33,
    topic('staging', 'reference', 'Where staging runs', 'Staging is at 10.20.0.14. Ask ops@example.com for access.'),
  ],
  'dashboards.md': [58, '# Dashboards\n\nLatency is on the "Checkout" board, and errors on "API".\n'],
  'plans/phase-1.md': [210, topic('phase-1', 'project', 'Phase 1 plan, finished', 'Cart and checkout. Merged.')],
  'plans/phase-2.md': [150, topic('phase-2', 'project', 'Phase 2 plan, finished', 'Search and filters. Merged.')],
  'small-commits.md': [
    1,
    topic('small-commits', 'feedback', 'One change for each commit', 'Keep each commit to one change.'),
  ],
  'no-emoji.md': [0, topic('no-emoji', 'feedback', 'No emoji in the interface', 'Leave emoji out of interface text.')],
} as const;

const rates = Array.from(
  { length: 171 },
  (_, zone) => `| Z${zone + 1} | ${(4 + (zone % 9) * 0.75).toFixed(2)} | ${2 + (zone % 5)} |`,
);

export const INDEX = `# Shop memory

## Ways of working
- [Use pnpm](use-pnpm.md) — never npm
- ⚠️ **[Real database in tests](feedback_real_database.md)** -- a mock once hid a broken
  migration
- [Background](./user_role.md) — Go, new to React · [返答の言語](reply-language.md) — 設計は日本語で

## Project
- [Hero gradient](hero-gradient.md) — dark, grid from 900px
- [[BUG] Double charge](checkout-bug.md) — checkout is still broken
- [Release process](release-process.md) — Tuesdays, staging first
- [Old CSV export](csv-export.md) — runs nightly
- **Prices** are whole cents everywhere, also in the [release checks](release-process.md).

## Reference
- [Staging](staging.md) — address and access
- [Dashboards](dashboards.md) — latency and errors

## Shipping rates
Copied from the carrier's sheet last spring.

| Zone | Price | Days |
|---|---|---|
${rates.join('\n')}

## Recent
- The search index rebuilds at 02:00.
- Feature flags live in \`flags.json\`.
- The cart keeps items for 30 days.
- [Small commits](small-commits.md) — one change each
- [No emoji](no-emoji.md) — in interface text
- Gift cards can't buy gift cards.
`;
