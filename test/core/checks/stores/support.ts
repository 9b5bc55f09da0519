import { expect } from 'vitest';
import { planFixEdit } from '../../../../src/core/checks/shared/plan-fix';
import { projectFolderName } from '../../../../src/core/loading/project';
import type { Files } from '../../../support/files';
import { topic } from '../../../support/world';

export const MEMORY = { 'MEMORY.md': '- [Tax](tax.md) — rates\n', 'tax.md': topic('tax', 'Round each line.') };

/** Memory that names these paths. */
export const naming = (...paths: string[]) => ({ ...MEMORY, 'tax.md': topic('tax', `See \`${paths.join('`, `')}\`.`) });

export const inFolder = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** Writes the store of a folder, with a conversation that started there, and gives the store's name in the world. */
export function storeOf(
  w,
  folder: string,
  files: Files = MEMORY,
  { spell = projectFolderName, isRecorded = true } = {},
) {
  const parent = `~/.claude/projects/${spell(w.at(folder))}`;
  const transcript = {
    [`${parent}/${encodeURIComponent(folder.slice(-40))}.jsonl`]: `${JSON.stringify({ cwd: w.at(folder) })}\n`,
  };
  w.write({ ...inFolder(`${parent}/memory`, files), ...(isRecorded && transcript) });
  return `${parent}/memory`;
}

/** Applies a finding's fix, which must ask nothing and clear the check. After `inspect`, Undo must bring all back. */
export async function expectFixed(p, finding, inspect: () => unknown, choice = 0) {
  const before = p.files();
  const { title, action } = finding.fixes[choice];
  expect(await p.apply((now) => planFixEdit(now, title, action))).toMatchObject({ kind: 'applied' });
  expect(await p.findings(finding.check)).toEqual([]);
  await inspect();
  expect(await p.undo()).toMatchObject({ kind: 'applied' });
  expect(p.files()).toEqual(before);
}
