// Where two machines changed the same text, a sync keeps both versions, and the user picks one.
import { readText } from '../../base/files';
import { withLf, type Span } from '../../base/text';
import { truncateToLine } from '../../base/words';
import { LIST_MARKER } from '../../markdown/outline';
import { findVersions } from '../../model/conflict-versions';
import { pageFinder } from '../../model/pages';
import { conflictIdOf } from '../../model/sync-decisions';
import { readSyncStatus } from '../../model/sync-state';
import { maskSecrets } from '../../secrets/secrets';
import { defineCheck, type CheckInput } from '../shared/check';
import { shortPathOrName } from '../shared/file-name';
import { openFileFix, withOneFullStop, type CheckReport, type Fix } from '../shared/report';

/** How many of the words that both versions start with are quoted. */
const SHARED_WORDS = 6;

/** Both versions on one line each. A long start that they share is left out, so that a short quote shows a difference. */
function fromDifference(first: string, second: string): [string, string] {
  const wordsOf = (version: string): string[] => maskSecrets(version).replace(LIST_MARKER, '').trim().split(/\s+/);
  const [ones, others] = [wordsOf(first), wordsOf(second)];
  const difference = ones.findIndex((word, at) => word !== others[at]);
  const start = Math.max(0, (difference < 0 ? ones.length : difference) - SHARED_WORDS);
  const rest = (words: readonly string[]): string => (start > 0 ? '…' : '') + words.slice(start).join(' ');
  return [rest(ones), rest(others)];
}

const quoted = (text: string, limit: number): string => `"${truncateToLine(text, limit)}"`;

const keepFix = (id: string, keeps: 'first' | 'second', text: string): Fix => ({
  title: `Keep the ${keeps}: ${quoted(text, 75)}`,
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
    const [one, other] = fromDifference(first, second);
    const both = `${quoted(one, 200)} and ${quoted(other, 200)}`;
    return {
      id,
      path,
      source,
      span: { from: places.first.from, to: places.second.to },
      subject: `${shortPathOrName(setup, path)} changed on two machines`,
      message: withOneFullStop(`This was changed on two machines, and Claude reads both versions: ${both}.`),
      versions: [first, second],
      // One click applies a first fix that edits, and neither version may go by default.
      fixes: [openFileFix('Edit it by hand'), keepFix(id, 'first', one), keepFix(id, 'second', other)],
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
