import { count, formatList } from '../core/base/words';
import { CHECK_NAMES, type CheckName } from '../core/checks/checks';
import type { Finding } from '../core/checks/findings/finding';
import { describeSkippedChecks } from '../core/checks/findings/skipped';
import { SEVERITIES } from '../core/checks/shared/check';
import { takeSnapshot } from '../core/model/snapshot';
import { checkProject, type CheckResult } from '../host/checks/check-project';
import { createRealMachine } from '../host/machine/machine';
import { findStartLocation } from '../host/machine/start';
import { createDiskCache } from '../host/state/cache';
import { createWriteContext } from '../host/state/write-context';
import { print, printJson, warn } from './output';

/**
 * The released JSON calls a check a `rule`. A fix is given by its title alone, since its action could hold a secret.
 */
const findingAsJson = ({ check, severity, path, line, column, message, fixes }: Finding) => ({
  rule: check,
  severity,
  path,
  line: line + 1,
  column: column + 1,
  message,
  fixes: fixes.map(({ title }) => title),
});

/** The last line, such as "1 warning and 2 hints in 9 files." */
function summaryOf({ findings, skipped, files }: CheckResult, kept: number): string {
  const amounts = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? count(amount, severity) : [];
  });
  const nothing = skipped.length > 0 ? 'The checks that ran found nothing' : 'No findings';
  const apart = kept > 0 ? `, apart from ${kept} that you keep` : '';
  return `${amounts.length > 0 ? formatList(amounts) : nothing} in ${count(files, 'file')}${apart}.`;
}

/** Prints the findings that the user hasn't chosen to keep, and fails if any is worse than a hint. */
export async function check(options: { json?: boolean; yes?: boolean; disable?: CheckName[] }): Promise<void> {
  const machine = createRealMachine();
  const snapshot = takeSnapshot(machine, await findStartLocation(machine, process.cwd()), () => options.yes === true);
  const enabled = CHECK_NAMES.filter((name) => !options.disable?.includes(name));
  const result = await checkProject(snapshot, enabled, {
    cache: createDiskCache(createWriteContext(machine, warn)),
    signal: undefined,
    mayRunGit: true,
    progress: () => undefined,
  });
  const findings = result.findings.filter(({ isKept }) => !isKept);
  const kept = result.findings.length - findings.length;
  if (findings.some(({ severity }) => severity !== 'hint')) process.exitCode = 1;

  if (options.json) {
    const skipped = result.skipped.map(({ checks, reason }) => ({ rules: checks, reason }));
    return printJson({ findings: findings.map(findingAsJson), skipped, kept });
  }
  const lineOf = ({ path, line, severity, message, check }: Finding): string =>
    `${snapshot.setup.label(path)}:${line + 1}: ${severity}: ${message} [${check}]`;
  print([...findings.map(lineOf), summaryOf({ ...result, findings }, kept)]);
  for (const skipped of result.skipped) warn(describeSkippedChecks(skipped));
}
