import fs from 'node:fs';
import { expect, test } from 'vitest';
import { saveLaunchFile } from '../../../src/host/state/launch-files';
import { readFiles } from '../../support/files';
import { world } from '../../support/world';

test("a start leaves another start's files alone, until they are a day old", () => {
  const w = world();
  const [old] = ['old', 'recent'].map((text) => saveLaunchFile(w.context, text, '.txt'));
  const twoDaysAgo = new Date(Date.now() - 2 * 86_400_000);
  fs.utimesSync(old, twoDaysAgo, twoDaysAgo);
  expect(fs.readFileSync(saveLaunchFile(w.context, 'new', '.txt'), 'utf8')).toBe('new');
  expect(Object.values(readFiles(w.at('/state/launch'))).sort()).toEqual(['new', 'recent']);
});
