import type { Finding, Fix } from '../shared/report';
import type { Edit } from '../shared/plan-fix';
import { RULES } from '../shared/check';

/** Something that Prune Stale Entries offers. */
export interface Candidate extends Extract<Edit, { kind: 'prune' }> {
  readonly finding: Finding;
  readonly removes: NonNullable<Fix['removes']>;
  readonly isTicked: boolean;
}

/** Which side of a conflict should go is no question for a list, and what can be repaired shouldn't go at all. */
const isOffered = ({ rule }: Finding): boolean =>
  ['stale', 'copies', 'finished'].includes(RULES[rule].task) || rule === 'index-dead-link' || rule === 'unlisted-topic';

/** Each finding's least prune, once. */
export function pruneCandidates(findings: readonly Finding[]): Candidate[] {
  const byAction = new Map<string, Candidate>();
  for (const finding of findings.filter(isOffered)) {
    const { action, removes } = finding.fixes.find((fix) => fix.action.kind === 'prune') ?? {};
    if (action?.kind !== 'prune' || !removes) continue;
    const key = JSON.stringify(action);
    if (!byAction.get(key)?.isTicked) byAction.set(key, { ...action, finding, removes, isTicked: finding.isCertain });
  }
  const all = [...byAction.values()];
  // A row for several entries that each have a row of their own would count them twice.
  const alone = new Set(all.filter(({ refs }) => refs.length === 1).map(({ refs }) => JSON.stringify(refs[0])));
  return all.filter(({ refs }) => refs.length < 2 || !refs.every((ref) => alone.has(JSON.stringify(ref))));
}
