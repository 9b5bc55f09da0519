// Where a page's references lead, what is there, and what leads back.
import { unescape } from 'node:querystring';
import { readText } from '../../base/files';
import type { Place } from '../../base/text';
import { approximately, describeAge, dotted, estimateTokens } from '../../base/words';
import { slugOf } from '../../edits/new-topic';
import { instructionFilesOf, loadContext } from '../../loading/context';
import { shownText } from '../../loading/shown-files';
import { allBlocks, type Block } from '../../markdown/blocks';
import { outlineOf, textOf, titleOf } from '../../markdown/outline';
import type { Page } from '../../model/page';
import { pagesOf } from '../../model/pages';
import { referencesIn, type Reference } from '../../model/references';
import { openStores, type Snapshot } from '../../model/snapshot';
import type { Topic } from '../../model/stores/store';
import { overlaid } from '../../plan/overlay';
import { textContent } from '../../plan/plan';

/** What a hover shows for a topic or for the target of a reference. */
export interface Preview {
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
    .map((block) => ({ block, title: titleOf(outline, block), text: textOf(outline, block) }));
}

const headingFor = (source: string | undefined, { anchor }: Reference) =>
  anchor && source ? headingsOf(source).find(({ title }) => slugOf(title) === slugOf(unescape(anchor))) : undefined;

export const referenceAt = (snapshot: Snapshot, page: Page, offset: number): Reference | undefined =>
  referencesIn(snapshot.setup, page, ({ from, to }) => from <= offset && offset <= to).at(-1);

/** The line that a reference opens, if its file exists. */
export function placeOf({ setup: { machine } }: Snapshot, reference: Reference): Place | undefined {
  const { path, anchor } = reference;
  if (path === undefined || machine.disk.stat(path).kind !== 'file') return undefined;
  return { path, line: headingFor(anchor && readText(machine, path), reference)?.block.start ?? 0 };
}

export const topicPreview = ({ setup: { machine } }: Snapshot, topic: Topic): Preview => ({
  title: topic.title,
  facts: [
    topic.description,
    dotted(
      machine.paths.basename(topic.path),
      topic.type,
      topic.modified !== undefined && describeAge(machine.now() - topic.modified),
      topic.content && `${approximately(estimateTokens(topic.content.text))} tokens`,
    ),
  ],
  text: topic.content?.body,
});

/** Starts with `.` or `~`, or has an extension. A name such as `@team` is not meant as an import. */
const LOOKS_LIKE_PATH = /^[.~]|\.\w+$/;

/** Goes by the page's text in the editor, so that an import is judged before it is saved. Only what would load is shown. */
function importPreview({ setup, start }: Snapshot, page: Page, { path = '', target }: Reference): Preview | undefined {
  const { machine, label } = setup;
  if (machine.disk.stat(path).kind !== 'file') {
    return LOOKS_LIKE_PATH.test(target)
      ? { facts: [`${label(path)} doesn't exist, so this import loads nothing.`] }
      : undefined;
  }
  const typed = [{ path: machine.disk.realPath(page.path), after: textContent(page.source) }];
  const context = loadContext(overlaid(machine, typed), start);
  const file = instructionFilesOf(context).find(({ realPath }) => realPath === machine.disk.realPath(path));
  const why = context.notLoaded.find((other) => other.path === path)?.reason ?? "The file that imports it doesn't.";
  if (!file) return { title: label(path), facts: [`It doesn't load. ${why}`] };
  const when = context.startup.includes(file) ? 'at start' : 'on demand';
  return {
    title: label(path),
    facts: [dotted(`Loads ${when}`, `${approximately(estimateTokens(file.text))} tokens`)],
    text: shownText(file),
  };
}

/** What to show when the pointer rests on a link or an import. */
export function previewOf(snapshot: Snapshot, page: Page, reference: Reference): Preview | undefined {
  if (reference.kind === 'import') return importPreview(snapshot, page, reference);
  if (reference.path === undefined) {
    return { facts: [`No topic of this store answers to [[${reference.target}]] yet.`] };
  }
  const topic = openStores(snapshot).flatMap(({ topics }) => topics.get(reference.path ?? '') ?? [])[0];
  const section = headingFor(topic?.content?.text, reference);
  return topic && { ...topicPreview(snapshot, topic), ...(section && { text: section.text }) };
}

/** Every reference to a file, or to the name that a wiki link waits for. `live` gives a page as an editor has it. */
export function backlinksTo(
  snapshot: Snapshot,
  from: Page,
  to: Pick<Reference, 'path' | 'target'>,
  live: (page: Page) => Page,
): { page: Page; reference: Reference }[] {
  const { machine } = snapshot.setup;
  const real = to.path && machine.disk.realPath(to.path);
  return pagesOf(snapshot)
    .map(live)
    .flatMap((page) =>
      referencesIn(snapshot.setup, page, ({ kind, path, target }) =>
        to.path === undefined || path === undefined
          ? path === to.path && page.store === from.store && target === to.target
          : path === to.path || (kind === 'import' && machine.disk.realPath(path) === real),
      ).map((reference) => ({ page, reference })),
    );
}
