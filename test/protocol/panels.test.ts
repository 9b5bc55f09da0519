import * as v from 'valibot';
import { expect, test } from 'vitest';
import { budgetMessages, graphMessages } from '../../src/protocol/panels';

const id = '0123456789abcdef';
const act = (action) => ({ kind: 'act', action });

test('a panel may name entries by id', () => {
  expect(v.is(graphMessages, act({ kind: 'prune', id }))).toBe(true);
  expect(v.is(budgetMessages, act({ kind: 'prune', ids: [id] }))).toBe(true);
  expect(v.is(budgetMessages, { kind: 'query', fresh: true, query: { ticked: [id] } })).toBe(true);
});

test.for([
  null,
  'prune',
  act({ kind: 'open', id: '/etc/passwd' }),
  act({ kind: 'open', id: `${id}\n` }),
  act({ kind: 'open', id, path: '/etc/passwd' }),
  act({ kind: 'prune', ids: ['../a.md'] }),
  act({ kind: 'command', id }),
  { kind: 'query', fresh: true, query: { store: '/home', instructions: false, text: '' } },
])('both panels refuse %j', (message) => {
  expect([v.is(budgetMessages, message), v.is(graphMessages, message)]).toEqual([false, false]);
});
