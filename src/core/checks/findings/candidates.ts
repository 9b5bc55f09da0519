import { checkNamed } from '../checks';
import type { FixEdit } from '../shared/plan-fix';
import type { Fix } from '../shared/report';
import type { Finding } from './finding';

/** Something that Prune Stale Entries offers. */
export interface PruneCandidate extends Extract<FixEdit, { kind: 'prune' }> {
  readonly finding: Finding;
  readonly removes: NonNullable<Fix['removes']>;
  readonly isTicked: boolean;
}

/** For each finding that can be pruned, its first prune, which takes the least. Equal prunes are offered once. */
export function pruneCandidates(findings: readonly Finding[]): PruneCandidate[] {
  const byAction = new Map<string, PruneCandidate>();
  for (const finding of findings.filter(({ check }) => checkNamed(check).isPrunable)) {
    const { action, removes } = finding.fixes.find((fix) => fix.action.kind === 'prune') ?? {};
    if (action?.kind !== 'prune' || !removes) continue;
    // A copy that other agents need is not stale.
    if (action.question?.kind === 'other-agents-lose') continue;
    const key = JSON.stringify(action);
    if (!byAction.get(key)?.isTicked) byAction.set(key, { ...action, finding, removes, isTicked: finding.isCertain });
  }
  const all = [...byAction.values()];
  // A row for several entries that each have a row of their own would count them twice.
  const alone = new Set(all.filter(({ refs }) => refs.length === 1).map(({ refs }) => JSON.stringify(refs[0])));
  return all.filter(({ refs }) => refs.length < 2 || !refs.every((ref) => alone.has(JSON.stringify(ref))));
}
