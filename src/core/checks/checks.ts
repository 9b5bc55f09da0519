import { idOf, idSeries } from '../base/ids';
import { cached } from '../base/cache';
import { countBreaks, withLf } from '../base/text';
import { linesAround } from '../edits/excerpt';
import { plainText } from '../markdown/render';
import { excerpted, masked } from '../secrets/secrets';
import { agentsMdHidden } from './agents-md-hidden';
import { badFrontmatter } from './bad-frontmatter';
import { conflict } from './conflict';
import { danglingLink } from './dangling-link';
import { duplicate } from './duplicate';
import { expired } from './expired';
import { finished } from './finished';
import { importNotLoaded } from './import-not-loaded';
import { indexCut } from './index-cut';
import { indexDeadLink } from './index-dead-link';
import { localNotIgnored } from './local-not-ignored';
import { longInstructions } from './long-instructions';
import { ruleAlwaysLoads } from './rule-always-loads';
import { ruleNeverMatches } from './rule-never-matches';
import { secret } from './secret';
import { settingIgnored } from './setting-ignored';
import type { Check, CheckInput, Finding, Report } from './shared/report';
import { RULES, type Rule } from './shared/check';
import { stalePath, staleScript, staleSymbol } from './shared/stale';
import { unlistedTopic } from './unlisted-topic';

const CHECKS: Readonly<Record<Rule, Check>> = {
  secret,
  'index-cut': indexCut,
  'setting-ignored': settingIgnored,
  'local-not-ignored': localNotIgnored,
  'agents-md-hidden': agentsMdHidden,
  'import-not-loaded': importNotLoaded,
  'rule-never-matches': ruleNeverMatches,
  'rule-always-loads': ruleAlwaysLoads,
  'index-dead-link': indexDeadLink,
  'bad-frontmatter': badFrontmatter,
  'stale-path': stalePath,
  'stale-script': staleScript,
  'stale-symbol': staleSymbol,
  duplicate,
  conflict,
  expired,
  finished,
  'unlisted-topic': unlistedTopic,
  'dangling-link': danglingLink,
  'long-instructions': longInstructions,
};

/** Of a longer line only the start is kept, cut well before anything that masking could have missed. */
const MAX_TEXT = 20_000;

const PROSE_SUBJECTS: readonly Rule[] = ['duplicate', 'conflict', 'expired'];

function buildFinding(report: Report, rule: Rule): Omit<Finding, 'isKept'> {
  const { path, source, span, subject, message, fixes, other, isHint, isCertain = false } = report;
  const lines = linesAround(source, span ?? { from: 0, to: 0 });
  const text = span ? source.slice(lines.from, lines.to) : '';
  const firstLine = (whole: string): string => whole.split(/\r|\n/, 1)[0] ?? '';
  const column = span ? span.from - lines.from : 0;
  const width = firstLine(source.slice(lines.from, lines.to)).length;
  return {
    id: idOf(rule, path, withLf(subject), withLf(report.identity ?? text)),
    rule,
    path,
    other,
    column,
    isCertain,
    severity: isHint ? 'hint' : RULES[rule].severity,
    line: countBreaks(source.slice(0, lines.from)),
    endColumn: span && span.to > span.from ? Math.min(width, span.to - lines.from) : width,
    text: firstLine(masked(text.slice(0, MAX_TEXT)))
      .slice(0, MAX_TEXT / 10)
      .trim(),
    subject: PROSE_SUBJECTS.includes(rule) ? plainText(subject, 80) : excerpted(subject, 80),
    message: excerpted(message, 600),
    fixes: fixes.map((fix) => ({ ...fix, title: excerpted(fix.title, 100) })),
  };
}

const findingOf = cached(buildFinding);

const SEVERITIES = ['error', 'warning', 'hint'];

/** The worst first. `kept` are the ids that the user has chosen to keep. */
export function runChecks(input: CheckInput, rules: readonly Rule[], kept: ReadonlySet<string>): Finding[] {
  const nextId = idSeries();
  const findings = rules.flatMap((rule) =>
    CHECKS[rule](input).map((report): Finding => {
      const finding = findingOf(report, rule);
      const id = nextId(finding.id);
      return { ...finding, id, isKept: kept.has(id) };
    }),
  );
  // An import of a file that git has moved or deleted is better told with its commit.
  const stale = new Set(
    findings.filter(({ rule }) => rule === 'stale-path').map(({ path, line, column }) => `${path} ${line} ${column}`),
  );
  return findings
    .filter(({ rule, path, line, column }) => rule !== 'import-not-loaded' || !stale.has(`${path} ${line} ${column}`))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
