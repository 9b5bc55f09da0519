// Writing index lines, and finding their place.
import { applySplices, isBlank, lineEndOf, lineOffsets, type Splice } from '../base/text';
import type { Setup } from '../loading/setup';
import { allBlocks, unclosedBlock, type Block } from '../markdown/blocks';
import { codeSpans, encodeLinkDestination, findLinks } from '../markdown/links';
import { LIST_MARKER, outlineOf, textWithoutChildren, type Outline } from '../markdown/outline';
import { referenceAsPlainText } from '../model/relink';
import { isLeadIn } from '../model/statements';
import { cutStatusOf } from '../model/stores/cost';
import { topLevelItems, type IndexItem } from '../model/stores/index-items';
import type { Store, StoreIndex, Topic } from '../model/stores/store';
import { Refusal, textFileChange, type FileChange } from '../plan/plan';
import { maskSecrets } from '../secrets/secrets';
import { cutAtWord, OPEN_BRACKET } from './cut-at-word';

/** What Claude Code asks Claude to keep an index line under. */
export const ADVISED_INDEX_LINE_LENGTH = 150;

/** The text with each run of whitespace and control characters replaced by one space. */
export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The characters that would be read as Markdown in a link's text. An underscore within a word is not one. */
const LABEL_MARKUP = /[[\]\\`*<]|(?<!\w)_/g;

/** Escapes plain words for use as a link's text. */
export const escapeLinkLabel = (title: string): string => oneLine(title).replace(LABEL_MARKUP, '\\$&');

/**
 * Makes text fit for an index text: one line, with `<!--` escaped, since a comment would hide the rest of the
 * index.
 */
export const escapeIndexText = (text: string): string => oneLine(text).replaceAll('<!--', '<\\!--');

/** The mark that ends a sentence or a clause, in Latin and in CJK text. */
const SENTENCE_END = /[.;!?] |[。；！？]/g;

/** The last `**` of a text. */
const LAST_BOLD_MARKER = /\*\*(?!.*\*\*)/;

/** The start of a text that is longer than `limit`. It ends with a sentence if it can, and otherwise with a word. */
function cutAtBoundary(text: string, limit: number): string {
  const code = codeSpans(text);
  const sentenceEnd =
    [...text.slice(0, limit + 1).matchAll(SENTENCE_END)]
      .map(({ index }) => index)
      .findLast((at) => !code.some(({ from, to }) => from < at && at < to)) ?? 0;
  const sentences = text.slice(0, sentenceEnd);
  return sentenceEnd > limit / 3 && !OPEN_BRACKET.test(sentences) ? sentences : cutAtWord(text, limit);
}

/** The start of a text as an index text with no links: whole sentences if they fit, and never half a code span. */
export function shortenIndexText(markdown: string, limit: number): string {
  const whole = oneLine(maskSecrets(markdown.slice(0, limit + 20_000)));
  const links = findLinks(whole).map((link) => ({ ...link, text: referenceAsPlainText(link) }));
  const text = applySplices(whole, links);
  if (text.length <= limit) return escapeIndexText(text);
  const start = cutAtBoundary(text, limit);
  const leavesBoldOpen = start.split('**').length % 2 === 0;
  return escapeIndexText(leavesBoldOpen ? start.replace(LAST_BOLD_MARKER, '') : start);
}

/**
 * An index line, `- [Title](target) — index text`. The index text is shortened to fit the line, but keeps `leastIndexText` characters.
 */
export function formatIndexLine(
  title: string,
  target: string,
  indexText: string | undefined,
  leastIndexText = 60,
): string {
  const link = `- [${escapeLinkLabel(cutAtWord(oneLine(title), 80))}](${encodeLinkDestination(target)})`;
  const text =
    indexText && shortenIndexText(indexText, Math.max(leastIndexText, ADVISED_INDEX_LINE_LENGTH - link.length - 4));
  return text ? `${link} — ${text}` : link;
}

/** The index line for a topic of a store, with its description as the index text. */
export const indexLineForTopic = (
  { machine: { paths } }: Setup,
  { dir }: Store,
  { title, path, description }: Pick<Topic, 'title' | 'path' | 'description'>,
): string => formatIndexLine(title, paths.slashed(paths.relative(dir, path)), description);

/** The line after an index's last text, or where a fence starts that would swallow what follows. */
export const lineAfterContent = ({ source, bodyLine, lines }: Outline): number =>
  unclosedBlock(source, bodyLine)?.start ?? lines.findLastIndex((line) => !isBlank(line)) + 1;

/** The marker of a list item that isn't indented: `- ` or `12. `. */
const TOP_LEVEL_ITEM = /^(?:[-*+]|\d{1,9}[.)]) /;

/** A bullet or the number 1, with which a list can start. */
const FIRST_ITEM = /^(?:[-*+]|1[.)]) /;

/** Puts blocks before a line of an index, with a blank line only where they would otherwise run into a neighbour. */
export function blockInsertionSplice({ source, lines, bodyLine }: Outline, line: number, text: string): Splice {
  const at = lineOffsets(source)[line] ?? source.length;
  const isUnended = line > 0 && !/[\r\n]/.test(source[at - 1] ?? '');
  const isItem = (one: string | undefined): boolean => TOP_LEVEL_ITEM.test(one ?? '');
  const inList = (all: readonly string[]): boolean => isItem(all.findLast((one) => /^\S/.test(one)));
  const above = lines[line - 1];
  const below = lines[line];
  // Only a list that starts at 1 or with a dash can follow a line of text directly.
  const startsList = isItem(below) && FIRST_ITEM.test(text);
  const joinsList = isItem(text) && (startsList || inList(lines.slice(0, line)));
  const followsOn = /^#+ /.test(above ?? '') ? !text.startsWith('#') : joinsList;
  const leadsOn = LIST_MARKER.test(below ?? '') && inList(text.split('\n'));
  const before = (isUnended ? '\n' : '') + (line <= bodyLine || isBlank(above) || followsOn ? '' : '\n');
  const after = (isUnended ? '' : '\n') + (isBlank(below) || leadsOn ? '' : '\n');
  return { from: at, to: at, text: (before + text + after).replaceAll('\n', lineEndOf(source)) };
}

/** The marker of a numbered item: `3. ` or `3) `. */
const NUMBERED = /^\d{1,9}[.)] /;

/**
 * The line nearest to `line` before which `text` can go without splitting a numbered list, or a lead-in from its list.
 */
export function nearestInsertionLine(outline: Outline, line: number, text: string): number {
  const { blocks, lines } = outline;
  const isNumbered = (block: Block | undefined): boolean =>
    block?.kind === 'item' && NUMBERED.test(lines[block.start] ?? '');
  const outer = allBlocks(blocks).filter(({ start, kind }) => kind !== 'row' && /^\S/.test(lines[start] ?? ''));
  const next = outer.findIndex(({ start }) => start >= line);
  const above = outer[next - 1];
  const below = outer[next];
  if (!above || !below) return line;

  const joinsList = LIST_MARKER.test(text) && below.kind === 'item';
  const isIntroduced = above.kind === 'paragraph' && isLeadIn(textWithoutChildren(outline, above));
  if (isIntroduced && !joinsList && !['paragraph', 'section'].includes(below.kind)) return above.start;
  if (NUMBERED.test(text) || !isNumbered(above) || !isNumbered(below)) return line;
  return outer.find((_, at) => at >= next && !isNumbered(outer[at + 1]))?.end ?? line;
}

/** A heading below the title, from `## ` to `###### `. */
const SUBHEADING = /^#{2,6} /;

