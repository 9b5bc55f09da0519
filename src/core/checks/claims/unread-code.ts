/** The text of a larger file of code isn't searched. */
export const MAX_SEARCHED_BYTES = 2 * 1024 * 1024;

/** Keeps a start in a home folder from listing the whole disk. */
export const MAX_FILES_WITHOUT_GIT = 20_000;

/** What is missing from the list of a project's files, or from their texts. Paths start at the project's top. */
export interface UnreadCode {
  /** Whether the list ended at its limit. */
  readonly isCut: boolean;
  /** The files that git has and a sparse checkout leaves out. They are in the list. */
  readonly notCheckedOut: readonly string[];
  readonly tooLarge: readonly string[];
}
