import { expect, test } from 'vitest';
import { archiveEntriesOfAccount } from '../../../src/core/features/archive/accounts';
import { readArchiveEntries } from '../../../src/core/model/archived-entries';
import { takeSnapshot } from '../../../src/core/model/snapshot';
import { gitFolder } from '../../support/files';
import { memoryMachine } from '../../support/memory-machine';

const [PERSONAL, WORK] = ['/home/dev/.claude', '/opt/work'];
const topicIn = (store, project) => ({ kind: 'topic', path: `${store}/a.md`, store, project });
const instructionIn = (path, project) => ({ kind: 'instruction', path, project });

const PERSONAL_ORIGINS = {
  'personal topic': topicIn(`${PERSONAL}/projects/-shop/memory`, '/shop'),
  'personal subagent': topicIn(`${PERSONAL}/agent-memory/tester`, '/shop'),
  'personal global': instructionIn(`${PERSONAL}/CLAUDE.md`, '/shop'),
  'personal import': instructionIn('/home/dev/dotfiles/style.md', '/shop'),
  'personal project': instructionIn('/diary/CLAUDE.md', '/diary'),
  'shared project': instructionIn('/shop/CLAUDE.md', '/shop'),
};
const WORK_ORIGINS = {
  'work topic': topicIn(`${WORK}/projects/-shop/memory`, '/shop'),
  'work global': instructionIn(`${WORK}/rules/a.md`, '/shop'),
  'work folder': topicIn('/notes', '/shop'),
  'work project': topicIn('/crm/.claude/agent-memory/tester', '/crm'),
};

/** The titles that an account is shown, of records as version 0.4.0 wrote them. */
function shownTo(configDir, origins, others = []) {
  const records = Object.entries(origins).flatMap(([title, origin]) => [
    [`/home/dev/.memory-lens/archive/${title}.md`, 'Text'],
    [`/home/dev/.memory-lens/archive/${title}.json`, JSON.stringify({ ...origin, title })],
  ]);
  const files = {
    ...gitFolder('/shop'),
    ...Object.fromEntries(records),
    [`${PERSONAL}/CLAUDE.md`]: '@~/dotfiles/style.md',
    '/home/dev/dotfiles/style.md': 'Style',
    [`${PERSONAL}/projects/-diary`]: null,
    [`${WORK}/projects/-crm`]: null,
    [`${WORK}/.claude.json`]: '{}',
    [`${WORK}/settings.json`]: JSON.stringify({ autoMemoryDirectory: '/notes' }),
  };
  const machine = memoryMachine(files, { env: { CLAUDE_CONFIG_DIR: configDir } });
  const snapshot = takeSnapshot(machine, { folder: '/shop', folders: [] }, () => false);
  return archiveEntriesOfAccount(snapshot, others, readArchiveEntries(machine))
    .map(({ origin }) => origin.title)
    .sort();
}

const BOTH = { ...PERSONAL_ORIGINS, ...WORK_ORIGINS };

test("each account is shown its own entries, and those of a project's files that both get", () => {
  expect(shownTo(PERSONAL, BOTH)).toEqual(Object.keys(PERSONAL_ORIGINS).sort());
  expect(shownTo(WORK, BOTH)).toEqual([...Object.keys(WORK_ORIGINS), 'shared project'].sort());
});

test("another account's entries are shown once its config folder is named", () => {
  expect(shownTo(WORK, BOTH, [PERSONAL])).toEqual(Object.keys(BOTH).sort());
});

test('the only account on a machine is shown everything, wherever it came from', () => {
  const origins = { ...PERSONAL_ORIGINS, stray: instructionIn('/gone/CLAUDE.md', '/other') };
  expect(shownTo(PERSONAL, origins)).toEqual(Object.keys(origins).sort());
});
