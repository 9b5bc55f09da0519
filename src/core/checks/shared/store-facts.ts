// What the checks know of the rest of the machine: the stores that a project left behind, and who else uses its own.
import type { ExternalStore } from '../../loading/context';
import type { Store } from '../../model/stores/store';

/** A store that doesn't load here, and that is or seems to be this project's. */
export interface LeftStore {
  readonly external: ExternalStore;
  readonly store: Store;
  /** The folder of the project's own store that it would be merged into. */
  readonly into: string;
  /** Whether it is certain both that it is this project's, and that it holds something that the project lacks. */
  readonly isProven: boolean;
  /** The reasons to think that it is this project's, a few words each. */
  readonly evidence: readonly string[];
  /** Whether the user has kept its finding, or answered "Not This Project". */
  readonly isDeclined: boolean;
}

/** A folder that is gone, and that used the project's auto memory. */
export interface EarlierFolder {
  readonly folder: string;
  /** Whether it seems to have been this project under another name. */
  readonly wasRenamed: boolean;
  /** When its last conversation ended. Missing if Claude has run nowhere else, so that all of the store is from there. */
  readonly until: number | undefined;
}

/** All of it is empty while auto memory is turned off. */
export interface StoreFacts {
  readonly leftBehind: readonly LeftStore[];
  /** The other folders in which Claude uses the project's auto memory. */
  readonly sharedWith: readonly string[];
  readonly earlier: EarlierFolder | undefined;
}
