import type { Span } from '../base/text';

/** Some text of a file as it is before the edit. Without a span it is all of the file. */
export interface FilePart {
  readonly path: string;
  readonly span?: Span | undefined;
}

/** What the user wants of an edit. The validation asks about everything else that would change. */
export interface EditIntent {
  /** The entries that the user picked to go. The report counts these. */
  readonly removes?: readonly FilePart[];
  /** What goes with them, such as a topic's index line. */
  readonly alsoRemoves?: readonly FilePart[];
  /** Text that may be reworded, but must stay in its place. */
  readonly rewords?: readonly FilePart[];
  /** Text that leaves its place, and must then stand in a file that the plan changes or in one of `into`. */
  readonly moves?: readonly FilePart[];
  readonly into?: readonly string[];
  /** Earlier changes that are taken back. What they wrote may go, and nothing that others wrote. */
  readonly takesBack?: readonly { readonly path: string; readonly older: string; readonly newer: string }[];
  /** Whether the new text comes from the archive, and so stood there before. */
  readonly putsBack?: boolean;
  /** The `effects` of the edit that is taken back. The plan may reverse those without asking. */
  readonly reverses?: readonly string[] | undefined;
  /** The new path of each file that is renamed, moved or merged. Its references and its index line must follow it. */
  readonly newPaths?: ReadonlyMap<string, string>;
  /** Text that must load from an instruction file afterwards. */
  readonly loads?: readonly { readonly path: string; readonly text: string }[];
  /** Topics that a later step of the same plan removes, so that nothing needs to lead to them. */
  readonly removesLater?: readonly string[];
  /** Files that are meant to start or stop loading. */
  readonly switches?: readonly string[];
  /** Files outside the project that the user has named. */
  readonly names?: readonly string[];
}
