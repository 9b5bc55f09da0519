// A store of any size, the same for the same size. Its first forty topics read like a real project's.
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/files';
import { seeded } from '../support/seeded';

/** Type, title, hook, and the topics that it links to. */
const WRITTEN: [string, string, string, ...string[]][] = [
  ['project', 'Release process', 'Tuesdays, staging first, tag afterwards', 'staging', 'migrations', 'feature-flags'],
  ['reference', 'Staging', 'rebuilt from main every night', 'dashboards'],
  ['feedback', 'Use pnpm', 'for every install and script, never npm'],
  ['project', 'Checkout flow', 'cart, address, payment, receipt', 'payment-retries', 'cart-expiry', 'tax-rules'],
  ['project', 'Payment retries', 'every charge carries an idempotency key', 'provider-docs', 'double-charge-bug'],
  ['project', 'Double charge bug', 'resolved by idempotency keys', 'payment-retries'],
  ['project', 'Prices in cents', 'whole numbers from the database to the page', 'tax-rules'],
  ['project', 'Tax rules', 'worked out for each line, then rounded', 'prices-in-cents'],
  ['project', 'Migrations', 'each needs a way back', 'real-database', 'schema-map'],
  ['feedback', 'Real database', 'a mock once hid a broken migration', 'flaky-tests'],
  ['feedback', 'Flaky tests', 'find the cause, never add a retry', 'ci-pipeline'],
  ['reference', 'CI pipeline', 'lint, unit and browser stages', 'use-pnpm'],
  ['reference', 'Dashboards', 'latency and errors by route'],
  ['reference', 'Provider docs', 'webhooks may arrive twice and out of order', 'webhook-replay'],
  ['reference', 'Schema map', 'tables and who owns them'],
  ['project', 'Feature flags', 'remove a flag within two releases'],
  ['project', 'Cart expiry', 'items are held for 30 days'],
  ['project', 'Search index', 'rebuilt at 02:00, synonyms by hand', 'schema-map', 'catalogue-import'],
  ['project', 'Catalogue import', 'the supplier feed has duplicate rows', 'image-sizes'],
  ['project', 'Image sizes', 'three widths, made on upload'],
  ['project', 'Hero gradient', 'dark, and a grid from 900px', 'design-tokens', 'brand-colours'],
  ['reference', 'Design tokens', 'spacing and colour come from one file'],
  ['feedback', 'Keyboard first', 'try every new control without a mouse', 'design-tokens'],
  ['feedback', 'Small commits', 'one change in each', 'review-style'],
  ['feedback', 'Review style', 'lead with what could break'],
  ['feedback', 'Ask before deps', 'a new dependency needs a reason', 'use-pnpm'],
  ['feedback', 'No emoji', 'in the interface or in commits'],
  ['feedback', 'Plain errors', 'say what happened and what to do next', 'no-emoji'],
  ['feedback', 'Log no personal data', 'ids are fine, addresses are not', 'dashboards'],
  ['user', 'Knows Go well', 'explain React by Go equivalents'],
  ['user', 'Short answers', 'the result first, then the reason', 'review-style'],
  ['user', 'Owns payments', 'reviews every change to checkout', 'checkout-flow'],
  ['user', '返答の言語', '設計の相談は日本語で'],
  ['project', 'Gift cards', "can't buy other gift cards", 'prices-in-cents', 'checkout-flow'],
  ['project', 'Refunds', 'go back to the method that paid', 'payment-retries', 'gift-cards'],
  ['reference', 'On-call notes', 'what to check when orders stop', 'dashboards', 'release-process'],
  ['project', 'Stock levels', 'reserved at payment, not in the cart', 'cart-expiry'],
  ['project', 'Phase 1 plan', 'cart and checkout, finished', 'checkout-flow'],
  ['project', 'Phase 2 plan', 'search and filters, finished', 'search-index', 'phase-1-plan'],
  ['project', 'Spring sale recap', 'traffic peaked at four times the usual'],
];

