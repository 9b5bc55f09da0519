// The archive in All Projects: its rows, Restore, and Delete for Good.
import { readText } from '../../../core/base/files';
import type { Machine } from '../../../core/base/machine';
import { shortPath } from '../../../core/base/paths';
import { age, count, formatDateTime, joinWithDots, titleOrEntryCount, truncateToLine } from '../../../core/base/words';
import { archiveEntriesOfAccount } from '../../../core/features/archive/accounts';
import { archiveOriginName } from '../../../core/features/archive/origin-name';
import { permanentDeletionOfEntries } from '../../../core/features/archive/permanent-deletion';
import { planRestoreFromArchive } from '../../../core/features/archive/restore';
import { readFrontmatter } from '../../../core/markdown/frontmatter';
import {
  archiveFiles,
  byLatestArchived,
  readArchiveEntry,
  type ArchiveEntry,
} from '../../../core/model/archived-entries';
import type { Snapshot } from '../../../core/model/snapshot';
import type { StoreOverview } from '../../../core/model/stores/known-store';
import { Refusal } from '../../../core/plan/plan';
import { maskForPicker } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { otherConfigDirs } from '../../services/settings';
import { addRowCommand } from '../../ui/commands';
import { deleteForGood } from '../../ui/edits/delete-for-good';
import { runPlanAndNotify } from '../../ui/edits/run-plan';
import { pickMany } from '../../ui/pickers';
import type { TreeRow } from '../../ui/row';

const ICONS = { topic: 'file', note: 'note', instruction: 'law', index: 'list-unordered' };

/** The latest first. */
export function readArchive(snapshot: Snapshot): ArchiveEntry[] {
  const { machine } = snapshot.setup;
  const entries = archiveFiles(machine).map((file) => readArchiveEntry(machine, file));
  return archiveEntriesOfAccount(snapshot, otherConfigDirs(machine), entries).sort(byLatestArchived);
}

function entryRow(machine: Machine, { file, origin, type }: ArchiveEntry): TreeRow {
  const { title, kind, path, section, archived = '' } = origin;
  const time = Date.parse(archived);
  return {
    key: file,
    label: truncateToLine(title, 100),
    description: joinWithDots(type ?? kind, time > 0 && age(machine.now() - time)),
    icon: ICONS[kind],
    hover: () => ({
      title,
      facts: [
        path && `From ${shortPath(machine, path)}${section ? `, under "${section}"` : ''}`,
        time > 0 && `Archived on ${formatDateTime(time)}`,
      ],
      text: readFrontmatter(readText(machine, file) ?? '').body,
    }),
    place: { path: file, line: 0 },
    archived: [file],
  };
}

/** By where they came from, the latest first. */
export function archiveRows(
  machine: Machine,
  archive: readonly ArchiveEntry[],
  catalog: readonly StoreOverview[],
): TreeRow[] {
  const groups = new Map<string, ArchiveEntry[]>();
  for (const entry of archive) {
    const key = entry.origin.store ?? entry.origin.path;
    const group = groups.get(key) ?? [];
    group.push(entry);
    groups.set(key, group);
  }
  return [...groups].flatMap(([key, entries]) =>
    entries.slice(0, 1).map((first) => ({
      key,
      label: archiveOriginName(machine, first, catalog),
      description: count(entries.length, 'entry', 'entries'),
      icon: first.origin.store === undefined ? 'file' : 'repo',
      hover: () => ({ facts: [key && `From ${shortPath(machine, key)}`] }),
      expanded: groups.size === 1,
      archived: entries.map(({ file }) => file),
      children: () => entries.map((entry) => entryRow(machine, entry)),
    })),
  );
}

export function registerArchive(
  model: SnapshotModel,
  catalog: () => readonly StoreOverview[],
  changed: () => void,
): void {
  function entriesOf(rows: readonly TreeRow[]): ArchiveEntry[] {
    const files = new Set(rows.flatMap(({ archived = [] }) => archived));
    return [...files].map((file) => readArchiveEntry(model.snapshot.setup.machine, file));
  }

  async function pickToRestore(): Promise<ArchiveEntry[]> {
    const { machine } = model.snapshot.setup;
    const items = readArchive(model.snapshot).map((entry) => ({
      entry,
      label: maskForPicker(entry.origin.title),
      description: maskForPicker(
        joinWithDots(archiveOriginName(machine, entry, catalog()), entryRow(machine, entry).description),
      ),
    }));
    if (items.length === 0) throw new Refusal('The archive is empty.');
    const picked = await pickMany({ placeholder: 'Select the entries to restore', items });
    return picked?.map(({ entry }) => entry) ?? [];
  }

  addRowCommand('restore', async (rows) => {
    const entries = rows.length > 0 ? entriesOf(rows) : await pickToRestore();
    const { machine } = model.snapshot.setup;
    model.openStores(
      entries.flatMap((entry) => {
        const { store: dir, project } = entry.origin;
        const external = {
          name: archiveOriginName(machine, entry, []),
          remark: undefined,
          projects: project === undefined ? [] : [project],
        };
        return dir === undefined ? [] : (catalog().find((known) => known.dir === dir) ?? { ...external, dir });
      }),
    );
    const files = entries.map(({ file }) => file);
    if (files.length > 0) {
      await runPlanAndNotify(
        model,
        (snapshot) => planRestoreFromArchive(snapshot, files),
        files.length === 1 ? ({ path }) => path : undefined,
      );
    }
    changed();
  });
  addRowCommand('deleteForGood', async (rows) => {
    const entries = entriesOf(rows);
    const traces = permanentDeletionOfEntries(
      model.snapshot.setup.machine,
      entries.map(({ file }) => file),
    );
    if (entries.length > 0) await deleteForGood(model, titleOrEntryCount(entries.map(({ origin }) => origin)), traces);
    changed();
  });
}
