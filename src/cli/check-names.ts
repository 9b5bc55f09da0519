// The parts of the `check` command's definition that come from the list of checks.
import { InvalidArgumentError } from 'commander';
import { CHECK_NAMES, CHECKS, type CheckName } from '../core/checks/checks';
import { formatTable } from './output';

/** Adds the checks that one value of `--disable` names, such as `secret,expired`, to those of earlier values. */
export function parseCheckNames(value: string, earlier: CheckName[] = []): CheckName[] {
  const names = value.split(',').map((written) => {
    const name = CHECK_NAMES.find((one) => one === written.trim());
    if (!name) throw new InvalidArgumentError(`The checks are ${CHECK_NAMES.join(', ')}.`);
    return name;
  });
  return [...earlier, ...names];
}

/** The end of `check --help`. */
export const describeChecks = (): string =>
  ['', 'Checks:', ...formatTable(CHECKS.map(({ name, help }) => [name, help]))].join('\n');
