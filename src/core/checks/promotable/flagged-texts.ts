// The findings that a promotion asks about.
import { linesOf, withoutBom } from '../../base/text';
import type { EntryRef } from '../../edits/entry-ref';
import type { FlaggedText } from '../../edits/promote/flagged-text';
import { storesThatAreOpen, type Snapshot } from '../../model/snapshot';
import { checkNamed, type CheckName } from '../checks';
import type { Finding } from '../findings/finding';

/** These are about where a text stands, or end the promotion by themselves. */
const NOT_ABOUT_THE_TEXT: readonly CheckName[] = ['index-cut', 'index-dead-link', 'bad-frontmatter', 'secret'];

/** Whether a check's findings say that a text is untrue or damaged, and so would be in an instruction file too. */
export const bearsOnPromotion = (name: CheckName): boolean =>
  ['stale', 'fix'].includes(checkNamed(name).group) && !NOT_ABOUT_THE_TEXT.includes(name);

function sourceAt(snapshot: Snapshot, path: string): string {
  const store = storesThatAreOpen(snapshot).find(({ topics, indexPath }) => topics.has(path) || indexPath === path);
  return (path === store?.indexPath ? store.index?.outline.source : store?.topics.get(path)?.content?.text) ?? '';
}

function flaggedTextOf(snapshot: Snapshot, finding: Finding): FlaggedText[] {
  const { path, check, text, column, endColumn, message } = finding;
  if (text === '' || check === 'finished') {
    return checkNamed(check).group === 'stale' ? [{ path, message, line: '', words: '' }] : [];
  }
  const line = linesOf(withoutBom(sourceAt(snapshot, path)))[finding.line] ?? '';
  const words = line.slice(column, endColumn).trim();
  return words ? [{ path, message, words, line: line.trim() }] : [];
}

/** What these findings, which were made on this snapshot, flag in the files of some entries. Kept ones don't count. */
export function flaggedTextsOf(
  snapshot: Snapshot,
  refs: readonly EntryRef[],
  findings: readonly Finding[],
): FlaggedText[] {
  const paths = new Set([...refs.map(({ path }) => path), ...storesThatAreOpen(snapshot).map((one) => one.indexPath)]);
  return findings
    .filter(({ path, check, isKept }) => paths.has(path) && !isKept && bearsOnPromotion(check))
    .flatMap((finding) => flaggedTextOf(snapshot, finding));
}
