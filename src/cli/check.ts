import { count, listed } from '../core/base/words';
import { RULE_NAMES, type Rule, type Severity } from '../core/checks/shared/rules';
import { describeSkipped } from '../core/checks/shared/skipped';
import { thisMachine } from '../host/machine/machine';
import { checkFolder } from '../host/review/check';
import { cacheOn } from '../host/state/cache';
import { writeContextOn } from '../host/state/write-context';
import { print, printJson, warn } from './output';

export async function check(options: { json?: boolean; yes?: boolean; disable?: Rule[] }): Promise<void> {
  const machine = thisMachine();
  const { findings, skipped, kept, files } = await checkFolder(machine, cacheOn(writeContextOn(machine, warn)), {
    folder: process.cwd(),
    rules: RULE_NAMES.filter((rule) => !options.disable?.includes(rule)),
    opensOutside: options.yes === true,
  });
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
        fixes,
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
      ({ label, line, severity, message, rule }) => `${label}:${line + 1}: ${severity}: ${message} [${rule}]`,
    ),
    `${tally.length > 0 ? listed(tally) : none} in ${count(files, 'file')}${kept > 0 ? `, apart from ${kept} that you keep` : ''}.`,
  ]);
  for (const one of skipped) warn(describeSkipped(one));
}
