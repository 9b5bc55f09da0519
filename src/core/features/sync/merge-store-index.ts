// What is particular to merging a store's index.
import type { Machine } from '../../base/machine';
import { mergeIndexText } from '../../edits/move/merge-index';
import { cutIndex } from '../../loading/cut';
import { INDEX_FILE_NAME } from '../../loading/places';
import { outlineOf } from '../../markdown/outline';
import { parseIndexItems } from '../../model/stores/index-items';
import { linkResolver } from '../../model/stores/resolve-links';
import { pathOf, type SyncedFolder } from './folders';
import { mergeBody, type IndexContext } from './merge-body';
import { isMergeable, plainTextOf } from './merge-file';
import { listingsByTopic, withWordsOfBoth, wordingOf } from './merge-listings';
import { partsOf, type TopicResolver } from './parts';
import { mapVersions, otherSide, SIDES, withoutConflict, type MergedText, type Side, type Versions } from './versions';

/** Resolves the links of the index to paths, in a store with these topics. */
export function topicResolver(machine: Machine, folder: SyncedFolder, names: readonly string[]): TopicResolver {
  const topics = names.map((name) => ({ path: pathOf(machine, folder, name), name: undefined }));
  const resolve = linkResolver(machine, folder.dir, topics);
  return (link) => resolve(link, pathOf(machine, folder, INDEX_FILE_NAME));
}

/** The paths of the topics whose index line each side has added or changed. */
export function topicsWithEditedLines(files: Versions<Uint8Array>, resolve: TopicResolver): Record<Side, Set<string>> {
  const listed = mapVersions(files, (bytes) =>
    listingsByTopic(isMergeable(bytes) ? partsOf(plainTextOf(bytes), resolve).parts : []),
  );
  function editedOn(side: Side): Set<string> {
    const edited = [...listed[side]].filter(([topic, all]) => {
      const old = new Set(listed.base.get(topic)?.map(wordingOf));
      return all.some((one) => !old.has(wordingOf(one)));
    });
    return new Set(edited.map(([topic]) => topic));
  }
  return { local: editedOn('local'), remote: editedOn('remote') };
}

/** Adopt compares each entry with all headings, which takes too long for more lines than this. */
const MAX_ADOPTED_LINES = 3000;

/** Gives nothing where Adopt would leave out a comment, since it only carries entries. */
function mergeAsAdopt(bodies: Versions<string>, resolve: TopicResolver): string | undefined {
  if (SIDES.some((side) => bodies[side].split('\n').length > MAX_ADOPTED_LINES)) return undefined;
  function adoptInto(side: Side): string {
    const outline = outlineOf(bodies[side]);
    const index = { outline, items: parseIndexItems(outline, resolve), cut: cutIndex(outline.source), utf8: true };
    return mergeIndexText({ index, indexPath: INDEX_FILE_NAME }, bodies[otherSide(side)], resolve);
  }
  const comments = SIDES.flatMap((side) => partsOf(bodies[side]).parts.filter(({ kind }) => kind === 'html'));
  const merged = adoptInto('remote');
  // This machine's index may be the result of an earlier merge with the remote's.
  const isMergedHere = merged !== bodies.remote && adoptInto('local') === bodies.local;
  return [...(isMergedHere ? [bodies.local] : []), merged].find((one) =>
    comments.every(({ text }) => one.includes(text)),
  );
}

/** Merges the bodies of an index. Without a base, they are merged as Adopt merges them. */
export function mergeIndexBody(bodies: Versions<string>, context: IndexContext): MergedText {
  const adopted = bodies.base === '' ? mergeAsAdopt(bodies, context.resolve) : undefined;
  if (adopted === undefined) return mergeBody(bodies, context);
  return withoutConflict(withWordsOfBoth(adopted, [bodies.remote, bodies.local], context.resolve));
}
