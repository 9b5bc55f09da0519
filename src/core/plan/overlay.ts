import { hashOf } from '../base/ids';
import type { Disk, FolderItem, Machine } from '../base/machine';
import { type FileChange } from './plan';

/** The machine as it would be after these changes. Nothing is written. */
export function machineAfterChanges(
  machine: Machine,
  changes: readonly Pick<FileChange, 'path' | 'after' | 'stamp'>[],
): Machine {
  const { paths, disk } = machine;
  const contents = new Map(
    changes.map(({ path, after, stamp }) => [
      paths.key(path),
      { after, stamp, version: after.kind === 'file' ? hashOf(after.bytes) : '' },
    ]),
  );
  const written = changes.filter(({ after }) => after.kind === 'file').map(({ path }) => path);
  const newFileStat = { modified: machine.now(), mode: 0o644 };

  const overlayDisk: Disk = {
    ...disk,
    stat(path) {
      const real = disk.realPath(path);
      const { after, stamp, version = '' } = contents.get(paths.key(real)) ?? {};
      if (after?.kind === 'file') return { kind: 'file', size: after.bytes.length, ...newFileStat, ...stamp, version };
      const stat = after ? ({ kind: 'missing' } as const) : disk.stat(path);
      const isNewFolder = stat.kind === 'missing' && written.some((file) => paths.within(file, real));
      return isNewFolder ? { kind: 'folder', size: 0, ...newFileStat, version } : stat;
    },
    read(path, most) {
      const after = contents.get(paths.key(disk.realPath(path)))?.after;
      return after?.kind === 'file' ? after.bytes : disk.read(path, most);
    },
    list(path) {
      const items = disk.list(path);
      if ('kind' in items) return items;
      const real = disk.realPath(path);
      const added = written
        .filter((file) => paths.within(file, real))
        .map((file): FolderItem => {
          const [name = '', ...rest] = paths.relative(real, file).split(paths.sep);
          return { name, kind: rest.length > 0 ? 'folder' : 'file' };
        });
      const kept = items.filter(({ name }) => contents.get(paths.key(paths.join(real, name)))?.after.kind !== 'absent');
      return [...new Map([...added, ...kept].map((item) => [item.name, item])).values()];
    },
  };
  return { ...machine, disk: overlayDisk };
}