/**
 * The line before which a new topic of this type is listed: after the last topic of that type that loads. Gives nothing
 * in an index without sections, where new lines go last, as Claude's do.
 */
export function insertionLineForType(store: Store, type: string | undefined): number | undefined {
  const { index } = store;
  if (!index?.outline.lines.some((line) => SUBHEADING.test(line))) return undefined;
  return topLevelItems(index.items).findLast(
    (item) =>
      cutStatusOf(index, item) === 'loaded' &&
      item.listings.some(({ link }) => type !== undefined && store.topics.get(link.path)?.type === type),
  )?.block.end;
}

/** Gives a store's index new text. */
export function rewriteIndex(
  setup: Setup,
  store: Store,
  text: string,
  role: FileChange['role'] = 'source',
): FileChange {
  const { index, indexPath, problems } = store;
  const trouble = index ? undefined : problems.find(({ path }) => path === indexPath);
  if (trouble) throw new Refusal(`Can't edit ${setup.label(indexPath)}. ${trouble.message}`);
  return textFileChange(setup, indexPath, role, index && { text: index.outline.source, utf8: index.utf8 }, text);
}

/**
 * Adds text to an index, by default at its end. A new index also lists the store's topics but those in `except`,
 * newest first, since Claude Code would have.
 */
export function addToIndex(
  setup: Setup,
  store: Store,
  text: string,
  line?: number,
  except: readonly string[] = [],
): FileChange {
  const others = (store.index ? [] : [...store.topics.values()])
    .filter(({ path }) => !except.includes(path))
    .sort((a, b) => (b.modified ?? 0) - (a.modified ?? 0))
    .map((topic) => indexLineForTopic(setup, store, topic));
  const outline = store.index?.outline ?? outlineOf(others.map((one) => `${one}\n`).join(''));
  const added = blockInsertionSplice(
    outline,
    store.index ? nearestInsertionLine(outline, line ?? lineAfterContent(outline), text) : 0,
    text,
  );
  return rewriteIndex(setup, store, applySplices(outline.source, [added]), 'destination');
}

/** The line after a section's own entries. */
export function insertionLineInSection({ outline }: StoreIndex, { block, children }: IndexItem): number {
  const last = children.findLast((child) => child.block.kind !== 'section')?.block.end;
  return Math.min(
    last ?? block.ownEnd + Number(outline.lines[block.ownEnd] === '\n'),
    Math.max(lineAfterContent(outline), block.ownEnd),
  );
}
