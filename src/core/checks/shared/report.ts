// What a check says of one problem, and the fixes that it can offer.
import type { FileLine, Span } from '../../base/text';
import type { EntryRef } from '../../edits/entry-ref';
import { excerptOf } from '../../edits/excerpt';
import type { Proposal, ProposalEvidence } from '../../model/proposals';
import type { FileToCheck } from '../claims/files-to-check';
import type { FixEdit } from './plan-fix';

/** A fix that takes the user to where they can decide. It changes nothing itself. */
type NavigationAction =
  | { readonly kind: 'open' }
  | { readonly kind: 'compare'; readonly other: FileLine }
  | { readonly kind: 'budget'; readonly storeDir?: string }
  | { readonly kind: 'fit'; readonly storeDir: string }
  | { readonly kind: 'sync' }
  | { readonly kind: 'copy'; readonly text: string };

/** Accepts the waiting proposal with this id. `text` stands for the proposed one if the user has edited that. */
export interface Acceptance {
  readonly kind: 'accept';
  readonly id: string;
  readonly text?: string;
}

/** Answers what a sync left to the user. `id` is that of the finding. */
export type SyncAnswer =
  | { readonly kind: 'keep-version'; readonly id: string; readonly keeps: 'first' | 'second' }
  | { readonly kind: 'decide-file'; readonly id: string; readonly takes: boolean };

/** A fix that is carried out by a plan. */
export type EditAction = FixEdit | Acceptance | SyncAnswer;

/** Something that the user can do about a finding. It is plain data, and is only planned once it is chosen. */
export interface Fix {
  readonly title: string;
  readonly action: EditAction | NavigationAction;
  /** Whether it has only one right outcome, and neither prunes nor makes less load. `check --fix` applies these. */
  readonly isMechanical?: boolean;
  /** For a move: how many fewer tokens load at start afterwards. */
  readonly saves?: number;
  /** For a prune: what goes, and the tokens that this saves. */
  readonly removes?: { readonly text: string; readonly tokens: number; readonly atStart: boolean };
}

const NAVIGATION_KINDS: readonly string[] = [
  'open',
  'compare',
  'budget',
  'fit',
  'sync',
  'copy',
] satisfies NavigationAction['kind'][];

/** Whether a fix changes files. */
export const isEdit = (action: Fix['action']): action is EditAction => !NAVIGATION_KINDS.includes(action.kind);

/** What several problems have in common, such as the commit that moved a folder. */
export interface Cause {
  /** Findings of one check with the same key are one decision, whose fix is the first fix of each. */
  readonly key: string;
  /** A few words for the decision's row, such as "lib/ moved to packages/core/". */
  readonly subject: string;
  /** What one of its findings is about, such as "path". */
  readonly noun: string;
  /** The title of the fix for all of them, such as "Use the new paths". Without one, each is fixed by itself. */
  readonly fixTitle?: string | undefined;
}

/** A proposal's evidence as it is now. For a file, `line` is that of the quote, from 0. */
export type ShownEvidence = ProposalEvidence & { readonly line: number; readonly isGone: boolean };

/** What the user is shown of a proposal. */
interface ShownProposal extends Pick<Proposal, 'action' | 'quote' | 'text' | 'reason' | 'by'> {
  readonly evidence: readonly ShownEvidence[];
  /** Why it can't be accepted any more, as a sentence. */
  readonly problem: string | undefined;
}

/** One problem as a check reports it. `runChecks` turns it into a finding, and masks its secrets. */
export interface CheckReport {
  readonly path: string;
  readonly source: string;
  /** Missing where it concerns the whole file. */
  readonly span?: Span | undefined;
  /** A few words for its row. */
  readonly subject: string;
  /** One sentence of evidence. */
  readonly message: string;
  /** The likeliest first. */
  readonly fixes: readonly Fix[];
  /** Where the evidence is weaker than usual for its check. */
  readonly isHint?: boolean;
  /** Whether there is proof, and its first prune takes nothing that is still of use. */
  readonly isCertain?: boolean;
  readonly other?: FileLine;
  readonly cause?: Cause | undefined;
  /**
   * What is wrong, such as each missing path of a sentence. By these a finding is known in another commit, however its
   * line was moved or reworded. By default it is the subject.
   */
  readonly about?: readonly string[];
  /** A kept finding comes back once this changes. By default it is the text of its lines. */
  readonly identity?: string;
  /** The finding's id, where the report stands for something that has an id already. */
  readonly id?: string;
  readonly proposal?: ShownProposal | undefined;
  /** What two machines have made of one text, in the order of the file. */
  readonly versions?: readonly [string, string];
}

type File = Pick<FileToCheck, 'path' | 'source'>;

/** Where a report is: in this file, at this span or in all of it. */
export const locationOf = ({ path, source }: File, span?: Span): Pick<CheckReport, 'path' | 'source' | 'span'> => ({
  path,
  source,
  span,
});

/** Opens the file at the finding. */
export const openFileFix = (title = 'Edit the line'): Fix => ({ title, action: { kind: 'open' } });

/** Moves these entries to the archive. */
export const pruneFix = (title: string, refs: readonly EntryRef[], removes?: Fix['removes']): Fix => ({
  title,
  removes,
  action: { kind: 'prune', refs, excerpts: [] },
});

type Replace = Extract<FixEdit, { kind: 'replace' }>;

/** Replaces some spans of a file's text. */
export const replaceFix = (
  title: string,
  { path, source }: File,
  splices: readonly (Span & { readonly text: string })[],
  wording: Omit<Replace, 'kind' | 'replacements'>,
): Fix => ({
  title,
  action: {
    ...wording,
    kind: 'replace',
    replacements: splices.map((one) => ({ ...excerptOf(path, source, one), text: one.text })),
  },
});

/** A sentence that ends in a quotation needs no full stop of its own if the quotation has one. */
export const withOneFullStop = (sentence: string): string => sentence.replace('.".', '."');
