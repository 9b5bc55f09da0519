// The findings that the user has chosen to keep. Each is a file of its own, so windows need no lock.
import { join } from 'node:path';
import type { Finding } from '../../core/checks/finding';
import { listSorted } from '../../core/files';
import type { Machine } from '../../core/machine';
import { touching, writePrivate, type Site } from './site';
import { prepareState } from './state-folder';

const folderOf = ({ stateDir }: Machine): string => join(stateDir, 'kept');

export const keptIds = (machine: Machine): Set<string> =>
  new Set(listSorted(machine, folderOf(machine)).map(({ name }) => name.replace(/\.json$/, '')));

export function setKept(site: Site, { id, rule, path }: Finding, isKept: boolean): void {
  const file = join(folderOf(site.machine), `${id}.json`);
  prepareState(site);
  if (isKept) {
    writePrivate(site, file, `${JSON.stringify({ rule, path, kept: new Date(site.machine.now()).toISOString() })}\n`);
  } else touching(site, file, () => site.fs.rmSync(file, { force: true }));
}
