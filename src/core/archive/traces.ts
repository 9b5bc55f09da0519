import { readText } from '../files';
import { historyOf } from '../history/records';
import { formerNames, type Removed } from '../history/renames';
import { INDEX_NAME } from '../loading/places';
import type { Machine } from '../machine';
import { readFrontmatter } from '../markdown/frontmatter';
import { dedented, outlineOf, ownText } from '../markdown/outline';
import { REDACTED } from '../secrets/secrets';
import { allItems, indexItems } from '../stores/index-items';
import { linkResolver } from '../stores/resolve-links';
import { archiveEntry, type Origin } from './entries';

/** Something to delete for good. */
export interface Traces {
  /** The archive's entries that go whole. */
  readonly files: readonly string[];
  /** Files whose versions all go. */
  readonly removed: readonly Removed[];
  /** A text without it. `of` are the files that the text is a version of. */
  readonly scrub: (text: string, of?: readonly Owner[]) => string;
}

export interface Owner {
  readonly path: string;
  /** Its text on the disk. What that still holds stays in its versions, or a revert would lose it. */
  readonly now: string;
}

/** Shorter text is only taken for a copy where it has a line to itself. */
const MIN_INSIDE_LINE = 20;

/** Finds a text however it is indented and its lines end. A regular expression would be too large for a long one. */
function withoutText(text: string, needle: string, replacement: string, anywhere: boolean): string {
  const words = needle.trim().split(/\s+/);
  const [first = ''] = words;
  const space = /\s+/y;
  let [result, done] = ['', 0];
  for (let from = first ? text.indexOf(first) : -1; from >= 0; from = text.indexOf(first, Math.max(done, from + 1))) {
    let to = from + first.length;
    const isCopy = words.slice(1).every((word) => {
      space.lastIndex = to;
      to = space.test(text) && text.startsWith(word, space.lastIndex) ? space.lastIndex + word.length : -1;
      return to >= 0;
    });
    const rest = isCopy ? /^[ \t]*(?:\r?\n|$)/.exec(text.slice(to, to + 200)) : null;
    const hasLine = rest !== null && !text.slice(text.lastIndexOf('\n', from) + 1, from).trim();
    if (!isCopy || !(hasLine || anywhere)) continue;
    result += text.slice(done, from) + replacement;
    done = to + (hasLine && !replacement ? rest[0].length : 0);
  }
  return result + text.slice(done);
}

const unlessHeld = (text: string, of: readonly Owner[], remove: (text: string) => string): string => {
  const clean = remove(text);
  return clean === text || of.some(({ now }) => remove(now) !== now) ? text : clean;
};

export const tracesOfSecret = (secret: string): Traces => ({
  files: [],
  removed: [],
  scrub: (text, of = []) => unlessHeld(text, of, (one) => withoutText(one, secret, REDACTED, true)),
});

/** A topic's own share of each line of an index that lists it, however the link is spelled. */
function sharesOf(machine: Machine, index: string, { path, store = '' }: Origin, name: string | undefined): string[] {
  const outline = outlineOf(index);
  const resolve = linkResolver(machine, store, [{ path, name }]);
  const items = allItems(indexItems(outline, (link) => resolve(link, machine.paths.join(store, INDEX_NAME)) ?? '.md'));
  return items.flatMap(({ block, listings }) =>
    listings
      .filter(({ link }) => link.path === path)
      .map(({ from, to }) => (listings.length > 1 ? index.slice(from, to) : ownText(outline, block))),
  );
}

/** A topic leaves traces by its body, its description and its index line, in any wording that the line has had. */
export function tracesOfEntries(machine: Machine, files: readonly string[]): Traces {
  const { paths, disk } = machine;
  const entries = files.map((file) => {
    const text = readText(machine, file) ?? '';
    return { origin: archiveEntry(machine, file).origin, text, ...readFrontmatter(text) };
  });
  const removalOf = ({ path, archived = '' }: Origin): Removed => ({ path: disk.realPath(path), time: archived });
  const stores = new Set(entries.flatMap(({ origin }) => origin.store ?? []));
  // Each topic under its last name, and under each that it had before.
  const topics = [...stores].flatMap((store) => {
    const scope = disk.realPath(store);
    const history = historyOf(machine, scope);
    return entries
      .filter(({ origin }) => origin.kind === 'topic' && origin.store === store)
      .flatMap(({ origin, fields }) => [
        { origin, fields },
        ...formerNames(machine, history, removalOf(origin)).map(({ path, time }) => ({
          origin: { ...origin, path: paths.join(store, paths.relative(scope, path)), archived: time },
          fields,
        })),
      ]);
  });
  const needles = entries.flatMap(({ origin, text, body, fields }) => {
    const description = fields.get('description') ?? '';
    const lines = (origin.indexLines ?? []).flatMap((line) =>
      sharesOf(machine, dedented(line), origin, fields.get('name')),
    );
    return origin.kind === 'topic'
      ? [body, ...lines, ...(description.length >= MIN_INSIDE_LINE ? [description] : [])]
      : [text];
  });
  const linesIn = (text: string, of: readonly Owner[]): string[] =>
    topics.flatMap(({ origin, fields }) =>
      disk.stat(origin.path).kind === 'missing' &&
      of.some(({ path }) => path === disk.realPath(paths.join(origin.store ?? '', INDEX_NAME)))
        ? sharesOf(machine, text, origin, fields.get('name'))
        : [],
    );
  const isLong = (needle: string): boolean =>
    needle.trim().length >= MIN_INSIDE_LINE || /^[^\w[]*\[.*\][(\]]/.test(needle);
  return {
    files,
    removed: [...topics, ...entries.filter(({ origin }) => origin.kind === 'index')].map(({ origin }) =>
      removalOf(origin),
    ),
    scrub: (text, of = []) =>
      [...linesIn(text, of), ...needles].reduce(
        (all, needle) => unlessHeld(all, of, (one) => withoutText(one, needle, '', isLong(needle))),
        text,
      ),
  };
}
