import type { FileFilter } from '../../core/checks/claims/files-to-check';
import type { DiskCache } from './cache';

/** What one run of the checks may use, and how it reports its progress and is cancelled. */
export interface CheckOptions {
  readonly cache: DiskCache;
  readonly signal: AbortSignal | undefined;
  readonly mayRunGit: boolean;
  /** Whether to give the hints that are often wrong too. */
  readonly wantsAllHints?: boolean | undefined;
  /** Whether to leave out doubt and suggestions. */
  readonly wantsOnlyFindings?: boolean;
  /** Set where the findings of two commits are compared. It says which files can differ in theirs. */
  readonly isAffected?: FileFilter;
  readonly progress: (step: string) => void;
}
