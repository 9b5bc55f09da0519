import { blockEntryRef } from '../edits/entry-ref';
import { markdownToPlainText } from '../markdown/render';
import type { IndexItem, TopicListing } from '../model/stores/index-items';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { shortPathOrName } from './shared/file-name';
import { firstProblemsOf, forEachFile } from './shared/for-each-file';
import { locationOf, openFileFix, pruneFix, replaceFix, type CheckReport, type Fix } from './shared/report';

/** An index line that lists one topic, and the item that it stands under. */
interface IndexLine {
  readonly item: IndexItem;
  readonly listing: TopicListing;
  readonly parent: IndexItem | undefined;
}

const indexLinesIn = (items: readonly IndexItem[], parent?: IndexItem): IndexLine[] =>
  items.flatMap((item) => {
    const [listing, ...others] = item.listings;
    const own = listing && others.length === 0 ? [{ item, listing, parent }] : [];
    return [...own, ...indexLinesIn(item.children, item)];
  });

/** Adds the later line's text to the first line, and removes the later line. */
function joinFix(doc: FileToCheck, first: IndexLine, later: IndexLine): Fix {
  const { start, end } = later.item.block;
  const { to, indexText } = first.listing;
  const lead = /[.!?;。]$/.test(indexText) ? ' ' : '; ';
  const addition = { from: to, to, text: (indexText ? lead : ' — ') + later.listing.indexText };
  // The line break before the line goes with it, so that the fix doesn't depend on the line after it.
  const from = doc.source.slice(0, doc.offsets[start]).trimEnd().length;
  const removal = { from, to: doc.source.slice(0, doc.offsets[end]).trimEnd().length, text: '' };
  const summary = `Joined the two index lines of ${first.listing.link.target}.`;
  return replaceFix('Join the two lines', doc, [addition, removal], { summary });
}

function fixesFor(doc: FileToCheck, first: IndexLine, later: IndexLine): Fix[] {
  const prune = (title: string, { item }: IndexLine): Fix =>
    pruneFix(title, [blockEntryRef(doc.path, doc.outline, item.block)]);
  const pruneLater = prune('Prune the later line', later);
  if (first.listing.indexText.includes(later.listing.indexText)) return [pruneLater];
  const prunes = [pruneLater, prune('Prune the earlier line', first)];
  const canJoin = [first, later].every(({ item }) => item.block.kind === 'item' && item.children.length === 0);
  return canJoin ? [joinFix(doc, first, later), ...prunes] : prunes;
}

function reportOf({ snapshot }: CheckInput, doc: FileToCheck, first: IndexLine, later: IndexLine): CheckReport {
  const { link, indexText } = later.listing;
  const line = first.item.block.start;
  const differs = indexText === first.listing.indexText ? '' : ', with another text';
  return {
    ...locationOf(doc, later.listing),
    subject: markdownToPlainText(link.label) || link.target,
    message: `${link.target} is also listed on line ${line + 1}${differs}.`,
    other: { path: doc.path, line },
    isHint: link.label !== first.listing.link.label || later.parent !== first.parent,
    cause: {
      key: doc.path,
      subject: `Topics listed twice in ${shortPathOrName(snapshot.setup, doc.path)}`,
      noun: 'line',
    },
    fixes: [...(doc.editable ? fixesFor(doc, first, later) : []), openFileFix()],
  };
}

/** Lines that differ in both title and text are mostly meant, as for the entries of a log. */
function isRepeat(first: TopicListing, later: TopicListing): boolean {
  const [one, other] = [first.link.label.toLowerCase(), later.link.label.toLowerCase()];
  return one.includes(other) || other.includes(one) || (first.indexText !== '' && first.indexText === later.indexText);
}

const findRepeatedLines = forEachFile(
  (input, doc) => {
    if (doc.kind !== 'index') return [];
    const firstLines = new Map<string, IndexLine>();
    const repeats = indexLinesIn(doc.store.index?.items ?? []).flatMap((later) => {
      const { path, anchor = '' } = later.listing.link;
      const key = `${path}#${anchor}`;
      const first = firstLines.get(key);
      if (!first) firstLines.set(key, later);
      return first && isRepeat(first.listing, later.listing) && doc.store.topics.has(path) ? [{ first, later }] : [];
    });
    return firstProblemsOf(input, doc, repeats).map(({ first, later }) => reportOf(input, doc, first, later));
  },
  (_, doc) => [doc.kind === 'index' && doc.store.index],
);

export const listedTwice = defineCheck({
  name: 'listed-twice',
  help: 'A topic with two lines in its index',
  severity: 'warning',
  group: 'fix',
  word: 'listed twice',
  run: findRepeatedLines,
});
