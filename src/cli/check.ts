import { CHECK_NAMES, type CheckName } from '../core/checks/checks';
import { mechanicalFixesOf, NothingToRepairError, planMechanicalFixes } from '../core/checks/findings/plan-fixes';
import { describeSkippedChecks } from '../core/checks/findings/skipped';
import { closedStores } from '../core/model/gaps';
import { checkResultAsJson, checkResultAsLines, openFindingsOf } from './check-output';
import { carryOut, outcomeAsJson, printOutcome, type EditOptions, type EditOutcome } from './edit';
import { print, printJson, warn } from './output';
import { runChecksHere } from './run-checks';

interface Options extends EditOptions {
  readonly disable?: CheckName[];
  readonly fix?: boolean;
}

type Run = Awaited<ReturnType<typeof runChecksHere>>;

/** Gives nothing where there is nothing to repair. */
async function repair({ snapshot, result }: Run, options: Options): Promise<EditOutcome | undefined> {
  const fixes = mechanicalFixesOf(openFindingsOf(result));
  if (fixes.length === 0) return undefined;
  try {
    return await carryOut(options, () => (snapshotAt) => planMechanicalFixes(snapshotAt(snapshot.start), fixes));
  } catch (error) {
    if (error instanceof NothingToRepairError) return undefined;
    throw error;
  }
}

/** Prints the findings that the user hasn't chosen to keep, and fails if any is worse than a hint. */
export async function check(options: Options): Promise<void> {
  const checks = CHECK_NAMES.filter((name) => !options.disable?.includes(name));
  const first = await runChecksHere(options, checks);
  const repaired = options.fix ? await repair(first, options) : undefined;
  const { snapshot, result } = repaired?.isApplied ? await runChecksHere(options, checks) : first;
  if (openFindingsOf(result).some(({ severity }) => severity !== 'hint')) process.exitCode = 1;

  if (options.json) {
    const fixed = repaired ? outcomeAsJson(repaired) : null;
    return printJson({ ...checkResultAsJson(result), ...(options.fix && { fixed }) });
  }
  if (repaired) printOutcome(repaired, options);
  else if (options.fix) print(['No finding has a mechanical repair.']);
  if (options.fix) print(['']);
  print(checkResultAsLines(snapshot, result));
  for (const skipped of result.skipped) warn(describeSkippedChecks(skipped));
  if (closedStores(snapshot).length > 0) warn('Add --yes to check the stores outside the project.');
}
