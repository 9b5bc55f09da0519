// What the checks on the cost of a start have in common.
import type { Span } from '../../base/text';
import { formatTokenEstimate } from '../../base/words';
import type { FileToCheck } from '../claims/files-to-check';
import type { CheckReport } from '../shared/report';

/** A move that saves fewer tokens than this isn't worth a decision. */
export const MIN_SAVING = 150;

export type InstructionsToCheck = Extract<FileToCheck, { kind: 'instruction' }>;

/** A move that makes some text load later. */
export interface Offer {
  readonly kind: 'import' | 'subagents' | 'copy' | 'folders' | 'procedure' | 'reference';
  readonly report: CheckReport;
  /** The text that would no longer load at start. Without a span it is all of the file. */
  readonly takes: readonly { readonly path: string; readonly span?: Span }[];
}

/** The sentence that ends an offer's message. `how` names the move, as in "As a skill". */
export const describeSaving = (how: string, saves: number, when = 'at every start'): string =>
  `${how}, it saves ${formatTokenEstimate(saves)} tokens ${when}.`;
