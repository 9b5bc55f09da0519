// Sorts findings into the groups of the Review view, with one decision for all findings that have the same cause.
import { stableId } from '../../base/ids';
import { count, formatTokenEstimate } from '../../base/words';
import { checkNamed } from '../checks';
import { CHECK_GROUPS, type CheckGroup } from '../shared/check';
import { isEdit, type Cause } from '../shared/report';
import type { Finding } from './finding';

/** One row of the Review view: a single finding, or several with one cause. */
export interface Decision {
  /** That of its finding, if it has only one. */
  readonly id: string;
  readonly group: CheckGroup;
  readonly findings: readonly [Finding, ...Finding[]];
  /** Missing for a single finding. It only has a `fixTitle` if the first fix of each finding is an edit. */
  readonly cause: Cause | undefined;
}

/** A heading of the Review view, and the decisions under it, the most important first. */
export interface DecisionGroup {
  readonly name: CheckGroup;
  readonly title: string;
  readonly decisions: readonly Decision[];
}

/** Fewer repairs of one kind than this keep their own rows, which say more. */
const FEWEST_SIMILAR_REPAIRS = 3;

/** What saves nothing at start, and what is only a hint, can wait. */
export function groupOf({ check, severity, saves }: Finding): CheckGroup {
  const { group } = checkNamed(check);
  if (group === 'cost') return saves > 0 ? 'cost' : 'tidy';
  return severity === 'hint' && group !== 'proposed' ? 'tidy' : group;
}

/** The tokens at start that the first fixes of these findings save. A fix that several share counts once. */
export function totalSaving(findings: readonly Finding[]): number {
  const saving = findings.filter(({ saves }) => saves > 0);
  const byFix = new Map(saving.map(({ fixes, saves }) => [JSON.stringify(fixes[0]?.action), saves]));
  return [...byFix.values()].reduce((sum, saves) => sum + saves, 0);
}

const startsWithEdit = ({ fixes: [first] }: Finding): boolean => first !== undefined && isEdit(first.action);

/** Repairs that need no judgement are one decision for each check, even without a common cause. */
function causeOf(finding: Finding): Cause | undefined {
  if (finding.cause || !finding.fixes[0]?.isMechanical) return finding.cause;
  return {
    key: finding.severity,
    subject: checkNamed(finding.check).help,
    noun: 'finding',
    fixTitle: 'Repair them all',
  };
}

export const decisionOfOne = (finding: Finding): Decision => ({
  id: finding.id,
  group: groupOf(finding),
  findings: [finding],
  cause: undefined,
});

/** A cause stands where its most important finding does, and takes its hints with it. */
function decisionsOf(findings: readonly Finding[]): Decision[] {
  const byId = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const cause = causeOf(finding);
    const id = cause ? stableId(finding.check, cause.key) : finding.id;
    if (byId.has(id)) byId.get(id)?.push(finding);
    else byId.set(id, [finding]);
  }
  return [...byId].flatMap(([id, own]): Decision[] => {
    const [first] = own;
    const cause = causeOf(first);
    if (!cause || own.length < (first.cause ? 2 : FEWEST_SIMILAR_REPAIRS)) return own.map(decisionOfOne);
    const hasOneFix = own.every((one) => startsWithEdit(one) && causeOf(one)?.fixTitle !== undefined);
    return [{ id, group: groupOf(first), findings: own, cause: hasOneFix ? cause : { ...cause, fixTitle: undefined } }];
  });
}

function largestSavingFirst(decisions: readonly Decision[]): Decision[] {
  const savings = new Map(decisions.map((decision) => [decision, totalSaving(decision.findings)]));
  return decisions.toSorted((a, b) => (savings.get(b) ?? 0) - (savings.get(a) ?? 0));
}

/** Each agent's proposals are a group of their own. The groups keep their order while more arrive. */
function byAgent(decisions: readonly Decision[]): DecisionGroup[] {
  const agentOf = ({ findings: [{ proposal }] }: Decision): string => proposal?.by ?? '';
  return [...new Set(decisions.map(agentOf))].sort().map((agent) => ({
    name: 'proposed',
    title: `${CHECK_GROUPS.proposed} by ${agent}`,
    decisions: decisions.filter((decision) => agentOf(decision) === agent),
  }));
}

/** The groups that have findings. A decision stands where its first finding does, so `findings` must be in order. */
export function groupFindings(findings: readonly Finding[]): DecisionGroup[] {
  const all = decisionsOf(findings);
  return (Object.keys(CHECK_GROUPS) as CheckGroup[]).flatMap((name) => {
    const decisions = all.filter(({ group }) => group === name);
    if (decisions.length === 0) return [];
    if (name === 'proposed') return byAgent(decisions);
    return { name, title: CHECK_GROUPS[name], decisions: name === 'cost' ? largestSavingFirst(decisions) : decisions };
  });
}

/** How far a cause reaches, such as "84 paths in 31 files". */
export function describeExtent({ findings, cause }: Decision): string {
  const files = new Set(findings.map(({ path }) => path)).size;
  const noun = cause?.noun ?? 'finding';
  if (files === findings.length && (noun === 'finding' || noun === 'file')) return count(files, 'file');
  const amount = count(findings.length, noun);
  return files > 1 ? `${amount} in ${count(files, 'file')}` : amount;
}

/** What a start costs now and after the first fixes, such as "≈21k tokens, ≈4.6k if fixed". Nothing if nothing loads. */
export function describeStartCost(tokens: number, findings: readonly Finding[]): string | undefined {
  if (tokens === 0) return undefined;
  const now = formatTokenEstimate(tokens);
  const after = formatTokenEstimate(Math.max(0, tokens - totalSaving(findings)));
  return after === now ? `${now} tokens at start` : `${now} tokens, ${after} if fixed`;
}
