import type { Place, Span } from '../../base/text';
import type { EntryRef } from '../../edits/entry-ref';
import { excerptOf } from '../../edits/excerpt';
import type { Snapshot } from '../../model/snapshot';
import type { Doc } from '../claims/documents';
import type { Codebase } from '../claims/evidence';
import type { Judge } from '../claims/verdicts';
import type { Edit } from './plan-fix';
import type { Rule, Severity } from './check';

/** A fix that takes the user to where they can decide. It changes nothing itself. */
type NavigationAction =
  | { readonly kind: 'open' }
  | { readonly kind: 'compare'; readonly other: Place }
  | { readonly kind: 'budget'; readonly storeDir?: string }
  | { readonly kind: 'fit'; readonly storeDir: string }
  | { readonly kind: 'copy'; readonly text: string };

export interface Fix {
  readonly title: string;
  readonly action: Edit | NavigationAction;
  /** For a prune: what goes, and the tokens that this saves. */
  readonly removes?: { readonly text: string; readonly tokens: number; readonly atStart: boolean };
}

const NAVIGATION_KINDS: readonly string[] = [
  'open',
  'compare',
  'budget',
  'fit',
  'copy',
] satisfies NavigationAction['kind'][];

export const isEdit = (action: Fix['action']): action is Edit => !NAVIGATION_KINDS.includes(action.kind);

/** What a check says. */
export interface Report {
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
  /** Where the evidence is weaker than the rule's usual. */
  readonly isHint?: boolean;
  /** Whether there is proof, and its first prune takes nothing that is still of use. */
  readonly isCertain?: boolean;
  readonly other?: Place;
  /** A kept finding comes back once this changes. By default it is the text of its lines. */
  readonly identity?: string;
}

/** One problem, as plain data. Secrets are masked in all of it but the fixes' actions. */
export interface Finding extends Place, Pick<Report, 'subject' | 'message' | 'fixes' | 'other'> {
  readonly id: string;
  readonly rule: Rule;
  readonly severity: Severity;
  readonly column: number;
  readonly endColumn: number;
  /** Its first line, or nothing where it concerns the whole file. */
  readonly text: string;
  readonly isCertain: boolean;
  readonly isKept: boolean;
}

/** What the checks work from. */
export interface CheckInput {
  readonly snapshot: Snapshot;
  readonly docs: readonly Doc[];
  /** Missing while it is being read, or where there is no project. */
  readonly codebase: Codebase | undefined;
  readonly judge: Judge | undefined;
  /** The files that a promotion left as the detail of an instruction. */
  readonly keptAsDetail: ReadonlySet<string>;
}

/** Past this many of one rule in one file, the rest show as the first are dealt with. */
export const MOST_IN_A_FILE = 200;

export type Check = (input: CheckInput) => Report[];

type File = Pick<Doc, 'path' | 'source'>;

export const at = ({ path, source }: File, span?: Span): Pick<Report, 'path' | 'source' | 'span'> => ({
  path,
  source,
  span,
});

export const editFix = (title = 'Edit the line'): Fix => ({ title, action: { kind: 'open' } });

export const pruneFix = (title: string, refs: readonly EntryRef[], removes?: Fix['removes']): Fix => ({
  title,
  removes,
  action: { kind: 'prune', refs, excerpts: [] },
});

type Replace = Extract<Edit, { kind: 'replace' }>;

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
