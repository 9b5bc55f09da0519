import { expect, test } from 'vitest';
import { shortenIndexText } from '../../../src/core/edits/index-lines';

test.for([
  ['before a word', 'Round the total before the discount is taken', 'Round the total before the…'],
  ['before a long name', 'Mind recalculateEveryOpenInvoiceTotal here', 'Mind…'],
  ['between the parts of a path', 'docs/billing/rounding/half-even-rules.md has it', 'docs/billing/rounding…'],
  ['between listed names', 'Kinds Cart/Order/Invoice/Reimbursement', 'Kinds Cart/Order/Invoice…'],
  [
    'before a bracket that it would leave open',
    'Round the total at the till (as the law asks)',
    'Round the total at the till…',
  ],
  ['without a mark that leads on', 'Round the total at the end + add the fee', 'Round the total at the end…'],
  ['within code that fills the line', '`npm run migrate --workspace=billing-service` first', 'npm run migrate…'],
  ['after a Chinese word', `先${'检查数据'.repeat(10)}`, `先${'检查数据'.repeat(7)}…`],
])('a shortened index text ends %s', ([, text, short]) => {
  expect(shortenIndexText(text, 30)).toBe(short);
});
