// Seeded machines that mix Codex's loading rules, for finding where Memory Lens and Codex disagree.
import fc from 'fast-check';
import { gitFolder } from '../support/files';
import { HOME, REPO, sometimes, worktreeFiles } from './random-case';

const WORKTREES = [`${REPO}/trees/fix`, `${HOME}/code/shop-fix`];
const NAMES = ['AGENTS.md', 'AGENTS.md', 'AGENTS.md', 'AGENTS.override.md', 'TEAM.md', 'CLAUDE.md', 'agents.md'];

const pick = fc.constantFrom;

const CONTENTS = {
  plain: (text) => `${text}\n`,
  padded: (text) => `\n \n${text}\n\n`,
  windows: (text) => `\uFEFF${text}\r\nmore\r\n`,
  wide: (text) => `日本語 😀 ${text} é\n`,
  latin1: (text) => ({ base64: Buffer.from(`café ${text}\n`, 'latin1').toString('base64') }),
  markup: (text) => `---\na: b\n---\n<!-- ${text} -->\n@TEAM.md\n`,
  empty: () => '',
  blank: () => ' \n\t\n',
  folder: () => null,
  link: () => ({ link: `${HOME}/linked.md` }),
  deadLink: () => ({ link: 'gone.md' }),
};
const form = fc.oneof(fc.constant('plain'), pick(...Object.keys(CONTENTS)));

const setting = (name: string, value: fc.Arbitrary<unknown>) =>
  value.map((one) => `${name} = ${JSON.stringify(one)}\n`);

function configIn(folder: fc.Arbitrary<string>) {
  const level = pick(...Array(4).fill('trust_level = "trusted"\n'), 'trust_level = "untrusted"\n', '');
  const projects = fc
    .uniqueArray(fc.tuple(folder, level), { maxLength: 3, selector: ([name]) => name })
    .map((entries) => entries.map(([name, line]) => `[projects."${name}"]\n${line}`).join(''));
  const fallbacks = fc.shuffledSubarray(['TEAM.md', 'CLAUDE.md', 'AGENTS.md', '']);
  const markers = fc.shuffledSubarray(['.git', 'package.json', '.hg']);
  const fault = pick('[oops\n', 'project_root_markers = 1\n', 'project_doc_fallback_filenames = "TEAM.md"\n');
  return fc
    .tuple(
      sometimes(sometimes(sometimes(fault, ''), ''), ''),
      fc.oneof(setting('project_doc_max_bytes', fc.nat(120)), fc.constant('')),
      fc.oneof(setting('project_doc_fallback_filenames', fallbacks), fc.constant('')),
      sometimes(setting('project_root_markers', markers), ''),
      projects,
    )
    .map((parts) => parts.join(''));
}

const machine = fc.tuple(pick(REPO, REPO, REPO, ...WORKTREES), pick('', '/api', '/api/db')).chain(([top, below]) => {
  const folder = pick(top, top, top + below, `${top}/api`, `${top}/api/db`, REPO, `${HOME}/code`, HOME);
  const codexHome = pick(`${HOME}/.codex`, `${HOME}/.codex`, '/srv/codex');
  const otherConfig = fc.oneof(
    { arbitrary: folder.map((one) => `${one}/.codex/config.toml`), weight: 6 },
    pick('/etc/codex/config.toml', '/etc/codex/managed_config.toml'),
  );
  const instructionFolder = fc.oneof({ arbitrary: folder, weight: 4 }, codexHome);
  return fc.record({
    top: fc.constant(top),
    cwd: fc.constant(top + below),
    hasGit: sometimes(fc.boolean(), true),
    codexHome,
    config: configIn(folder),
    otherConfigs: fc.array(fc.tuple(otherConfig, configIn(folder)), { maxLength: 3 }),
    markers: fc.array(fc.tuple(folder, pick('package.json', '.hg')), { maxLength: 2 }),
    files: fc.array(fc.tuple(instructionFolder, pick(...NAMES), form), { minLength: 6, maxLength: 16, size: 'max' }),
  });
});

export const randomCodexCases = (seed: number, amount: number) =>
  fc
    .sample(machine, { seed, numRuns: amount, unbiased: true })
    .map(({ top, cwd, hasGit, codexHome, config, otherConfigs, markers, files }, at) => ({
      name: `random-${seed}-${at}`,
      cwd,
      env: codexHome.startsWith(HOME) ? {} : { CODEX_HOME: codexHome },
      files: {
        ...(hasGit && { ...gitFolder(REPO), ...(top !== REPO && worktreeFiles(top)) }),
        ...Object.fromEntries(markers.map(([folder, name]) => [`${folder}/${name}`, ''])),
        ...Object.fromEntries(otherConfigs),
        [`${codexHome}/config.toml`]: config,
        [`${HOME}/linked.md`]: 'linked\n',
        ...Object.fromEntries(
          files.map(([folder, name, kind]) => [`${folder}/${name}`, CONTENTS[kind](`${folder}/${name}`)]),
        ),
      },
    }));
