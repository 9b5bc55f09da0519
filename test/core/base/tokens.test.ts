import { expect, test } from 'vitest';
import { estimateTokens } from '../../../src/core/base/tokens';

/** Each count is ctok's for Claude 5, without the frame of a message. None of these texts was in the fit. */
const SAMPLES: [kind: string, tokens: number, text: string][] = [
  [
    'prose',
    101,
    'Run the unit tests before you push, since the browser tests take ten minutes. When a migration changes a column that the storefront reads, deploy the storefront first and wait until the old version has stopped.\n\n**Why:** last spring a renamed column broke the checkout for an hour, and nobody noticed until a customer wrote in.',
  ],
  [
    'code',
    140,
    '```ts\nexport async function chargeOrder(orderId: string, retries = 3): Promise<Receipt> {\n  const order = await db.orders.findUnique({ where: { id: orderId } });\n  if (!order) throw new NotFoundError(`No order ${orderId}`);\n  return provider.charge(order.totalCents, { idempotencyKey: order.id, timeout: MAX_WAIT_MS });\n}\n```',
  ],
  [
    'a table',
    105,
    '| Service | Port | Owner | Last deploy |\n|---------|------|-------|-------------|\n| `api` | 8080 | Payments | 2026-03-14 |\n| `storefront` | 3000 | Web | 2026-04-02 |\n| `worker` | 9100 | Platform | 2026-01-27 |',
  ],
  [
    'an index',
    102,
    '- [Use pnpm](feedback_use_pnpm.md) — never npm, the lockfile differs\n- [Staging database](reference_staging_db.md) — read-only, reset every Monday\n- [CSV export](project_csv_export.md) — replaced by `packages/api/feed.ts` in v2.4',
  ],
  [
    'a folder tree',
    50,
    'shop/\n├── packages/\n│   ├── api/          # routes and jobs\n│   └── storefront/   # pages\n├── docs/\n└── package.json',
  ],
  [
    'emoji',
    68,
    '- ✅ Tests pass on every push\n- ❌ Never edit the generated client\n- ⚠️ The staging data is reset on Mondays\n- 🚀 Deploy from the main branch only 🎉',
  ],
  [
    'Chinese',
    76,
    '提交代码之前必须先运行单元测试。数据库迁移只能增加字段，不要删除正在使用的字段。如果接口有变化，请同时更新 `docs/api.md`，并在合并请求里说明原因。',
  ],
  [
    'Japanese',
    70,
    'コミットする前に必ずユニットテストを実行してください。データベースの移行では列を追加するだけにして、使用中の列は削除しないこと。API を変更したときは `docs/api.md` も更新します。',
  ],
  [
    'Korean',
    100,
    '커밋하기 전에 반드시 단위 테스트를 실행한다. 데이터베이스 마이그레이션에서는 열을 추가만 하고, 사용 중인 열은 삭제하지 않는다. API가 바뀌면 `docs/api.md`도 함께 고친다.',
  ],
  [
    'Russian',
    78,
    'Перед каждым коммитом запускай модульные тесты. В миграциях можно только добавлять столбцы: удалять те, которые ещё используются, нельзя. Если меняется интерфейс, обнови `docs/api.md`.',
  ],
  [
    'French',
    92,
    "Lance les tests unitaires avant chaque envoi. Une migration peut ajouter des colonnes, mais ne doit jamais supprimer celles qui sont déjà utilisées. Si l'interface change, mets à jour `docs/api.md` et explique pourquoi.",
  ],
];

// A few lines vary more than a whole file does, so they get a wider margin than the 10% that files are measured by.
test.for(SAMPLES)('%s of %i tokens is estimated within a fifth', ([, tokens, text]) => {
  expect(Math.abs(estimateTokens(text) - tokens)).toBeLessThanOrEqual(tokens / 5);
});

test('all the samples together are estimated within a twentieth', () => {
  const counted = SAMPLES.reduce((sum, [, tokens]) => sum + tokens, 0);
  const estimated = SAMPLES.reduce((sum, [, , text]) => sum + estimateTokens(text), 0);
  expect(Math.abs(estimated - counted)).toBeLessThanOrEqual(counted / 20);
});

test.for(SAMPLES)('%s costs the same with CRLF and a BOM', ([, , text]) => {
  expect(estimateTokens(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toBe(estimateTokens(text));
});

test('the estimates of the parts add up to that of the whole, apart from rounding', () => {
  const parts = SAMPLES.map(([, , text]) => `${text}\n\n`);
  const sum = parts.reduce((tokens, part) => tokens + estimateTokens(part), 0);
  expect(Math.abs(estimateTokens(parts.join('')) - sum)).toBeLessThanOrEqual(parts.length / 2);
});

test('an empty text costs nothing, and any visible character costs something', () => {
  expect(estimateTokens('')).toBe(0);
  expect(['b', '7', '-', 'я', 'ệ', '\uD83D'].filter((text) => estimateTokens(text) < 1)).toEqual([]);
});
