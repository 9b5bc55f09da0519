import { applySplices, lineOffsets, linesOf, withLf, withoutBom, type Splice } from '../base/text';
import type { Setup } from '../loading/setup';
import { allBlocks, parseBlocks, unclosedBlock } from '../markdown/blocks';
import { importOffsets } from '../markdown/imports';
import { codeSpans, findLinkDefinitions, findReferenceStyleLinks, normalizeLinkLabel } from '../markdown/links';
import { headingText, LIST_MARKER, textOfLines } from '../markdown/outline';
import type { MemoryPage } from '../model/page';
import { relinkSplices, type ReferenceRedirector } from '../model/relink';

/** With LF line ends and without blank lines around it. The first line keeps its indentation. */
export const trimAndNormalizeText = (text: string): string =>
  withLf(withoutBom(text))
    .replace(/^\s*\n/, '')
    .trimEnd();

/** A line such as `[docs]: https://example.com`. It captures the label with its brackets. */
const LINK_DEFINITION = /^ {0,3}(\[[^\]\n]+\]): +\S.*/gm;

/** Brings along the definitions of the reference links that a part of a file uses. */
export function withLinkDefinitions(text: string, fileText: string): string {
  const needed = [...withLf(fileText).matchAll(LINK_DEFINITION)]
    .filter(([line, label = '']) => text.toLowerCase().includes(label.toLowerCase()) && !text.includes(line))
    .map(([line]) => line);
  return needed.length > 0 ? `${text}\n\n${needed.join('\n')}` : text;
}

/** Gives a reference link another label, where the file that it goes to has that label for another address. */
export function withUnusedLinkLabels(text: string, fileText: string): string {
  const own = findLinkDefinitions(text);
  const taken = new Map(findLinkDefinitions(fileText).map(({ label, target }) => [normalizeLinkLabel(label), target]));
  const uses = findReferenceStyleLinks(text, 0, own);
  const splices = own
    .filter(({ label, target }) => (taken.get(normalizeLinkLabel(label)) ?? target) !== target)
    .flatMap(({ from, label, at }): Splice[] => {
      const isTaken = (name: string): boolean =>
        `${text}${fileText}`.toLowerCase().includes(`[${normalizeLinkLabel(name)}]`);
      let number = 2;
      while (isTaken(`${label}-${number}`)) number++;
      const end = text.indexOf(']', from);
      const links = uses.filter((use) => use.at.from === at.from);
      return [
        ...links.map((use) => ({ from: use.from + use.label.length + 2, to: use.to, text: `[${label}-${number}]` })),
        { from: end, to: end, text: `-${number}` },
      ];
    });
  return applySplices(text, splices);
}

/** A number of two or more digits with a full stop, such as `404. `. */
const LEADING_NUMBER = /^(\d{2,9})\. /;

/** Keeps the number in a text such as "404. That is what a private page gives" from being read as a list's. */
export const escapeLeadingNumber = (text: string): string =>
  parseBlocks(text).length === 1 ? text.replace(LEADING_NUMBER, '$1\\. ') : text;

/** Some text of a store's page as it should stand in the file `path`. Links into the store become titles there. */
export function relinkForInstructionFile(setup: Setup, page: MemoryPage, text: string, path: string): string {
  const { store } = page;
  const redirect: ReferenceRedirector = ({ path: other = '' }) =>
    store?.topics.has(other) || other === store?.indexPath ? { name: store.topics.get(other)?.title } : undefined;
  return trimAndNormalizeText(
    applySplices(text, relinkSplices(setup, { ...page, source: text, bodyLine: 0 }, redirect, path)),
  );
}

/**
 * Keeps every `@path` from importing, whether or not its file exists here today. A backslash does that and renders as
 * nothing. Inside code in a list item, where it would show, the code is split so that a backtick precedes the `@`.
 */
export function escapeImports(text: string): string {
  const spans = codeSpans(text);
  const splices = importOffsets(text).map((at): Splice => {
    const span = spans.find(({ from, to }) => from < at && at < to);
    if (!span || text[span.from + 1] === '`') return escapeAt(at);
    const gap = text.slice(span.from + text.slice(span.from, at).trimEnd().length, at);
    const opensSpan = at - gap.length === span.from + 1;
    return { from: at - gap.length, to: at, text: opensSpan ? '' : `\`${gap}\`` };
  });
  // Should a split have uncovered anything, a backslash always works.
  const result = applySplices(text, splices);
  return applySplices(result, importOffsets(result).map(escapeAt));
}

/** Moves the text's headings so that the highest has `level`. */
export function shiftHeadingsTo(text: string, level: number): string {
  const lines = linesOf(text);
  const offsets = lineOffsets(text);
  const headings = allBlocks(parseBlocks(text)).filter(({ kind }) => kind === 'section');
  const shift = level - Math.min(...headings.map((heading) => heading.level));
  const splices = headings.map(({ start, ownEnd, level: own }) => ({
    from: offsets[start] ?? 0,
    to: offsets[ownEnd] ?? text.length,
    text: `${'#'.repeat(Math.min(6, own + shift))} ${headingText(textOfLines({ lines }, { start, end: ownEnd }))}\n`,
  }));
  return applySplices(text, splices).trimEnd();
}

/** The backticks or tildes that open a code block. */
const CODE_FENCE = /^\s*(`{3,}|~{3,})/;

/** Ends a fence that the text leaves open, so that it can't swallow what follows it in its new file. */
export function closeOpenBlock(text: string): string {
  const open = unclosedBlock(text);
  const first = open ? (linesOf(text)[open.start] ?? '') : '';
  const fence = CODE_FENCE.exec(first)?.[1];
  if (fence) return `${text}\n${fence}`;
  // Raw HTML that never ends is turned into text.
  return open
    ? closeOpenBlock(applySplices(text, [escapeAt((lineOffsets(text)[open.start] ?? 0) + first.indexOf('<'))]))
    : text;
}

const escapeAt = (at: number): Splice => ({ from: at, to: at, text: '\\' });

/** A line break that is followed by a line with text. */
const LINE_BREAK_BEFORE_TEXT = /\n(?=.)/g;

/**
 * Text as it should stand under a heading of `level`. One paragraph becomes a list item. Anything longer stays as it
 * is, under `title` if there is one.
 */
export function formatAsInstruction(
  text: string,
  { title, level, bullet }: { title: string | undefined; level: number; bullet: string },
): string {
  const whole = closeOpenBlock(text);
  const [first, ...rest] = parseBlocks(whole);
  if (first?.kind === 'paragraph' && rest.length === 0) {
    const item = `${bullet} ${whole.trim().replace(LINE_BREAK_BEFORE_TEXT, '\n  ')}`;
    // Backticks protect an `@` in a paragraph but not in an item, and a command is better left whole.
    return escapeImports(importOffsets(item).length > importOffsets(whole).length ? whole : item);
  }
  if (first?.kind === 'item' && rest.length === 0) {
    // A lone numbered step would continue whatever list comes before it.
    const old = whole.includes('\n') ? /[-*+]/ : /\S{1,10}/;
    return escapeImports(whole.replace(LIST_MARKER, (marker) => marker.replace(old, bullet)));
  }
  const needsNoTitle = title === undefined || (first?.kind === 'section' && rest.length === 0);
  if (needsNoTitle) return escapeImports(shiftHeadingsTo(whole, level + 1));
  const heading = `${'#'.repeat(Math.min(6, level + 1))} ${title}`;
  return escapeImports(`${heading}\n\n${shiftHeadingsTo(whole, level + 2)}`);
}
