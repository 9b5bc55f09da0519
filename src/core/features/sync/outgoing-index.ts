// The index as the remote gets it while some of its topics are held back.
import { decodeUtf8, editBytesAsText } from '../../base/files';
import type { Machine } from '../../base/machine';
import { applySplices, type LineRange, type Splice } from '../../base/text';
import { listingRemovalSplices } from '../../edits/listings';
import { INDEX_FILE_NAME } from '../../loading/places';
import { lineRemovalSplices } from '../../model/remove-lines';
import { hasTopicListings, type TopicListing } from '../../model/stores/index-items';
import { parseIndexVersion } from '../history/changes';
import type { FolderSync } from './folder-sync';
import { nameOf } from './folders';
import { pathOf } from './merge/synced-folder';

/**
 * An index without the lines of the topics that the remote lacks and won't get, which would be dead links on other
 * machines. If such a topic was renamed, it keeps the line that the remote has for its old name.
 */
export function indexWithoutHeldBack(
  machine: Machine,
  { folder, sides, files, remote, renamedThere }: FolderSync,
  index: Uint8Array,
  isHeldBack: (name: string) => boolean,
): Uint8Array {
  const names = new Set([...files.keys(), ...remote.keys(), ...sides.versions.local.keys()]);
  const topics = [...names].map((name) => ({ path: pathOf(machine, folder, name), was: null }));
  const parse = (text: string) => parseIndexVersion(machine, folder.dir, text, topics);
  const nameIn = ({ link }: TopicListing): string => nameOf(machine, folder, link.path);

  const theirText = decodeUtf8(remote.get(INDEX_FILE_NAME) ?? Buffer.of());
  const theirListings = parse(theirText).items.flatMap(({ listings }) => listings);
  const theirLines = new Map(theirListings.map((one) => [nameIn(one), theirText.slice(one.from, one.to)]));
  const oldLines = new Map([...renamedThere].map(([from, to]) => [to, theirLines.get(from)]));
  const stays = (name: string): boolean => !isHeldBack(name) || sides.remoteHashes.has(name) || theirLines.has(name);
  const oldLineOf = (listing: TopicListing) => (stays(nameIn(listing)) ? undefined : oldLines.get(nameIn(listing)));
  const goes = (listing: TopicListing): boolean => !stays(nameIn(listing)) && oldLineOf(listing) === undefined;

  return editBytesAsText(index, (source) => {
    const { outline, items } = parse(source);
    const lines: LineRange[] = [];
    const splices: Splice[] = [];
    for (const { block, listings, children } of items) {
      if (listings.length > 0 && listings.every(goes)) {
        lines.push({ start: block.start, end: children.some(hasTopicListings) ? block.ownEnd : block.end });
      }
      splices.push(...listingRemovalSplices(listings, goes));
      for (const listing of listings) {
        const text = oldLineOf(listing);
        if (text !== undefined) splices.push({ from: listing.from, to: listing.to, text });
      }
    }
    return applySplices(source, [...lineRemovalSplices(outline, lines), ...splices]);
  });
}
