import { exists } from '../base/files';
import { cached } from '../base/cache';
import { splice } from '../base/text';
import { estimateTokens } from '../base/words';
import { cutIndex } from '../loading/cut';
import { asDestination } from '../markdown/links';
import { plainText } from '../markdown/render';
import { plainTextOf } from '../model/relink';
import { allItems, type IndexItem } from '../model/stores/index-items';
import type { Store } from '../model/stores/store';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, editFix, pruneFix, replaceFix, type Report } from './shared/report';

/** The items with a link that may lead to no topic. A store's index is another object once a topic comes or goes. */
const suspectsIn = cached(
  ({ index, topics }: Store): IndexItem[] =>
    allItems(index?.items ?? []).filter(
      ({ listings, mentions }) => mentions.length > 0 || listings.some(({ link }) => !topics.has(link.path)),
    ),
  (store) => [store.index ?? store],
);

const findDeadLinks: CheckFunction = ({ docs, snapshot }) => {
  const { machine, project } = snapshot.setup;
  const { paths } = machine;
  return docs
    .filter((doc) => doc.kind === 'index')
    .flatMap((doc) =>
      suspectsIn(doc.store).flatMap(({ listings, mentions }) =>
        [...listings.map(({ link }) => link), ...mentions].flatMap((link): Report[] => {
          // Claude also follows a link that is written from the top of the project.
          const places = [
            link.path,
            ...(project ? [project.cwd, project.root].map((top) => paths.resolve(top, link.target)) : []),
          ];
          if (places.some((path) => exists(machine, path))) return [];
          const { store, source } = doc;
          const listing = listings.find((one) => one.link === link);
          const twin = store.topics.get(
            store.resolve({ kind: 'wiki', target: paths.basename(link.path) }, doc.path) ?? '',
          );
          const target = twin && !twin.listing ? paths.slashed(paths.relative(store.dir, twin.path)) : undefined;
          const relink = { from: link.from, to: link.to, text: `[${link.label}](${asDestination(target ?? '')})` };
          const keepsRoom = (): boolean =>
            (cutIndex(splice(source, [relink])).line ?? Infinity) >= (store.index?.cut.line ?? Infinity);
          // It may be on another machine, or on a drive that isn't mounted.
          const isElsewhere = ![store.dir, project?.root ?? store.dir].some((folder) =>
            paths.within(link.path, folder),
          );
          const title = plainText(link.label) || link.target;
          const line = listing && source.slice(listing.from, listing.to);
          const removes = { text: `the index line "${title}"`, tokens: estimateTokens(line ?? ''), atStart: true };
          const unlink = replaceFix(
            listing ? 'Keep its text as a note' : 'Make it plain text',
            doc,
            [{ from: link.from, to: link.to, text: plainTextOf(link) }],
            {
              summary: `Removed the link to ${link.target}, and kept its text.`,
            },
          );
          return [
            {
              ...at(doc, link),
              subject: title,
              message: `The index links to ${link.target}, which doesn't exist${target ? `, though ${target} does` : ''}.`,
              isHint: isElsewhere,
              isCertain: listing !== undefined && !target && !isElsewhere,
              identity: line ?? link.target,
              fixes: [
                ...(target && keepsRoom()
                  ? [
                      replaceFix(`Link to ${target}`, doc, [relink], {
                        summary: `Linked "${title}" to ${target}.`,
                      }),
                    ]
                  : []),
                ...(listing
                  ? [pruneFix('Prune the line', [{ kind: 'topic', path: link.path, storeDir: store.dir }], removes)]
                  : []),
                unlink,
                editFix(),
              ],
            },
          ];
        }),
      ),
    );
};

export const indexDeadLink = defineCheck({
  name: 'index-dead-link',
  help: 'A link in an index to a missing file',
  severity: 'warning',
  group: 'repair',
  word: 'dead link',
  isPrunable: true,
  run: findDeadLinks,
});
