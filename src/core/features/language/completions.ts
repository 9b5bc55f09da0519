import { listFolderSorted } from '../../base/files';
import { countLineBreaks } from '../../base/text';
import { indexLineForTopic } from '../../edits/index-lines';
import { isImportable, resolveImport } from '../../loading/instruction-file';
import { importSpans } from '../../markdown/imports';
import { findLinks } from '../../markdown/links';
import type { MemoryPage } from '../../model/page';
import { storesThatAreOpen, type Snapshot } from '../../model/snapshot';
import { unlistedTopics } from '../../model/stores/entries';
import type { Store, Topic } from '../../model/stores/store';
import { TOPIC_TYPES } from '../../model/stores/topic';
import { headingsOf } from './targets';

/** One suggestion for the editor's completion list. */
export interface Completion {
  readonly kind: 'topic' | 'heading' | 'file' | 'folder' | 'type';
  readonly label: string;
  readonly detail?: string | undefined;
  /** Replaces the characters from `from` up to `to`. */
  readonly text: string;
  readonly from: number;
  readonly to: number;
  readonly topic?: Topic;
}

/** The types that Claude Code knows and then those that topics have, each with what it is for. */
export function topicTypesIn(snapshot: Snapshot): [type: string, about: string | undefined][] {
  const used = storesThatAreOpen(snapshot).flatMap(({ topics }) =>
    [...topics.values()].flatMap(({ type }) => type ?? []),
  );
  return [...new Set([...TOPIC_TYPES.keys(), ...used.sort()])].map((type) => [type, TOPIC_TYPES.get(type)]);
}

/** A name without spaces or capitals, such as `deploy-steps`. */
const LOWER_CASE_SLUG = /^[\p{Ll}\p{Lo}\p{N}_.-]+$/u;

/** Claude links by `name`, so that is used wherever it is a slug that leads to this topic. */
function wikiName({ setup: { machine } }: Snapshot, store: Store, { name, path }: Topic): string {
  const relative = machine.paths.slashed(machine.paths.relative(store.dir, path)).slice(0, -3);
  const leadsHere = (target: string): boolean => store.resolve({ kind: 'wiki', target }, path) === path;
  const slug = name !== undefined && LOWER_CASE_SLUG.test(name) ? [name] : [];
  return [...slug, machine.paths.basename(relative)].find(leadsHere) ?? relative;
}

