import { applySplices } from '../../base/text';
import { count, quotedTitle } from '../../base/words';
import { frontmatterFieldSplices } from '../../markdown/set-field';
import type { MemoryPage } from '../../model/page';
import type { Reference } from '../../model/references';
import { relinkSplices, type ReferenceRedirector } from '../../model/relink';
import type { Snapshot } from '../../model/snapshot';
import { flattenIndexItems } from '../../model/stores/index-items';
import { normalizeTopicName } from '../../model/stores/resolve-links';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import type { EntryRef } from '../entry-ref';
import { rewriteKeepingTopicAge } from '../excerpt';
import { escapeLinkLabel, oneLine } from '../index-lines';
import { slugOf, topicNameProblem } from '../new-topic';
import { changesFromPageEdits, relinkEverywhere } from '../page-edits';
import { moveTopicFileChanges, topicToEdit, type TopicPage } from '../topic-file';

/** A topic's type at the start of its file name, as in `feedback_testing`. */
const TYPE_PREFIX = /^(?:user|feedback|project|reference)[_-]/;

/** What a typed text stands for: a file's name if it ends in `.md`, and otherwise a title that the name is made from. */
export function parseRenameInput(
  { setup }: Snapshot,
  { store, topic }: Pick<TopicPage, 'store' | 'topic'>,
  typed: string,
): { path: string; title: string | undefined; problem: string | undefined } {
  const { paths } = setup.machine;
  const text = oneLine(typed);
  const title = /\.md$/i.test(text) ? undefined : text;
  const old = paths.basename(topic.path).slice(0, -3);
  const slug = slugOf(text);
  // Some stores start each name with its type.
  const prefix = TYPE_PREFIX.exec(old)?.[0] ?? '';
  const words = prefix.endsWith('_') ? slug.replaceAll('-', '_') : slug;
  const made = words && (words.startsWith(prefix) ? words : prefix + words);
  const nameFromTitle = title === topic.title ? old : made;
  const name = title === undefined ? text.slice(0, -3) : nameFromTitle;
  const wanted = paths.join(paths.dirname(topic.path), `${name.replace(/[/\\]/g, ' ')}.md`);
  // Where case doesn't count, two spellings of a name are one file.
  const path = paths.same(wanted, topic.path) ? topic.path : wanted;
  if (!name) return { path, title, problem: 'Enter a title with a letter or a digit.' };
  return { path, title, problem: path === topic.path ? undefined : topicNameProblem(setup, store, path, topic.path) };
}

/** Ends in `.md`, has a `_` or a `-`, or starts in lower case. */
const LOOKS_LIKE_FILE_NAME = /\.md$|[_-]|^[a-z]/;

/** Has a space, or starts with a capital. */
const LOOKS_LIKE_TITLE = /\s|^\p{Lu}/u;

/** Renames a topic's file and its `name`, and updates its index line and every link to it. */
export function planRenameTopic(snapshot: Snapshot, ref: EntryRef, typed: string): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { paths } = setup.machine;
  const page = topicToEdit(snapshot, ref, 'rename');
  const { store, topic } = page;
  const { path, title, problem } = parseRenameInput(snapshot, page, typed);
  if (problem) throw new Refusal(`Can't rename ${quotedTitle(topic)}. ${problem}`);
  const name = paths.basename(path, paths.extname(path));

  const titled = new Set(
    flattenIndexItems(store.index?.items ?? []).flatMap(({ listings }) => listings.map(({ link }) => link.from)),
  );
  const oldNames = [paths.basename(topic.path), topic.name ?? ''].map(normalizeTopicName);
  /** A link's new text, if its old text only repeated the title or the file name that is changing. */
  function labelFor(other: MemoryPage, { from, label }: Reference): string | undefined {
    const bare = label.replaceAll('`', '');
    const isTitle = (other.path === store.indexPath && titled.has(from)) || label === topic.title;
    if (isTitle && title !== undefined) return escapeLinkLabel(title);
    const isName =
      !/\s/.test(bare) && oldNames.includes(normalizeTopicName(bare)) && (!isTitle || LOOKS_LIKE_FILE_NAME.test(bare));
    return isName ? label.replace(bare, () => name + (/\.md$/i.exec(bare)?.[0] ?? '')) : undefined;
  }
  const redirectIn =
    (other: MemoryPage): ReferenceRedirector =>
    (reference) =>
      reference.path === topic.path ? { path, label: labelFor(other, reference) } : undefined;

  // An older topic has a title for its name, and is shown by it wherever the index doesn't list it.
  const isProse = LOOKS_LIKE_TITLE.test(topic.name ?? '');
  const text = applySplices(page.source, [
    ...frontmatterFieldSplices(page.source, 'name', (isProse ? title : undefined) ?? name),
    ...relinkSplices(setup, page, redirectIn(page)),
  ]);
  const relinked = relinkEverywhere(snapshot, (other) => (other.path === topic.path ? undefined : redirectIn(other)));
  const links = relinked.flatMap((one) => one.links).length;
  const own =
    path === topic.path
      ? [rewriteKeepingTopicAge(snapshot, path, { text: page.source, utf8: true }, text)]
      : moveTopicFileChanges(setup, page, path, text);
  const now = title === undefined ? `${name}.md` : quotedTitle({ title });
  const plan = validatePlan(snapshot, {
    title: `Rename ${quotedTitle(topic)}`,
    summary: `Renamed ${quotedTitle(topic)} to ${now}${links > 0 ? `, and updated ${count(links, 'link')}` : ''}.`,
    changes: [...own, ...changesFromPageEdits(setup, relinked)],
    intent: { moves: path === topic.path ? [] : [{ path: topic.path }], newPaths: new Map([[topic.path, path]]) },
  });
  return { ...plan, path };
}