const words = (text: string) => text.split(', ');
const AREAS = words(
  'Orders, Invoices, Coupons, Returns, Wishlist, Reviews, Accounts, Sessions, Emails, Shipping, Warehouse, Suppliers, ' +
    'Reports, Exports, Admin, Mobile, Sitemap, Locales, Currencies, Loyalty, Bundles, Preorders, Support, Fraud, Queue',
);
const ASPECTS = words(
  'caching, timeouts, rollout, schema, alerts, tests, naming, limits, audit, backfill, cleanup, retries, owners, ' +
    'metrics, access, paging, errors, docs, quirks, budget',
);
const TYPES = words('project, project, project, project, feedback, feedback, feedback, reference, reference, user');
const SENTENCES = [
  'It was agreed after the last incident, and has held since.',
  'The code for it is in `packages/api`, with its tests beside it.',
  'Check the logs of the nightly job before changing it.',
  'An earlier attempt did this in the browser, and was too slow on phones.',
  'The setting lives in `config/shop.json`, and differs on staging.',
  'Two other services read the same table, so tell their owners first.',
];

/** The topic that the pictures show. */
const CHECKOUT = `Checkout has four steps, and each one saves the order before the next is shown.

1. **Cart.** Prices are read again here. See [[cart-expiry]].
2. **Address.** It decides the [[tax-rules]].
3. **Payment.** A timeout is never a failure: see [[payment-retries]].
4. **Receipt.** Sent from the queue, not from the request.

| Step | Route | Leave here |
|---|---|--:|
| Cart | \`/cart\` | 31% |
| Address | \`/address\` | 12% |
| Payment | \`/pay\` | 6% |

**Why:** a customer who reloads must come back to the same step.`;

const slug = (title: string) => title.toLowerCase().replaceAll(' ', '-');

function madeUp(at: number, random: () => number): (typeof WRITTEN)[number] {
  const titleAt = (n: number) => {
    const round = Math.floor(n / AREAS.length / ASPECTS.length);
    return `${AREAS[n % AREAS.length]} ${ASPECTS[Math.floor(n / AREAS.length) % ASPECTS.length]}${round ? ` ${round + 1}` : ''}`;
  };
  // Most links stay within an area.
  const earlier = () =>
    random() < 0.9
      ? at - AREAS.length * Math.ceil(random() * Math.floor(at / AREAS.length))
      : Math.floor(random() * at);
  const links = Array.from({ length: Math.floor(random() * 2.4) }, () =>
    random() < 0.05 ? `${slug(titleAt(at))}-notes` : slug(titleAt(earlier())),
  );
  const type = TYPES[Math.floor(random() * TYPES.length)];
  return [type, titleAt(at), 'what was decided, and what to check before changing it', ...links];
}

/** Replaces the store in `folder`. Topics have about 3 KB on average, and one in fourteen is left out of the index. */
export function growStore(folder: string, size: number) {
  const random = seeded(size);
  const topics = Array.from({ length: size }, (_, at) => WRITTEN[at] ?? madeUp(at - WRITTEN.length, random));
  const names = new Set(topics.map(([, title]) => slug(title)));
  fs.rmSync(folder, { recursive: true, force: true });
  if (size === 0) return;

  for (const [type, title, hook, ...links] of topics) {
    const some = (most: number) =>
      Array.from({ length: most }, () => SENTENCES[Math.floor(random() * SENTENCES.length)]);
    const see = links.filter((link) => size >= WRITTEN.length || names.has(link)).map((link) => `[[${link}]]`);
    const body = [
      `${some(1)}${see.length > 0 ? ` See ${see.join(', ')}.` : ''}`,
      `**Why:** ${SENTENCES[3]}`,
      ...Array.from({ length: Math.floor(random() ** 2 * 44) }, () => some(3).join(' ')),
    ];
    const file = `${slug(title)}.md`;
    const head = `name: ${slug(title)}\ndescription: ${JSON.stringify(hook[0].toUpperCase() + hook.slice(1))}\nmetadata:\n  type: ${type}`;
    writeFiles(folder, {
      [file]: `---\n${head}\n---\n\n${title === 'Checkout flow' ? CHECKOUT : body.join('\n\n')}\n`,
    });
    const time = new Date(Date.now() - Math.floor(random() ** 2 * 200) * 86_400_000);
    fs.utimesSync(path.join(folder, file), time, time);
  }
  const isListed = (at: number) => (at < WRITTEN.length ? at < WRITTEN.length - 3 : at % 14 > 0);
  const lines = topics.flatMap(([, title, hook], at) =>
    isListed(at) ? `- [${title}](${slug(title)}.md) — ${hook}\n` : [],
  );
  writeFiles(folder, { 'MEMORY.md': lines.join('') });
}
