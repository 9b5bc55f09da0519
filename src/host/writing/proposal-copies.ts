// Finds the proposals that hold text which is deleted for good. A quote is seldom a whole entry, so pieces count too.
import { basename, dirname, join } from 'node:path';
import { readParsed, readText } from '../../core/base/files';
import type { Machine } from '../../core/base/machine';
import { withSingleSpaces } from '../../core/checks/proposals/quotes';
import type { PermanentDeletion } from '../../core/features/archive/permanent-deletion';
import { currentRealPath } from '../../core/features/history/earlier-paths';
import { readArchiveEntry } from '../../core/model/archived-entries';
import { parseProposal, type Proposal } from '../../core/model/proposals';

/** A proposal's file at `path`, whose content is in `file`: that file itself, or the journal's copy of it. */
interface ProposalCopy {
  readonly path: string;
  readonly file: string;
}

/** Whether the file that was at a path at some time is one that is deleted. */
type IsDeletedFile = (path: string, time: string) => boolean;

/** A line break, or the space after the end of a sentence. */
const BETWEEN_PIECES = /[\r\n]|(?<=[.!?]) |(?<=。)/;

/** A shorter piece only counts if it was taken from the entry's own file, since it could be anywhere by chance. */
const SHORTEST_ELSEWHERE = 20;

/** Gives nothing for a damaged file. */
export function readProposalFile(machine: Machine, file: string): Proposal | undefined {
  const read = readParsed(machine, file, parseProposal);
  return read.kind === 'read' ? read.value : undefined;
}

/** Each text of a proposal, with the file that it is from or about. */
function textsOf({ path, quote, text, reason, evidence }: Proposal): { path: string; text: string }[] {
  const quoted = evidence.flatMap((one) =>
    one.kind === 'commit' ? [] : { path: one.kind === 'file' ? one.path : path, text: one.quote ?? '' },
  );
  return [...[quote, text, reason].map((one) => ({ path, text: one })), ...quoted];
}

/** Gives a function that says whether a text holds some of the deleted entries, which the file at `path` no longer has. */
function deletedTextFinder(machine: Machine, traces: PermanentDeletion): (path: string, text: string) => boolean {
  const entries = traces.files.map((file) => {
    const { path, indexLines = [] } = readArchiveEntry(machine, file).origin;
    const text = withSingleSpaces([readText(machine, file) ?? '', ...indexLines].join('\n'));
    return { path: currentRealPath(machine, path), text };
  });
  return (path, text) => {
    if (!traces.reaches(path)) return false;
    const now = (): string => readText(machine, path) ?? '';
    const isDeleted = (piece: string): boolean =>
      entries.some(
        (entry) => (entry.path === path || piece.length >= SHORTEST_ELSEWHERE) && entry.text.includes(piece),
      ) && !withSingleSpaces(now()).includes(piece);
    return (
      traces.scrub(text, { path, now }) !== text || text.split(BETWEEN_PIECES).map(withSingleSpaces).some(isDeleted)
    );
  };
}

/**
 * The paths of the proposals that go whole with some archived entries, since they quote them or are about them. Each
 * comes with the path that it has while it waits, and the one that it has once it is decided.
 */
export function proposalsToDelete(
  machine: Machine,
  traces: PermanentDeletion,
  copies: readonly ProposalCopy[],
  isDeletedFile: IsDeletedFile,
): string[] {
  if (traces.files.length === 0) return [];
  const hasDeletedText = deletedTextFinder(machine, traces);
  const goes = (proposal: Proposal): boolean =>
    textsOf(proposal).some(({ path, text }) => {
      const realPath = currentRealPath(machine, path);
      return isDeletedFile(realPath, proposal.time) || hasDeletedText(realPath, text);
    });
  const paths = copies.flatMap(({ path, file }) => {
    const proposal = readProposalFile(machine, file);
    if (!proposal || !goes(proposal)) return [];
    return ['waiting', 'decided'].map((status) => join(dirname(dirname(path)), status, basename(path)));
  });
  return [...new Set(paths)];
}