/** The rest of a wiki link's target after the cursor, if the link is closed: `ploy` in `ploy]]` or `ploy#steps]]`. */
const REST_OF_WIKI_TARGET = /^([^[\]\n|#]*)(?=\]\]|[|#][^[\n]*\]\])/;

function wikiCompletions(
  snapshot: Snapshot,
  page: MemoryPage,
  store: Store,
  typed: string,
  offset: number,
): Completion[] {
  const start = offset - typed.length;
  const probe = `${page.source.slice(0, start)}x]]${page.source.slice(offset)}`;
  if (findLinks(probe, page.bodyLine, ({ from }) => from === start - 2).length === 0) return [];
  const [rest = '', closed] = REST_OF_WIKI_TARGET.exec(page.source.slice(offset, offset + 400)) ?? [];
  const place = (from: number, text: string) => ({
    from,
    to: offset + rest.length,
    text: closed === undefined ? `${text}]]` : text,
  });
  const [target = '', anchor] = typed.split('#');
  if (anchor !== undefined) {
    const content = store.topics.get(store.resolve({ kind: 'wiki', target }, page.path) ?? '')?.content;
    return headingsOf(content?.text ?? '').map(({ title }) => ({
      kind: 'heading',
      label: title,
      ...place(offset - anchor.length, title),
    }));
  }
  return [...store.topics.values()]
    .filter(({ path }) => path !== page.path)
    .map((topic) => {
      const label = wikiName(snapshot, store, topic);
      return {
        kind: 'topic',
        label,
        topic,
        detail: topic.title === label ? undefined : topic.title,
        ...place(start, label),
      };
    });
}

function importCompletions(
  { setup: { machine } }: Snapshot,
  page: MemoryPage,
  typed: string,
  offset: number,
): Completion[] {
  const start = offset - typed.length;
  const probe = `${page.source.slice(0, start)}x ${page.source.slice(offset)}`;
  if (!importSpans(probe).some(({ from }) => from === start - 1)) return [];
  const written = typed.slice(0, typed.lastIndexOf('/') + 1);
  const own = machine.disk.realPath(page.path);
  const folder = resolveImport(machine, own, written.replaceAll('\\ ', ' '));
  const wantsHidden = typed.slice(written.length).startsWith('.');
  return listFolderSorted(machine, folder).flatMap(({ name }): Completion[] => {
    const path = machine.paths.join(folder, name);
    const { kind } = machine.disk.stat(path);
    const isHidden =
      name === '.git' || name === 'node_modules' || (name.startsWith('.') && name !== '.claude' && !wantsHidden);
    if (isHidden || path === own || name.includes('#')) return [];
    const canImport = kind === 'folder' || (kind === 'file' && isImportable(machine, path));
    if (!canImport) return [];
    const label = kind === 'folder' ? `${name}/` : name;
    // An import must start with an ASCII letter, a digit or a dot.
    const text = (written || /^[\w.-]/.test(name) ? '' : './') + label.replaceAll(' ', '\\ ');
    return [{ kind, label, text, from: start + written.length, to: offset }];
  });
}

/** An import up to the cursor. It captures the path after the `@`, in which a space is escaped. */
const TYPED_IMPORT = /(?:^|\s)@((?:[^\s\\]|\\ )*)$/;

/** A `type:` line up to the cursor. It captures the space after the colon, and the word so far. */
const TYPED_TYPE_FIELD = /^\s*type:( ?)\s*([\w-]*)$/;

/** An open wiki link up to the cursor. It captures what follows the `[[`. */
const TYPED_WIKI_LINK = /\[\[([^[\]|]*)$/;

/** The start of an index line up to the cursor. It captures what follows the `- [`. */
const TYPED_INDEX_LINE = /^\s*[-*+] \[([^[\]]*)$/;

/** The end of a line, with the `]` that the editor may have added before it. */
const END_OF_TYPED_LINE = /^\]?(?=\r?$)/m;

/** What can be written at an offset of a page. */
export function completionsAt(snapshot: Snapshot, page: MemoryPage, offset: number): Completion[] {
  const { source, store } = page;
  const before = source.slice(Math.max(source.lastIndexOf('\n', offset - 1) + 1, offset - 400), offset);
  if (!store) {
    const typed = TYPED_IMPORT.exec(before)?.[1];
    return typed === undefined ? [] : importCompletions(snapshot, page, typed, offset);
  }
  if (countLineBreaks(source.slice(0, offset)) < page.bodyLine) {
    const [, gap, typed = ''] = TYPED_TYPE_FIELD.exec(before) ?? [];
    const to = offset + (/^[\w-]*/.exec(source.slice(offset, offset + 100))?.[0].length ?? 0);
    return (gap === undefined || page.kind !== 'topic' ? [] : topicTypesIn(snapshot)).map(([label, detail]) => ({
      kind: 'type',
      label,
      detail,
      text: gap ? label : ` ${label}`,
      from: offset - typed.length,
      to,
    }));
  }
  const typed = TYPED_WIKI_LINK.exec(before)?.[1];
  if (typed !== undefined) return wikiCompletions(snapshot, page, store, typed, offset);
  const title = page.kind === 'index' ? TYPED_INDEX_LINE.exec(before)?.[1] : undefined;
  const rest = END_OF_TYPED_LINE.exec(source.slice(offset, offset + 3));
  return (title === undefined || rest?.index !== 0 ? [] : unlistedTopics(store)).map((topic) => ({
    kind: 'topic',
    label: topic.title,
    detail: 'not in the index',
    topic,
    text: indexLineForTopic(snapshot.setup, store, topic).slice('- ['.length),
    from: offset - (title ?? '').length,
    to: offset + (rest?.[0].length ?? 0),
  }));
}
