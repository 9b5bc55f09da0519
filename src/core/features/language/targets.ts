// Where a page's references lead, what is there, and what leads back.
import { unescape } from 'node:querystring';
import { readText } from '../../base/files';
import type { FileLine } from '../../base/text';
import { describeAge, estimateTokens, formatTokenEstimate, joinWithDots } from '../../base/words';
import { slugOf } from '../../edits/new-topic';
import { instructionFilesOf, loadContext } from '../../loading/context';
import { displayMarkdownOf } from '../../loading/shown-files';
import { allBlocks, type Block } from '../../markdown/blocks';
import { outlineOf, textOfLines, titleOfBlock } from '../../markdown/outline';
import type { MemoryPage } from '../../model/page';
import { pagesInSnapshot } from '../../model/pages';
import { referencesIn, type Reference } from '../../model/references';
import { storesThatAreOpen, type Snapshot } from '../../model/snapshot';
import type { Topic } from '../../model/stores/store';
import { machineAfterChanges } from '../../plan/overlay';
import { textContent } from '../../plan/plan';

/** What a hover shows for a topic or for the target of a reference. */
export interface HoverPreview {
  readonly title?: string;
  /** Plain text, a paragraph each. */
  readonly facts: readonly (string | undefined | false)[];
  /** Markdown. */
  readonly text?: string | undefined;
}

export function headingsOf(source: string): { title: string; block: Block; text: string }[] {
  const outline = outlineOf(source);
  return allBlocks(outline.blocks)
    .filter(({ kind }) => kind === 'section')
    .map((block) => ({ block, title: titleOfBlock(outline, block), text: textOfLines(outline, block) }));
}

const headingFor = (source: string | undefined, { anchor }: Reference) =>
  anchor && source ? headingsOf(source).find(({ title }) => slugOf(title) === slugOf(unescape(anchor))) : undefined;

export const referenceAt = (snapshot: Snapshot, page: MemoryPage, offset: number): Reference | undefined =>
  referencesIn(snapshot.setup, page, ({ from, to }) => from <= offset && offset <= to).at(-1);

/** The line that a reference opens, if its file exists. */
export function referenceTargetPlace({ setup: { machine } }: Snapshot, reference: Reference): FileLine | undefined {
  const { path, anchor } = reference;
  if (path === undefined || machine.disk.stat(path).kind !== 'file') return undefined;
  return { path, line: headingFor(anchor && readText(machine, path), reference)?.block.start ?? 0 };
}

export const topicPreview = ({ setup: { machine } }: Snapshot, topic: Topic): HoverPreview => ({
  title: topic.title,
  facts: [
    topic.description,
    joinWithDots(
      machine.paths.basename(topic.path),
      topic.type,
      topic.modified !== undefined && describeAge(machine.now() - topic.modified),
      topic.content && `${formatTokenEstimate(estimateTokens(topic.content.text))} tokens`,
    ),
  ],
  text: topic.content?.body,
});

/** Starts with `.` or `~`, or has an extension. A name such as `@team` is not meant as an import. */
const LOOKS_LIKE_PATH = /^[.~]|\.\w+$/;

/** Goes by the page's text in the editor, so that an import is judged before it is saved. Only what would load is shown. */
function importPreview(
  { setup, start }: Snapshot,
  page: MemoryPage,
  { path = '', target }: Reference,
): HoverPreview | undefined {
  const { machine, label } = setup;
  if (machine.disk.stat(path).kind !== 'file') {
    return LOOKS_LIKE_PATH.test(target)
      ? { facts: [`${label(path)} doesn't exist, so this import loads nothing.`] }
      : undefined;
  }
  const typed = [{ path: machine.disk.realPath(page.path), after: textContent(page.source) }];
  const context = loadContext(machineAfterChanges(machine, typed), start);
  const file = instructionFilesOf(context).find(({ realPath }) => realPath === machine.disk.realPath(path));
  const why = context.notLoaded.find((other) => other.path === path)?.reason ?? "The file that imports it doesn't.";
  if (!file) return { title: label(path), facts: [`It doesn't load. ${why}`] };
  const when = context.startup.includes(file) ? 'at start' : 'on demand';
  return {
    title: label(path),
    facts: [joinWithDots(`Loads ${when}`, `${formatTokenEstimate(estimateTokens(file.text))} tokens`)],
    text: displayMarkdownOf(file),
  };
}

/** What to show when the pointer rests on a link or an import. */
export function referencePreview(snapshot: Snapshot, page: MemoryPage, reference: Reference): HoverPreview | undefined {
  if (reference.kind === 'import') return importPreview(snapshot, page, reference);
  if (reference.path === undefined) {
    return { facts: [`No topic of this store answers to [[${reference.target}]] yet.`] };
  }
  const topic = storesThatAreOpen(snapshot).flatMap(({ topics }) => topics.get(reference.path ?? '') ?? [])[0];
  const section = headingFor(topic?.content?.text, reference);
  return topic && { ...topicPreview(snapshot, topic), ...(section && { text: section.text }) };
}

/** Every reference to a file, or to the name that a wiki link waits for. `live` gives a page as an editor has it. */
export function backlinksTo(
  snapshot: Snapshot,
  from: MemoryPage,
  to: Pick<Reference, 'path' | 'target'>,
  live: (page: MemoryPage) => MemoryPage,
): { page: MemoryPage; reference: Reference }[] {
  const { machine } = snapshot.setup;
  const real = to.path && machine.disk.realPath(to.path);
  return pagesInSnapshot(snapshot)
    .map(live)
    .flatMap((page) =>
      referencesIn(snapshot.setup, page, ({ kind, path, target }) =>
        to.path === undefined || path === undefined
          ? path === to.path && page.store === from.store && target === to.target
          : path === to.path || (kind === 'import' && machine.disk.realPath(path) === real),
      ).map((reference) => ({ page, reference })),
    );
}
