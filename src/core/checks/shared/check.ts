// What a check is made of.
import type { Snapshot } from '../../model/snapshot';
import type { CodebaseFacts } from '../claims/evidence';
import type { FileToCheck } from '../claims/files-to-check';
import type { ClaimJudge } from '../claims/verdicts';
import type { CheckReport } from './report';
import type { StoreFacts } from './store-facts';

/** The headings of the Review view and of `check`, the most harmful first. */
export const CHECK_GROUPS = {
  fix: 'Fix now',
  cost: 'Costs every start',
  stale: 'No longer true',
  proposed: 'Proposed',
  tidy: 'Tidy up',
} as const;

/** The name of one of those headings. */
export type CheckGroup = keyof typeof CHECK_GROUPS;

/** The worst first. */
export const SEVERITIES = ['error', 'warning', 'hint'] as const;

/** An error or a warning makes `memory-lens check` fail. A hint doesn't. */
export type Severity = (typeof SEVERITIES)[number];

/** What every check works from. */
export interface CheckInput {
  readonly snapshot: Snapshot;
  /** The instruction files, the indexes and the topics, parsed. */
  readonly docs: readonly FileToCheck[];
  /** The project's code. Missing while it is being read, or where there is no project. */
  readonly codebase: CodebaseFacts | undefined;
  /** Tells whether a claim about the code holds. Missing whenever `codebase` is. */
  readonly judge: ClaimJudge | undefined;
  /** Whether the user has asked for the hints that are often wrong too. */
  readonly wantsAllHints: boolean;
  /** Whether the findings will be compared with those of an earlier commit, so that only new ones are shown. */
  readonly isCompared?: boolean;
  /** The files that a promotion left as the detail of an instruction. */
  readonly keptAsDetail: ReadonlySet<string>;
  /** The stores that the project left behind, and the other folders that use its own. */
  readonly storeFacts: StoreFacts;
}

/** Gives one report for each problem that it finds. It changes nothing. */
export type CheckFunction = (input: CheckInput) => CheckReport[];

/** One kind of problem, and how to find it. Each is a file in `checks`, and a line in the list in `checks.ts`. */
export interface Check<Name extends string = string> {
  /** What the setting and `--disable` call it. It is part of a kept finding's id, so it can never change. */
  readonly name: Name;
  /** What it finds, in a few words, for the setting and for `check --help`. */
  readonly help: string;
  /** The severity of its findings, unless a report says that it is only a hint. */
  readonly severity: Severity;
  /** The heading that its findings stand under. Those that can wait go under "Tidy up" instead: see `groupOf`. */
  readonly group: CheckGroup;
  /** A word or two that mark an entry with such a finding in the tree. */
  readonly word: string;
  /** Whether it needs git's history. Where there is none, the user is told that it couldn't run in full. */
  readonly needsHistory?: boolean;
  /** Whether it could be wrong without `codebase`, so that it mustn't run before that is read. */
  readonly waitsForCode?: boolean;
  /** Whether the subjects of its reports are Markdown, which is then shown as plain text. */
  readonly hasProseSubject?: boolean;
  /** Whether its hints were right less than 70% of the time, so that it only runs on request. */
  readonly hasUnsureHints?: boolean;
  /** Whether Prune Stale Entries offers to prune what it finds. */
  readonly isPrunable?: boolean;
  /** Whether it reports what a sync left to this user, so that no comment in a file silences it. */
  readonly isAboutSync?: boolean;
  /** Whether something waits until one of a finding's fixes is chosen, so that Keep can't hide it. */
  readonly needsAnswer?: boolean;
  readonly run: CheckFunction;
}

/** Gives the definition back with its exact name as a type, from which `CheckName` is made. */
export const defineCheck = <Name extends string>(check: Check<Name>): Check<Name> => check;

/** A check reports at most this many problems in one file. The rest show once the first are dealt with. */
export const MAX_FINDINGS_PER_FILE = 200;
