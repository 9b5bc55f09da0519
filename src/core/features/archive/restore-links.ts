// Pruning a topic turns the links to it into plain text. Restoring it turns that text back into links.
import type { Splice } from '../../base/text';
import { changesFromPageEdits, type PageEdit } from '../../edits/page-edits';
import type { RemovedLink } from '../../edits/prune/archive';
import { mergeOverlappingSpans, spanFinder } from '../../markdown/spans';
import type { ArchiveOrigin } from '../../model/archived-entries';
import type { MemoryPage } from '../../model/page';
import { pageFinder, whyNotEditable } from '../../model/pages';
import { unresolvedReferencesIn } from '../../model/references';
import type { Snapshot } from '../../model/snapshot';
import type { FilePart } from '../../plan/intent';
import type { FileChange } from '../../plan/plan';

/** The words on one side are enough to know a place by, if there are at least this many characters of them. */
const MIN_CONTEXT = 10;

/**
 * The splice that makes a link of its plain text again. It finds the text by the words on both sides, or else on one.
 */
function relinkSplice(
  { source }: MemoryPage,
  link: RemovedLink,
  isTaken: (offset: number) => unknown,
): Splice | undefined {
  const { before, text, after, written } = link;
  const sides = [
    [before, after],
    [before, ''],
    ['', after],
  ].filter(([left = '', right = ''], at) => at === 0 || left.length + right.length >= MIN_CONTEXT);
  for (const [left = '', right = ''] of text ? sides : []) {
    const whole = left + text + right;
    for (let at = source.indexOf(whole); at >= 0; at = source.indexOf(whole, at + 1)) {
      const from = at + left.length;
      const to = at + left.length + text.length;
      const isInWord = /\w/.test(left ? '' : source.charAt(from - 1)) || /\w/.test(right ? '' : source.charAt(to));
      if (!isInWord && !isTaken(from)) return { from, to, text: written };
    }
  }
  return undefined;
}

/** The changes that bring back the links to some topics. Where the text around one has changed since, it stays plain. */
export function restoreRemovedLinks(
  snapshot: Snapshot,
  origins: readonly ArchiveOrigin[],
): { changes: FileChange[]; rewords: FilePart[] } {
  const { setup } = snapshot;
  const links = origins.flatMap((origin) => origin.links ?? []);
  const pageAt = pageFinder(snapshot);
  const edits = [...new Set(links.map(({ path }) => path))].flatMap((path): PageEdit[] => {
    const page = pageAt(setup.machine.disk.realPath(path));
    if (!page || whyNotEditable(setup, page)) return [];
    const linkAround = spanFinder(mergeOverlappingSpans(unresolvedReferencesIn(page)));
    const splices: Splice[] = [];
    const isTaken = (offset: number): unknown => linkAround(offset) ?? splices.some(({ from }) => from === offset);
    for (const link of links.filter((one) => one.path === path)) {
      const restored = relinkSplice(page, link, isTaken);
      if (restored) splices.push(restored);
    }
    return [{ page, splices }];
  });
  return {
    changes: changesFromPageEdits(setup, edits),
    rewords: edits.flatMap(({ page: { path }, splices = [] }) => splices.map((span) => ({ path, span }))),
  };
}
