import { expect, test } from 'vitest';
import { findExtras } from '../../src/core/loading/extras';
import { worldWithExtras } from '../support/extras';
import { readFiles } from '../support/files';
import { placedAt } from '../support/full-stores';
import { converse } from './observe';
import { installClaude, withRoot } from './sandbox';

test('Claude Code sends the extras that we find, and no others', () => {
  const w = worldWithExtras({ within: '/var/tmp' });
  const [request] = withRoot({ cwd: w.repo, files: placedAt(w.root, readFiles(w.root)) }, (root) =>
    converse(installClaude(), root, { cwd: w.repo, env: { HOME: w.at('~/') } }),
  );
  const sent = JSON.stringify(request);
  const texts = findExtras(w.look().setup).map(({ text }) => text);
  // Claude Code ends a description that it cuts with an ellipsis.
  expect(texts.filter((text) => !sent.includes(JSON.stringify(text.slice(0, 1500)).slice(1, -1)))).toEqual([]);
  expect(sent.match(/SHOWN/g)).toEqual(texts.join().match(/SHOWN/g));
  expect(sent.match(/HIDDEN[^\\]*/g)).toBeNull();
});
