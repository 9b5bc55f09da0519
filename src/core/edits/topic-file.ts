import { NOT_UTF8_MESSAGE, readBytes } from '../base/files';
import type { Machine } from '../base/machine';
import type { Splice } from '../base/text';
import type { Setup } from '../loading/setup';
import { readFrontmatter } from '../markdown/frontmatter';
import { frontmatterFieldSplices } from '../markdown/set-field';
import { topicPage, type MemoryPage } from '../model/page';
import type { Snapshot } from '../model/snapshot';
import type { Store, Topic } from '../model/stores/store';
import { NO_FILE, Refusal, textContent, type FileChange, type FileContent } from '../plan/plan';
import { findEntry, type EntryRef } from './entry-ref';

/** A page that is a topic's file. */
export type TopicPage = Extract<MemoryPage, { kind: 'topic' }>;

/** A topic's page. Refuses a topic whose text can't be edited, and `verb` names the edit in that message. */
export function requireEditableTopicPage({ label }: Setup, store: Store, topic: Topic, verb: string): TopicPage {
  const page = topicPage(store, topic);
  if (page?.kind !== 'topic') throw new Refusal(`Can't ${verb} ${label(topic.path)}. ${topic.problem ?? ''}`);
  if (!page.utf8) throw new Refusal(`Can't ${verb} ${label(topic.path)}: ${NOT_UTF8_MESSAGE}.`);
  return page;
}

/** The page of the topic that a ref names. Refuses any other entry, and a topic whose text can't be edited. */
export function topicToEdit(snapshot: Snapshot, ref: EntryRef, verb: string): TopicPage {
  const entry = findEntry(snapshot, ref);
  if (entry.kind !== 'topic' || !entry.topic) {
    throw new Refusal(`Can't ${verb} "${entry.title}": it has no topic file.`);
  }
  return requireEditableTopicPage(snapshot.setup, entry.store, entry.topic, verb);
}

/** A topic too large to read can still be moved out of the way. */
const MAX_MOVED_BYTES = 64 * 1024 * 1024;

/** A topic's bytes, in any encoding. Refuses a file that can't be read, and `verb` names the edit in that message. */
export function readTopicBytes(machine: Machine, { label }: Setup, path: string, verb: string): FileContent {
  const read = readBytes(machine, path, MAX_MOVED_BYTES);
  if (read.kind === 'read') return { kind: 'file', bytes: read.value };
  throw new Refusal(`Can't ${verb} ${label(path)}: ${'cause' in read ? read.cause : 'it no longer exists'}.`);
}

/** The change that creates a topic at `path`, with the mode and the modification time of the file at `from`. */
export function copiedTopicChange({ disk }: Machine, from: string, path: string, after: FileContent): FileChange {
  const stat = disk.stat(from);
  const stamp = stat.kind === 'file' ? { mode: stat.mode, modified: stat.modified } : undefined;
  return { path: disk.realPath(path), role: 'topic', before: NO_FILE, after, stamp };
}

/** Moves a topic's file, giving it this text. */
export function moveTopicFileChanges(setup: Setup, page: TopicPage, path: string, text: string): FileChange[] {
  const { disk } = setup.machine;
  if (disk.linkTarget(page.path) !== undefined) {
    throw new Refusal(`Can't move ${setup.label(page.path)}: it is a symbolic link. Move the file that it leads to.`);
  }
  return [
    copiedTopicChange(setup.machine, page.path, path, textContent(text)),
    { path: disk.realPath(page.path), role: 'topic', before: textContent(page.source), after: NO_FILE },
  ];
}

/** Makes a topic's `name` follow its file's new name, unless it is a title in words. */
export const nameFieldSplices = (source: string, name: string): Splice[] =>
  /\s/.test(readFrontmatter(source).fields.get('name') ?? '') ? [] : frontmatterFieldSplices(source, 'name', name);
