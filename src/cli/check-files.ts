// Limits what `check` reports to the files and folders that it was given.
import { exists } from '../core/base/files';
import type { Machine } from '../core/base/machine';
import { readSetup } from '../core/loading/setup';
import { Refusal } from '../core/plan/plan';
import type { CheckResult } from '../host/checks/check-project';

/** As with a REF, a name that the current folder lacks may be a topic's in auto memory. */
function resolveName(machine: Machine, name: string, { checked }: CheckResult): string {
  const { paths, disk } = machine;
  const here = paths.resolve(name);
  // A committed file may be gone from the disk.
  if (exists(machine, here) || checked.includes(here)) return disk.realPath(here);
  const memory = readSetup(machine, process.cwd()).autoMemory?.dir;
  const topic = memory === undefined ? here : paths.resolve(memory, name);
  if (!exists(machine, topic)) throw new Refusal(`There is no file or folder named ${name}.`);
  return disk.realPath(topic);
}

/** Without names, the result stays whole. */
export function limitedTo(machine: Machine, names: readonly string[], result: CheckResult): CheckResult {
  if (names.length === 0) return result;
  const wanted = names.map((name) => resolveName(machine, name, result));
  const isWanted = (path: string): boolean =>
    [path, machine.disk.realPath(path)].some((own) => wanted.some((one) => machine.paths.within(own, one)));
  return {
    ...result,
    findings: result.findings.filter(({ path }) => isWanted(path)),
    doubtful: result.doubtful.filter(({ path }) => isWanted(path)),
    promotable: result.promotable.filter(({ path }) => isWanted(path)),
    checked: result.checked.filter(isWanted),
  };
}
