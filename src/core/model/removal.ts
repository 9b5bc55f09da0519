// Taking statements out of a file, so that what is left reads well.
import { applySplices, countLineBreaks, lineOffsets, type LineRange, type Span, type Splice } from '../base/text';
import { linesWithLf } from '../markdown/blocks';
import { findLinkDefinitions, findReferenceStyleLinks } from '../markdown/links';
import { isSpanCovered, mergeOverlappingSpans } from '../markdown/spans';
import { lineRemovalSplices, matchFinalNewline } from './remove-lines';
import { ignoringSilences } from './silences';
import { canFollowLeadIn, isLeadIn, type MarkdownNode, type Statement, type StatementTree } from './statements';

/**
 * A lead-in that is longer than this says something of its own. When its list goes, it stays and ends in a full stop.
 */
const MAX_LEAD_IN = 100;

/**
 * A lead-in with a clause or an instruction of its own stays too, as in "Never use `any`; use one of these instead:".
 */
const SAYS_MORE = /[;；] ?\S|\b(?:never|always|must|don't|do not)\b[^`\n]{0,60}`/i;

/** A link or an import. A heading or a lead-in that has one stays, since it may be all that leads to that file. */
const LEADS_TO_A_FILE = /\]\(|\[\[|(?:^|\s)@\S/;

/** Everything that is taken out of a file, or changed because of that. */
interface Removals {
  readonly statements: ReadonlySet<Statement>;
  readonly nodes: ReadonlySet<MarkdownNode>;
  /** Long lead-ins that no longer introduce anything. */
  readonly ended: readonly Statement[];
}

/** The file's title names the file, and so stays when its content goes. */
function titleOf(nodes: readonly MarkdownNode[]): MarkdownNode | undefined {
  const [first, ...others] = nodes.filter(({ kind }) => kind === 'heading');
  return first?.level === 1 && others.every(({ level }) => level > 1) ? first : undefined;
}

/** The picked statements, and the lead-ins, headings, items and tables that they leave empty. */
function findRemovals({ source, nodes: top }: StatementTree, picks: readonly Span[]): Removals {
  const statements = new Set<Statement>();
  const nodes = new Set<MarkdownNode>();
  const ended: Statement[] = [];
  const title = titleOf(top);
  const textOf = ({ from, to }: Span): string => source.slice(from, to);

  function dropLeadIn(node: MarkdownNode, following: readonly MarkdownNode[]): void {
    const last = node.statements.findLast((one) => !statements.has(one));
    if (node.kind !== 'paragraph' || !last || !isLeadIn(textOf(last))) return;
    const hasLostLines = last !== node.statements.at(-1);
    const isEmptied = following.length > 0 ? following.every((one) => nodes.has(one)) : hasLostLines;
    if (!isEmptied) return;
    const text = textOf(last);
    if (text.length > MAX_LEAD_IN || SAYS_MORE.test(text) || LEADS_TO_A_FILE.test(text)) ended.push(last);
    else statements.add(last);
  }

  function isEmptiedSection(heading: MarkdownNode, siblings: readonly MarkdownNode[], at: number): boolean {
    if (heading === title || LEADS_TO_A_FILE.test(textOf(heading))) return false;
    const content: MarkdownNode[] = [];
    for (let index = at + 1; index < siblings.length; index++) {
      const next = siblings[index];
      if (!next || (next.level > 0 && next.level <= heading.level)) break;
      if (!nodes.has(next) && next.kind !== 'divider') return false;
      content.push(next);
    }
    if (!content.some((one) => nodes.has(one))) return false;
    for (const one of content) nodes.add(one);
    return true;
  }

  function isEmptiedNode(node: MarkdownNode): boolean {
    if (node.children.length > 0) return node.children.every((child) => nodes.has(child));
    return node.statements.length > 0 && node.statements.every((one) => statements.has(one));
  }

  function visit(siblings: readonly MarkdownNode[]): void {
    // From the last to the first, since a heading or a lead-in depends on what follows it.
    let introduced: MarkdownNode[] = [];
    for (const [at, node] of [...siblings.entries()].reverse()) {
      visit(node.children);
      for (const one of node.statements) {
        if (isSpanCovered({ from: one.labelEnd, to: one.to }, picks)) statements.add(one);
      }
      dropLeadIn(node, introduced);
      if (
        isEmptiedNode(node) ||
        isSpanCovered(node, picks) ||
        (node.level > 0 && isEmptiedSection(node, siblings, at))
      ) {
        nodes.add(node);
      }

      if (canFollowLeadIn(node)) {
        introduced = [node, ...introduced.slice(0, introduced[0]?.kind === node.kind ? 20 : 0)];
      } else {
        introduced = node.kind === 'paragraph' && !isLeadIn(textOf(node)) ? [node] : [];
      }
    }
  }
  visit(top);
  return { statements, nodes, ended };
}

export const startsWithLabel = ({ from, labelEnd }: Statement): boolean => labelEnd > from;

/** Cuts sentences out of a paragraph that stays. A label stays while a sentence that it speaks for does. */
function sentenceCuts(source: string, all: readonly Statement[], gone: Removals['statements'], picks: readonly Span[]) {
  const cuts: Splice[] = [];
  let run: Statement[] = [];
  for (const [at, next] of [...all, undefined].entries()) {
    if (next && gone.has(next)) {
      run.push(next);
      continue;
    }
    const first = run[0];
    const last = run.at(-1);
    const previous = all[at - run.length - 1];
    const label = run.findLast(startsWithLabel);
    run = [];
    if (!first || !last) continue;
    if (label && next && !isSpanCovered(label, picks) && labelCoversNextSentence(source, label, last, next)) {
      cuts.push({ from: first.from, to: label.from, text: '' }, { from: label.labelEnd, to: next.from, text: '' });
    } else if (previous && (!next || countLineBreaks(source.slice(last.to, next.from)) > 0)) {
      cuts.push({ from: previous.to, to: last.to, text: '' });
    } else cuts.push({ from: first.from, to: next?.from ?? last.to, text: '' });
  }
  return cuts;
}

/** Whether the label of a run of sentences, from `label` to `last`, also speaks for the sentence after them. */
export function labelCoversNextSentence(source: string, label: Statement, last: Statement, next: Statement): boolean {
  if (startsWithLabel(next)) return false;
  // A labelled line that ends without a full stop is complete, and the next line is no part of it.
  const endsLine = label === last && countLineBreaks(source.slice(last.to, next.from)) > 0;
  return !endsLine || /[.!?。！？]/.test(source.slice(last.to - 3, last.to));
}

/** The number or the bullet that starts a list item. */
const MARKER = /^(?:\d{1,9}[.)]|[-*+])/;

/**
 * The splices that renumber the items that are left of a numbered list. If the list counted upwards, they count on from
 * its first number. Otherwise that number goes only to the first item, and to nested items that have moved into the
 * list.
 */
function renumbering(
  source: string,
  before: readonly MarkdownNode[],
  left: readonly MarkdownNode[],
): (Splice & { item: MarkdownNode })[] {
  const markerOf = ({ from }: MarkdownNode): string => MARKER.exec(source.slice(from, from + 10))?.[0] ?? '';
  const [firstMarker = '', ...others] = before.map(markerOf);
  const first = parseInt(firstMarker);
  if (Number.isNaN(first)) return [];
  const countsUpwards = others.every((marker, at) => parseInt(marker) === first + at + 1);
  const own = new Set(before);
  return left.flatMap((item, at) => {
    if (!countsUpwards && at > 0 && own.has(item)) return [];
    const text = `${countsUpwards ? first + at : first}${firstMarker.slice(-1)}`;
    return { item, from: item.from, to: item.from + markerOf(item).length, text };
  });
}

/** What follows a link definition's destination if its title has the next line to itself: `"Title"`, `'Title'` or `(Title)`. */
const TITLE_ON_NEXT_LINE = /^[ \t]*\r?\n[ \t]*(?:"[^"\r\n]*"|'[^'\r\n]*'|\([^()\r\n]*\))[ \t]*(?:\r?\n|$)/;

/** The lines of link definitions that only the removed text used, or that were picked and that nothing else uses. */
function unusedDefinitions({ source, bodyLine }: StatementTree, picks: readonly Span[], added: string): LineRange[] {
  const definitions = findLinkDefinitions(source, bodyLine).filter(({ label }) => !added.includes(`[${label}]`));
  const links = findReferenceStyleLinks(source, bodyLine, definitions);
  return definitions.flatMap((definition) => {
    const uses = links.filter(({ at }) => at.from === definition.at.from);
    const isUnused =
      uses.length > 0 ? uses.every((use) => isSpanCovered(use, picks)) : isSpanCovered(definition, picks);
    if (!isUnused) return [];
    const start = countLineBreaks(source.slice(0, definition.from));
    const hasTitleBelow = TITLE_ON_NEXT_LINE.test(source.slice(definition.to));
    return [{ start, end: start + (hasTitleBelow ? 2 : 1) }];
  });
}

/** The colon that ends a lead-in, with any marks that close its emphasis. */
const FINAL_COLON = /[:：][*_]{0,2}$/;

/**
 * A file without the statements that `spans` cover, and with `others` applied to the rest. Items under one that goes
 * move out to its place, a list is numbered anew, and a heading, a lead-in or a table that is left empty goes too.
 */
export function withoutStatements(tree: StatementTree, spans: readonly Span[], others: readonly Splice[] = []): string {
  const { source, bodyLine } = tree;
  const picks = mergeOverlappingSpans(spans);
  const structure = ignoringSilences(tree, picks);
  const gone = findRemovals(structure, picks);
  const lines = linesWithLf(source);
  const offsets = lineOffsets(source);
  const ranges = unusedDefinitions(structure, picks, others.map(({ text }) => text).join());
  const splices: Splice[] = gone.ended.flatMap(({ from, to }) => {
    const colon = from + source.slice(from, to).search(FINAL_COLON);
    if (colon < from) return [];
    return [{ from: colon, to: colon + 1, text: source[colon] === ':' ? '.' : '。' }];
  });
  /** By line, how far it moves to the left (or, below 0, to the right), and from which column. */
  const shifts = new Map<number, { column: number; width: number }>();
  const columnOf = ({ from, start }: MarkdownNode): number => from - (offsets[start] ?? 0);

  function shiftLines(item: MarkdownNode, start: number, by: number): void {
    for (let line = start; line < item.end; line++) {
      const { column = columnOf(item), width = 0 } = shifts.get(line) ?? {};
      shifts.set(line, { column, width: width + by });
    }
  }

  /** Gives the items that stand at this one's level afterwards. */
  function visitItem(item: MarkdownNode): MarkdownNode[] {
    const left = item.children.filter((child) => !gone.nodes.has(child));
    const [first] = item.children;
    const [next] = left;
    if (gone.nodes.has(item) || !first || !next || next === first) {
      visit(item);
      return gone.nodes.has(item) ? [] : [item];
    }
    if (next.kind !== 'list') {
      splices.push({ from: first.from, to: next.from, text: '' });
      item.children.slice(item.children.indexOf(next)).forEach(visit);
      return [item];
    }
    ranges.push({ start: item.start, end: next.start });
    shiftLines(item, next.start, columnOf(next) - columnOf(item));
    item.children.slice(item.children.indexOf(next) + 1).forEach(visit);
    return next.children.flatMap(visitItem);
  }

  function visitList({ children }: MarkdownNode): void {
    const left = children.flatMap(visitItem);
    const isSame = left.length === children.length && left.every((item, at) => item === children[at]);
    if (isSame) return;
    for (const { item, ...marker } of renumbering(source, children, left)) {
      splices.push(marker);
      // What an item holds must stay to the right of its marker.
      const growth = marker.text.length - (marker.to - marker.from);
      if (growth > 0) shiftLines(item, item.start + 1, -growth);
    }
  }

  /** In code and HTML, each line that isn't blank is a statement. */
  function visitLines({ start, end, statements }: MarkdownNode): void {
    let at = 0;
    for (let line = start; line < end; line++) {
      const statement = statements[at];
      if (!statement || statement.from >= (offsets[line + 1] ?? Infinity)) continue;
      if (gone.statements.has(statement)) splices.push(wholeLine(line));
      at++;
    }
  }

  function visit(node: MarkdownNode): void {
    const { kind, statements, children } = node;
    if (gone.nodes.has(node)) {
      if (kind === 'row') splices.push(wholeLine(node.start));
      else ranges.push(node);
    } else if (kind === 'list') visitList(node);
    else if (kind === 'paragraph') splices.push(...sentenceCuts(source, statements, gone.statements, picks));
    else if (kind === 'code' || kind === 'html') visitLines(node);
    else children.forEach(visit);
  }

  /** A row or a line of code leaves no gap, where a whole block may need one. */
  const wholeLine = (line: number): Splice => ({ from: offsets[line] ?? 0, to: offsets[line + 1] ?? 0, text: '' });

  structure.nodes.forEach(visit);
  for (const [line, { column, width }] of shifts) {
    const indent = /^[ \t]*/.exec(lines[line]?.slice(column) ?? '')?.[0].length ?? 0;
    const from = (offsets[line] ?? 0) + column;
    if (indent > 0 && /^[\s>]*$/.test(lines[line]?.slice(0, column) ?? '')) {
      splices.push({ from, to: from + Math.min(Math.max(0, width), indent), text: ' '.repeat(Math.max(0, -width)) });
    }
  }
  const removals = lineRemovalSplices({ source, lines, bodyLine }, ranges);
  return matchFinalNewline(source, applySplices(source, [...removals, ...splices, ...others]));
}
