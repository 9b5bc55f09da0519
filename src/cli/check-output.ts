// What `check` prints: groups like those of the Review view, or JSON.
import { stableId } from '../core/base/ids';
import { count, formatList, formatTokenEstimate, joinWithDots, truncateToLine } from '../core/base/words';
import { topicsToLookAt, type DoubtfulTopic } from '../core/checks/doubt/doubtful-topics';
import {
  describeExtent,
  describeStartCost,
  groupFindings,
  totalSaving,
  type Decision,
} from '../core/checks/findings/decisions';
import type { Finding } from '../core/checks/findings/finding';
import { SEVERITIES } from '../core/checks/shared/check';
import type { CheckResult } from '../host/checks/check-project';
import type { RepositoryScope } from '../host/checks/check-repository';
import { HOW_TO_DECIDE, proposalAsJson, proposalDetails, type Label } from './proposal-output';
import { adviceOnSync, versionLines } from './sync-findings';

/** How much of an id is printed. `fix` and `keep` take any start of one that is unique. */
const SHOWN_ID_LENGTH = 8;

/** The plain output names only this many of the topics that may be out of date, and of those worth promoting. */
const MOST_TOPICS = 10;

/** The id by which `keep` marks a topic as still true. */
export const idOfDoubtfulTopic = ({ path }: DoubtfulTopic): string => stableId('doubt', path);

export const openFindingsOf = ({ findings }: CheckResult): Finding[] => findings.filter(({ isKept }) => !isKept);

/** The released JSON calls a check a `rule`. A fix is given by its title alone, since its action could hold a secret. */
function findingAsJson(finding: Finding, decision: Decision | undefined) {
  const { id, check, severity, path, line, endLine, column, message, fixes, saves, proposal, versions } = finding;
  return {
    id,
    rule: check,
    severity,
    group: decision?.group,
    path,
    line: line + 1,
    endLine: endLine + 1,
    column: column + 1,
    message,
    fixes: fixes.map(({ title }) => title),
    saves,
    cause: decision?.cause ? { id: decision.id, subject: decision.cause.subject } : null,
    ...(proposal && { proposal: proposalAsJson(proposal) }),
    ...(versions && { versions }),
  };
}

export function checkResultAsJson(result: CheckResult) {
  const findings = openFindingsOf(result);
  const decisions = groupFindings(findings).flatMap((group) => group.decisions);
  const byFinding = new Map(decisions.flatMap((decision) => decision.findings.map((one) => [one, decision] as const)));
  return {
    findings: findings.map((finding) => findingAsJson(finding, byFinding.get(finding))),
    doubtful: result.doubtful.map((topic) => ({
      id: idOfDoubtfulTopic(topic),
      path: topic.path,
      reasons: topic.reasons.map(({ line, message }) => ({ line: line + 1, message })),
    })),
    promotable: result.promotable.map(({ id, path, text }) => ({ id, path, text })),
    skipped: result.skipped.map(({ checks, reason }) => ({ rules: checks, reason })),
    kept: result.findings.length - findings.length,
  };
}

const withId = (id: string, text: string): string => `  ${id.slice(0, SHOWN_ID_LENGTH)}  ${text}`;

/** `fix` and `keep` work on the disk, so the findings of a commit are printed without ids. */
const withoutId: typeof withId = (_, text) => `  ${text}`;

const clearOfId = (text: string): string => withId(' '.repeat(SHOWN_ID_LENGTH), text);

/** What a proposal says stands below its first line, clear of its id. */
function proposalLines({ id, path, line, subject, text, proposal }: Finding, label: Label): string[] {
  if (!proposal) return [];
  const place = text === '' ? label(path) : `${label(path)}:${line + 1}`;
  return [withId(id, `${place}: ${subject}`), ...proposalDetails(proposal, label).map(clearOfId)];
}

export function decisionLines(decision: Decision, label: Label, row = withId): string[] {
  const { id, findings, cause, group } = decision;
  if (group === 'proposed') return proposalLines(findings[0], label);
  const lineOf = ({ id, path, line, severity, message, check }: Finding): string =>
    row(id, `${label(path)}:${line + 1}: ${severity}: ${message} [${check}]`);
  if (!cause) return findings.flatMap((finding) => [lineOf(finding), ...versionLines(finding).map(clearOfId)]);
  const saving = group === 'cost' && `saves ${formatTokenEstimate(totalSaving(findings))} tokens`;
  const heading = row(id, joinWithDots(cause.subject, describeExtent(decision), saving));
  return [heading, ...findings.map((finding) => `  ${lineOf(finding)}`)];
}

function topicGroup(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > MOST_TOPICS ? [`  And ${lines.length - MOST_TOPICS} more, which --json lists.`] : [];
  return [title, ...lines.slice(0, MOST_TOPICS), ...more, ''];
}

function topicGroups({ doubtful, promotable }: CheckResult, label: Label): string[] {
  const doubts = topicsToLookAt(doubtful).flatMap((topic) => {
    const [first, ...others] = topic.reasons.filter(({ isFinding }) => !isFinding);
    if (!first) return [];
    const more = others.length > 0 ? ` (and ${count(others.length, 'more reason')})` : '';
    return withId(idOfDoubtfulTopic(topic), `${label(topic.path)}:${first.line + 1}: ${first.message}${more}`);
  });
  const rules = promotable.map(({ id, path, text }) => withId(id, `${label(path)}: ${truncateToLine(text, 100)}`));
  return [...topicGroup('May be out of date', doubts), ...topicGroup('Worth promoting', rules)];
}

/** The last line, such as "1 warning and 2 hints in 9 files." */
export function summaryOf(result: CheckResult, scope: RepositoryScope | undefined): string {
  const findings = openFindingsOf(result);
  const amounts = [...SEVERITIES, 'proposal'].flatMap((noun) => {
    const amount = findings.filter(({ severity, proposal }) => (proposal ? 'proposal' : severity) === noun).length;
    return amount > 0 ? count(amount, noun) : [];
  });
  const nothing = result.skipped.length > 0 ? 'The checks that ran found nothing' : 'No findings';
  const found = amounts.length > 0 ? formatList(amounts) : nothing;
  if (scope?.kind === 'staged') return `${found} in the staged change.`;
  if (scope?.kind === 'since') return `${found} in the changes since ${scope.ref}.`;
  const kept = result.findings.length - findings.length;
  const apart = kept > 0 ? `, apart from ${kept} that you keep` : '';
  return `${found} in ${count(result.checked.length, scope ? 'committed file' : 'file')}${apart}.`;
}

export function checkResultAsLines(result: CheckResult, label: Label, scope: RepositoryScope | undefined): string[] {
  const findings = openFindingsOf(result);
  const groups = groupFindings(findings).flatMap(({ name, title, decisions }) => [
    joinWithDots(title, name === 'cost' && describeStartCost(result.tokensAtStart, findings)),
    ...decisions.flatMap((decision) => decisionLines(decision, label, scope ? withoutId : withId)),
    '',
  ]);
  const advice = findings.some(({ proposal }) => proposal) ? [HOW_TO_DECIDE] : [];
  return [...groups, ...topicGroups(result, label), ...adviceOnSync(findings), ...advice, summaryOf(result, scope)];
}
