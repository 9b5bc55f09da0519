import { expect, test } from 'vitest';
import { pruneCandidates } from '../../../src/core/checks/findings/candidates';

const finding = (check, names) => {
  const refs = names.map((path) => ({ kind: 'topic', path, storeDir: '/store' }));
  return { check, isCertain: false, fixes: [{ action: { kind: 'prune', refs, excerpts: [] }, removes: {} }] };
};

test.for([
  ['goes if each has a row of its own', ['a', 'b'], 2],
  ['stays if one has no other row', ['a', 'b', 'c'], 3],
])('a row for several topics %s', ([, unlisted, rows]) => {
  const findings = [finding('finished', ['a']), finding('finished', ['b']), finding('unlisted-topic', unlisted)];
  expect(pruneCandidates(findings)).toHaveLength(rows);
});
