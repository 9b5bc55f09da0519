import { describeSkipped } from '../core/checks/skipped';
import { RULE_NAMES, type Rule, type Severity } from '../core/checks/rules';
import { takeSnapshot } from '../core/snapshot';
import { count, listed } from '../core/words';
import { thisMachine } from '../host/machine';
import { review } from '../host/review';
import { findStart } from '../host/start';
import { cacheOn } from '../host/writing/cache';
import { siteOn } from '../host/writing/site';
import { print, printJson, warn } from './output';

export async function check(options: { json?: boolean; yes?: boolean; disable?: Rule[] }): Promise<void> {
  const machine = thisMachine();
  const snapshot = takeSnapshot(machine, await findStart(machine, process.cwd()), () => options.yes === true);
  const rules = RULE_NAMES.filter((rule) => !options.disable?.includes(rule));
  const means = {
    cache: cacheOn(siteOn(machine, warn)),
    signal: undefined,
    mayRunGit: true,
    progress: () => undefined,
  };
  const { findings: all, skipped, files } = await review(snapshot, rules, means);
  const findings = all.filter(({ isKept }) => !isKept);
  const kept = all.length - findings.length;
  if (findings.some(({ severity }) => severity !== 'hint')) process.exitCode = 1;

  if (options.json) {
    return printJson({
      findings: findings.map(({ rule, severity, path, line, column, message, fixes }) => ({
        rule,
        severity,
        path,
        line: line + 1,
        column: column + 1,
        message,
        fixes: fixes.map(({ title }) => title),
      })),
      skipped,
      kept,
    });
  }
  const tally = (['error', 'warning', 'hint'] satisfies Severity[]).flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? count(amount, severity) : [];
  });
  const none = skipped.length > 0 ? 'The checks that ran found nothing' : 'No findings';
  print([
    ...findings.map(
      ({ path, line, severity, message, rule }) =>
        `${snapshot.setup.label(path)}:${line + 1}: ${severity}: ${message} [${rule}]`,
    ),
    `${tally.length > 0 ? listed(tally) : none} in ${count(files, 'file')}${kept > 0 ? `, apart from ${kept} that you keep` : ''}.`,
  ]);
  for (const one of skipped) warn(describeSkipped(one));
}
