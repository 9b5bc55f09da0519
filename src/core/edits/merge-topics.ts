import { allBlocks, parseBlocks } from '../markdown/blocks';
import { findDefinitions } from '../markdown/links';
import { LIST_MARKER } from '../markdown/outline';
import { indexPage, pagesOf } from '../pages';
import type { Snapshot } from '../snapshot';
import { allItems, type IndexItem, type Listing } from '../stores/index-items';
import { lineOffsets, splice } from '../text';
import { quoted, quotedTitles } from '../words';
import { appendix } from './appendix';
import { archiveChanges } from './archive';
import { storeAt, type EntryRef } from './entry-ref';
import { correction } from './excerpt';
import { asHook, asLabel, oneLine, withIndex } from './index-lines';
import { indexTexts, joinedBlocks, linesWithNotes } from './index-texts';
import { Refusal, type Plan } from '../plan/plan';
import { atLevel, closed, tidy } from './promoted-text';
import { prunedIndex } from './prune-index';
import { relinkAll, relinkings, type Redirect } from './relink';
import { removeTopic } from './remove-from-store';
import { reviewed } from '../plan/validate';
import { inOneStep, snapshotAfter } from '../plan/steps';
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

/** Gives the reference links of a text other labels where `taken` has theirs for another destination. */
function withOwnLabels(text: string, taken: Map<string, string>): string {
  return findDefinitions(text).reduce((all, { label, target }) => {
    let fresh = label;
    for (let n = 2; (taken.get(fresh.toLowerCase()) ?? target) !== target; n++) fresh = `${label}-${n}`;
    taken.set(fresh.toLowerCase(), target);
    const uses = new RegExp(String.raw`(\])?\[${label.replace(/[^\p{L}\p{N} ]/gu, '.')}\](\[\]|:|(?![([]))`, 'giu');
    return fresh === label
      ? all
      : all.replace(uses, (whole, close = '', after: string) =>
          close || after === ':' ? `${String(close)}[${fresh}]${after}` : `${whole.replace('[]', '')}[${fresh}]`,
        );
  }, text);
}

/** What an index line says beside its link: a bold label before it, and its hook. */
function hookOf(source: string, offsets: readonly number[], { block, listings }: IndexItem, listing: Listing): string {
  const lead = listings.length === 1 ? source.slice(offsets[block.start], listing.from).replace(LIST_MARKER, '') : '';
  return asHook(`${/\p{L}{2}/u.test(lead) ? lead : ''}${listing.hook}`);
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

  // A link to what is now the same file becomes plain text. A definition or a file name can't, so it names the target.
  const within: Redirect = ({ kind, path: other = '' }) =>
    !pages.has(other) ? undefined : kind === 'wiki' || kind === 'markdown' ? 'plain' : path;
  const isGone = (other: string | undefined): boolean => other !== path && pages.has(other ?? '');
  const own = splice(
    target.source,
    relinkings(setup.machine, target, (reference) => (isGone(reference.path) ? within(reference) : undefined)),
  );
  const labels = new Map(findDefinitions(own).map(({ label, target: url }) => [label.toLowerCase(), url]));
  const sections = others.map((page) => {
    const text = splice(page.source, relinkings(setup.machine, page, within, path));
    const body = tidy(text.slice(page.source.length - (page.topic.content?.body.length ?? 0)));
    return asSection(page, withOwnLabels(body, labels));
  });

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
  const { source = '' } = later.index?.outline ?? {};
  const offsets = lineOffsets(source);
  const hooks = allItems(later.index?.items ?? [])
    .flatMap((item) =>
      item.listings.flatMap((listing) => (isGone(listing.link.path) ? hookOf(source, offsets, item, listing) : [])),
    )
    .filter((hook, at, all) => !kept?.hook.includes(hook) && all.indexOf(hook) === at);
  const joined = hooks.reduce(
    (all, hook) => `${all}${!all ? ' — ' : /[.!?;。]$/.test(all) ? ' ' : '; '}${hook}`,
    kept?.hook ?? '',
  );
  const addition = kept ? [{ from: kept.to, to: kept.to, text: joined.slice(kept.hook.length) }] : [];
  const gone = new Set(others.map((other) => other.path));
  const withNotes = linesWithNotes(later, gone);
  const index =
    later.index && withIndex(setup, later, prunedIndex(later, later.index, gone, new Set(withNotes), addition));
  const indexed = indexPage(later);
  const notes =
    later.index && indexed
      ? indexTexts(
          later.index,
          new Set(),
          new Set(withNotes.flatMap(({ children }) => children)),
          relinkings(setup.machine, indexed, within, path),
        )
      : [];
  const text =
    own +
    appendix(
      own,
      target.topic.content?.body ?? '',
      [...sections, ...(notes.length > 0 ? [joinedBlocks(notes)] : [])].join('\n\n'),
    );

  const removed = others.map(({ topic }) => removeTopic(setup, store, topic));
  const names = quotedTitles(others.map(({ topic }) => topic));
  const plan = reviewed(snapshot, {
    title: `Merge ${names} into ${quoted(target.topic)}`,
    summary: `Merged ${names} into ${quoted(target.topic)}.`,
    changes: [
      ...archiveChanges(
        snapshot,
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
