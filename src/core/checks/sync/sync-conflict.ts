// Where two machines changed the same text, a sync keeps both versions, and the user picks one.
import { readText } from '../../base/files';
import { withLf, type Span } from '../../base/text';
import { LIST_MARKER } from '../../markdown/outline';
import { findVersions } from '../../model/conflict-versions';
import { pageFinder } from '../../model/pages';
import { conflictIdOf } from '../../model/sync-decisions';
import { readSyncStatus } from '../../model/sync-state';
import { maskedExcerpt } from '../../secrets/secrets';
import { defineCheck, type CheckInput } from '../shared/check';
import { shortPathOrName } from '../shared/file-name';
import { openFileFix, withOneFullStop, type CheckReport, type Fix } from '../shared/report';

const quoted = (version: string, limit: number): string =>
  `"${maskedExcerpt(version.replace(LIST_MARKER, ''), limit)}"`;

const keepFix = (id: string, keeps: 'first' | 'second', version: string): Fix => ({
  title: `Keep the ${keeps}: ${quoted(version, 70)}`,
  action: { kind: 'keep-version', id, keeps },
});

function findConflicts({ snapshot }: CheckInput): CheckReport[] {
  const { setup } = snapshot;
  const { conflicts } = readSyncStatus(setup);
  if (conflicts.length === 0) return [];
  const pageAt = pageFinder(snapshot);
  return conflicts.flatMap((conflict) => {
    const source = readText(setup.machine, conflict.path) ?? '';
    const places = findVersions(conflict, source);
    if (!places) return [];
    const textAt = ({ from, to }: Span): string => withLf(source.slice(from, to));
    const [first, second] = [textAt(places.first), textAt(places.second)];
    const id = conflictIdOf(conflict);
    const path = pageAt(conflict.path)?.path ?? conflict.path;
    const both = `${quoted(first, 200)} and ${quoted(second, 200)}`;
    return {
      id,
      path,
      source,
      span: { from: places.first.from, to: places.second.to },
      subject: `${shortPathOrName(setup, path)} changed on two machines`,
      message: withOneFullStop(`This was changed on two machines, and Claude reads both versions: ${both}.`),
      versions: [first, second],
      // One click applies a first fix that edits, and neither version may go by default.
      fixes: [openFileFix('Edit it by hand'), keepFix(id, 'first', first), keepFix(id, 'second', second)],
    };
  });
}

export const syncConflict = defineCheck({
  name: 'sync-conflict',
  help: 'A text that was changed on two machines',
  severity: 'warning',
  group: 'fix',
  word: 'changed on two machines',
  isAboutSync: true,
  run: findConflicts,
});
