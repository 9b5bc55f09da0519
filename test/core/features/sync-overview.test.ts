import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectsOnlyOnRemotes, remotesInUse, syncOverviewOf } from '../../../src/core/features/sync/overview';
import { syncSettingsFile, syncStatusFile } from '../../../src/core/model/sync-state';
import { drawn } from '../../support/credentials';
import { gitFolder, writeFiles } from '../../support/files';
import { world } from '../../support/world';

const REMOTE = 'https://user:word@example.com/memory.git';
const SHOWN = 'https://example.com/memory.git';

function turnOn(w, folder: string, name: string, status: object) {
  const { setup } = w.look({ folder: w.at(folder), folders: [] });
  const settings = { root: w.at(folder), remote: REMOTE, name, withInstructions: false, withUserStores: false };
  writeFiles('', {
    [syncSettingsFile(setup)]: JSON.stringify(settings),
    [syncStatusFile(setup)]: JSON.stringify(status),
  });
}

test('a project has an overview only while sync is on, and that has no credentials', () => {
  const w = world({ 'M/MEMORY.md': '- Prices are whole cents.\n' });
  expect(syncOverviewOf(w.look())).toBeUndefined();
  turnOn(w, '.', 'shop', { syncedAt: 1 });
  expect(syncOverviewOf(w.look())).toMatchObject({ remote: SHOWN, folders: [w.at('M/.')], hasChanges: true });
});

test('a file is no longer shown as held back once its secret has gone', () => {
  const w = world({ 'M/staging.md': `The token is ghp_${drawn(36)}.\n` });
  const heldBack = [{ path: w.at('M/staging.md'), reason: 'it holds a token', holdsSecret: true }];
  turnOn(w, '.', 'shop', { syncedAt: 1, heldBack });
  expect(syncOverviewOf(w.look())).toMatchObject({ heldBack, hasChanges: false });
  w.write({ 'M/staging.md': 'The token is in the vault.\n' });
  expect(syncOverviewOf(w.look())).toMatchObject({ heldBack: [], hasChanges: true });
});

test("a remote's latest list says which projects this machine lacks, also one whose folder is gone", () => {
  const w = world(gitFolder('~/blog'));
  const { machine } = w.context;
  turnOn(w, '.', 'shop', { syncedAt: 2, projects: ['blog', 'shop', 'tools'] });
  turnOn(w, '~/blog', 'blog', { syncedAt: 1, projects: ['blog', 'removed'] });
  expect(remotesInUse(machine)).toEqual([REMOTE]);
  expect(projectsOnlyOnRemotes(machine)).toEqual([{ name: 'tools', remote: SHOWN }]);
  fs.rmSync(w.at('~/blog'), { recursive: true });
  expect(projectsOnlyOnRemotes(machine).map(({ name }) => name)).toEqual(['blog', 'tools']);
});
