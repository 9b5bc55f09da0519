// One review of a project's memory: the same steps for the command line and for the editor's worker.
import { cached, type FileCache } from '../../core/base/cache';
import { runChecks } from '../../core/checks/checks';
import { claimsOf, type Claim } from '../../core/checks/claims/claims';
import { docsOf, type Doc } from '../../core/checks/claims/documents';
import type { Codebase } from '../../core/checks/claims/evidence';
import { provenanceOf, type Provenance } from '../../core/checks/claims/provenance';
import { judgeBy, type Judge } from '../../core/checks/claims/verdicts';
import { verify, type Scope, type Verified } from '../../core/checks/claims/verify';
import type { Finding } from '../../core/checks/shared/report';
import { keptIds } from '../../core/checks/shared/kept';
import type { Rule } from '../../core/checks/shared/check';
import { NEED_HISTORY, type Skipped } from '../../core/checks/findings/skipped';
import type { Snapshot } from '../../core/model/snapshot';
import { readCodebase } from '../git/codebase';
import type { CheckOptions } from '../state/check-options';
import { readTranscripts } from '../transcripts/transcripts';
import { keptAsDetail } from '../writing/journal';

export interface Review {
  readonly findings: readonly Finding[];
  readonly skipped: readonly Skipped[];
  /** How many files were checked. */
  readonly files: number;
}

/** What the code and its history said at one time. */
interface Evidence {
  readonly codebase: Codebase;
  readonly judge: Judge;
  readonly gap: string | undefined;
}

/** Holds the evidence of the last run with this cache, and the request that it answers. */
const evidenceIn = cached<[FileCache], { last?: Evidence & { readonly asked: string } }>(() => ({}));

const isBareFile = ({ kind, name }: Claim): boolean => kind === 'path' && /^[\w.-]+$/.test(name);

const namesIn = (docs: readonly Doc[]): string[] => [
  ...new Set(
    docs.flatMap((doc) =>
      claimsOf(doc)
        .filter((claim) => claim.kind === 'symbol' || claim.kind === 'value' || isBareFile(claim))
        .map(({ name }) => name),
    ),
  ),
];

function reviewWith(snapshot: Snapshot, docs: readonly Doc[], rules: readonly Rule[], evidence?: Evidence): Review {
  const { setup } = snapshot;
  const { codebase, judge, gap } = evidence ?? {};
  const input = {
    snapshot,
    docs,
    codebase,
    judge,
    keptAsDetail: keptAsDetail(setup.machine, setup.project?.root ?? ''),
  };
  const lacking = rules.filter((rule) => NEED_HISTORY.includes(rule));
  const closed = snapshot.stores.flatMap(({ store, outside }) =>
    store
      ? []
      : [
          {
            rules,
            reason: `the store at ${setup.label(outside ?? '')} lies outside the project and hasn't been opened`,
          },
        ],
  );
  const unread = [
    ...snapshot.notLoaded.filter(({ code }) => code === 'unreadable'),
    ...snapshot.stores.flatMap(
      ({ store }) => store?.problems.filter(({ path }) => !docs.some((doc) => doc.path === path)) ?? [],
    ),
  ].map(({ path }) => setup.label(path));
  return {
    findings: runChecks(input, rules, keptIds(setup.machine)),
    skipped: [
      ...(gap && lacking.length > 0 ? [{ rules: lacking, reason: gap }] : []),
      ...(setup.project ? [] : [{ rules, reason: 'no folder is open' }]),
      ...closed,
      ...[...new Set(unread)].map((name) => ({ rules, reason: `${name} can't be read` })),
    ],
    files: docs.length,
  };
}

/**
 * `early` gets what can be said before the code and its history are read: by what they said in the last review, or
 * else without them. Then it `isPartial`.
 */
export async function review(
  snapshot: Snapshot,
  rules: readonly Rule[],
  checkOptions: CheckOptions,
  early?: (review: Review, isPartial: boolean) => void,
): Promise<Review & { readonly worktrees: readonly string[] }> {
  const { setup } = snapshot;
  const { machine, project } = setup;
  const docs = docsOf(snapshot);
  const own = docs.filter(({ isAboutProject }) => isAboutProject);
  if (!project || own.length === 0) return { ...reviewWith(snapshot, docs, rules), worktrees: [] };

  const needsHistory = rules.some((rule) => NEED_HISTORY.includes(rule));
  const asked = JSON.stringify([project, needsHistory, checkOptions.mayRunGit]);
  const known = evidenceIn(machine.cache);
  if (known.last?.asked === asked) {
    early?.(reviewWith(snapshot, docs, rules, known.last), false);
  } else {
    const sure = rules.filter((rule) => rule !== 'local-not-ignored' && rule !== 'import-not-loaded');
    early?.(reviewWith(snapshot, docs, sure), true);
  }
  const { codebase, gap } = await readCodebase(machine, project, needsHistory ? namesIn(own) : undefined, checkOptions);
  const evidence = { asked, codebase, gap, judge: judgeBy(setup, codebase) };
  known.last = evidence;
  return { ...reviewWith(snapshot, docs, rules, evidence), worktrees: codebase.history?.worktrees ?? [] };
}

export async function trace(
  snapshot: Snapshot,
  worktrees: readonly string[],
  checkOptions: CheckOptions,
): Promise<Provenance> {
  const docs = docsOf(snapshot);
  checkOptions.progress('Reading transcripts');
  return provenanceOf(
    snapshot.setup,
    docs,
    docs.length > 0 ? await readTranscripts(snapshot.setup, worktrees, checkOptions) : [],
  );
}

export interface Verification {
  readonly claims: readonly Verified[];
  /** Why nothing can be shown to be gone, after "since". */
  readonly gap: string | undefined;
}

export async function verifyEntry(
  snapshot: Snapshot,
  scopes: readonly Scope[],
  checkOptions: CheckOptions,
): Promise<Verification> {
  const { setup } = snapshot;
  if (!setup.project) return { claims: [], gap: 'no folder is open' };
  const docs = docsOf(snapshot).filter(({ path }) => scopes.some((scope) => scope.path === path));
  const { codebase, gap } = await readCodebase(setup.machine, setup.project, namesIn(docs), checkOptions);
  return { claims: verify(docs, judgeBy(setup, codebase), setup.label, scopes), gap };
}
