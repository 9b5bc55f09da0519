// The words beside a link to moved text cover all of that text.
import { expect, test } from 'vitest';
import { whenToRead } from '../../../src/core/checks/costs/purpose';

test('a subheading is named as a part of what moved, and not as all of it', () => {
  expect(whenToRead('reference', 'Architecture', ['Defaults (since May)'])).toBe(
    'when you need details of "Architecture", including Defaults',
  );
});

test('a long title and the last of many subheadings are named in full', () => {
  const title = 'Where the invoices of each branch office are kept, and who may read them';
  const parts = ['North', 'South', 'East', 'West', 'Overseas'].map((name) => `Invoices of the ${name} office`);
  const words = whenToRead('reference', title, parts);
  for (const text of [title, ...parts]) expect(words).toContain(text);
});
