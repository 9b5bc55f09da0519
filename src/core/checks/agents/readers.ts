// Which of two like texts can go without other agents losing it.
import { isReadByOtherAgents } from '../../edits/other-agents';
import type { Setup } from '../../loading/setup';
import type { FileToCheck } from '../claims/files-to-check';
import { reachesSameReaders } from '../costs/copies';
import type { CheckInput } from '../shared/check';
import type { Fix } from '../shared/report';
import { isPrivate } from './own-files';

const isForAll = (setup: Setup, doc: FileToCheck): boolean =>
  doc.kind === 'instruction' && isReadByOtherAgents(setup, doc.file);

/** Whether one file lies in the folder of another, or below it. */
const liesBelow = ({ machine: { paths } }: Setup, doc: FileToCheck, other: FileToCheck): boolean =>
  paths.within(doc.path, paths.dirname(other.path));

/** Whether other agents get a text of `doc`, and wouldn't get it from `staying`. */
export const isLostToOtherAgents = (setup: Setup, doc: FileToCheck, staying: FileToCheck): boolean =>
  doc !== staying && isForAll(setup, doc) && !(isForAll(setup, staying) && liesBelow(setup, doc, staying));

/** Whether only Claude reads `doc`, and gets `other` whenever it does, which all agents read. */
export function isCoveredByAgentsMd(input: CheckInput, doc: FileToCheck, other: FileToCheck): boolean {
  const { setup } = input.snapshot;
  if (doc.kind !== 'instruction' || other.kind !== 'instruction' || !isForAll(setup, other)) return false;
  const isKeptFromTeam = isPrivate(setup, other.path) && !isPrivate(setup, doc.path);
  return reachesSameReaders(input, other, doc) && liesBelow(setup, doc, other) && !isKeptFromTeam;
}

/** The prunes of a text in `doc`. They ask first if other agents would lose it, since they don't read `staying`. */
export function askingForOtherAgents(setup: Setup, prunes: Fix[], doc: FileToCheck, staying: FileToCheck): Fix[] {
  if (!isLostToOtherAgents(setup, doc, staying)) return prunes;
  const question = {
    kind: 'other-agents-lose',
    file: setup.label(doc.path),
    other: setup.label(staying.path),
  } as const;
  return prunes.map((fix) => (fix.action.kind === 'prune' ? { ...fix, action: { ...fix.action, question } } : fix));
}
