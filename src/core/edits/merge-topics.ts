import { allBlocks, parseBlocks, unclosedBlock } from '../markdown/blocks';
import { pagesOf } from '../pages';
import type { Snapshot } from '../snapshot';
import { allItems } from '../stores/index-items';
import { lineEndOf, linesOf, splice } from '../text';
import { quoted, quotedTitles } from '../words';
import { archiveChanges } from './archive';
import { storeAt, type EntryRef } from './entry-ref';
import { correction } from './excerpt';
import { asHook, asLabel, oneLine, withIndex } from './index-lines';
import { Refusal, type Plan } from './plan';
import { atLevel, closed, tidy } from './promoted-text';
import { prunedIndex } from './prune-index';
import { relinkAll, relinkings, type Redirect } from './relink';
import { removeTopic } from './remove-from-store';
import { reviewed } from './review';
import { inOneStep, snapshotAfter } from './steps';
import { topicToEdit, type TopicPage } from './topic-file';

/** A topic as a section of another, with its description unless its text says that already. */
function asSection({ topic }: TopicPage, body: string): string {
  const [first, ...rest] = parseBlocks(body);
  const description = oneLine(topic.description ?? '');
  const lead = oneLine(body).toLowerCase().includes(description.toLowerCase()) ? '' : asHook(description);
  const hasTitle = first?.kind === 'section' && rest.length === 0 && !lead;
  const hasHeadings = allBlocks(first ? [first, ...rest] : []).some(({ kind }) => kind === 'section');
  const text = hasHeadings ? atLevel(closed(body), hasTitle ? 2 : 3) : closed(body);
  const parts = hasTitle ? [text] : [`## ${asLabel(topic.title)}`, lead.replace(/^(?:#|>|```|~~~)/, '\\$&'), text];
  return parts.filter(Boolean).join('\n\n');
}

/** Text to add at the end of a topic, after closing whatever that leaves open. */
export function appendix(source: string, body: string, text: string): string {
  const lines = linesOf(source);
  const open = unclosedBlock(body);
  const [, fence, comment, tag] =
    /^\s*(?:(`{3,}|~{3,})|(<!--)|<(\w+))/.exec((open && linesOf(body)[open.start]) ?? '') ?? [];
  const closer = fence ?? (comment ? '-->' : tag && `</${tag}>`);
  const isEnded = lines.length === 0 || /[\r\n]$/.test(source);
  const gap = closer ? `${closer}\n\n` : lines.at(-1)?.trim() ? '\n' : '';
  return `${isEnded ? '' : '\n'}${gap}${text}\n`.replaceAll('\n', lineEndOf(source));
}

/** Adds topics to the first, as sections. Their files go to the archive, and their links and hooks to it. */
export function planMerge(snapshot: Snapshot, refs: readonly EntryRef[]): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const pages = new Map(refs.map((ref) => [ref.path, topicToEdit(snapshot, ref, 'merge')]));
  const [target, ...others] = pages.values();
  if (!target || others.length === 0) throw new Refusal('Select two or more topics to merge.');
  const { store, path } = target;
  if (others.some((other) => other.store !== store)) {
    throw new Refusal('Only topics of one store can be merged. Move them into one first.');
  }

  const within: Redirect = (reference) => (pages.has(reference.path ?? '') ? 'plain' : undefined);
  const sections = others.map((page) => {
    const text = splice(page.source, relinkings(setup.machine, page, within, path));
    return asSection(page, tidy(text.slice(page.source.length - (page.topic.content?.body.length ?? 0))));
  });
  const isGone = (other: string | undefined): boolean => other !== path && pages.has(other ?? '');
  const own = splice(
    target.source,
    relinkings(setup.machine, target, (reference) => (isGone(reference.path) ? 'plain' : undefined)),
  );
  const text = own + appendix(own, target.topic.content?.body ?? '', sections.join('\n\n'));

  // One index line stays, the target's if it has one, and takes the others' hooks.
  const listings = allItems(store.index?.items ?? []).flatMap((item) => item.listings);
  const stays = target.topic.listing ?? listings.find(({ link }) => pages.has(link.path));
  const going = listings.filter((listing) => listing !== stays && isGone(listing.link.path));
  const relinked = relinkAll(
    setup,
    pagesOf(snapshot).filter((page) => !pages.has(page.path)),
    (page) => (reference) =>
      isGone(reference.path) &&
      !(page.path === store.indexPath && going.some(({ link }) => link.from === reference.from))
        ? path
        : undefined,
  );
  const later = storeAt(snapshotAfter(snapshot, relinked.changes), store.dir);
  const kept = later.topics.get(path)?.listing;
  const hooks = allItems(later.index?.items ?? [])
    .flatMap((item) => item.listings)
    .flatMap(({ link, hook }) => (isGone(link.path) && !kept?.hook.includes(hook) ? asHook(hook) : []));
  const addition =
    kept && hooks.length > 0
      ? [{ from: kept.to, to: kept.to, text: (kept.hook ? '; ' : ' — ') + [...new Set(hooks)].join('; ') }]
      : [];
  const gone = new Set(others.map((other) => other.path));
  const index = later.index && withIndex(setup, later, prunedIndex(later, later.index, gone, new Set(), addition));

  const removed = others.map(({ topic }) => removeTopic(setup, store, topic));
  const names = quotedTitles(others.map(({ topic }) => topic));
  const plan = reviewed(snapshot, {
    title: `Merge ${names} into ${quoted(target.topic)}`,
    summary: `Merged ${names} into ${quoted(target.topic)}.`,
    changes: [
      ...archiveChanges(
        setup,
        removed.map(({ archived }) => archived),
      ),
      { ...correction(snapshot, path, { text: target.source, utf8: true }, text), role: 'destination' },
      ...inOneStep(relinked.changes, index ? [index] : []),
      ...removed.map(({ change }) => change),
    ],
    questions: relinked.stuck,
    remarks: [],
  });
  return { ...plan, path };
}
