// Taking statements out of a file, so that what is left reads well.
import { countBreaks, lineOffsets, splice, type LineRange, type Span, type Splice } from '../base/text';
import { plainLines } from '../markdown/blocks';
import { findDefinitions, findLabelledLinks } from '../markdown/links';
import { isCovered, joinedSpans } from '../markdown/spans';
import { lineRemovals, withSameEnding } from './remove-lines';
import { canBeIntroduced, isLeadIn, type Node, type Statement, type Structure } from './statements';

/** A longer lead-in says something of its own, so it stays and ends in a full stop instead. */
const MAX_LEAD_IN = 100;

/** So does one with a clause or a rule of its own, as in "Never use `any`; use one of these instead:". */
const SAYS_MORE = /[;；] ?\S|\b(?:never|always|must|don't|do not)\b[^`\n]{0,60}`/i;

/** A heading or a lead-in with a link or an import may be all that leads to that file. */
const LEADS_TO_A_FILE = /\]\(|\[\[|(?:^|\s)@\S/;

/** What goes of a file. */
interface Verdict {
  readonly statements: ReadonlySet<Statement>;
  readonly nodes: ReadonlySet<Node>;
  /** Long lead-ins that no longer introduce anything. */
  readonly ended: readonly Statement[];
}

/** The file's title names the file, and so stays when its content goes. */
function titleOf(nodes: readonly Node[]): Node | undefined {
  const [first, ...others] = nodes.filter(({ kind }) => kind === 'heading');
  return first?.level === 1 && others.every(({ level }) => level > 1) ? first : undefined;
}

/** The picked statements, and the lead-ins, headings, items and tables that they leave empty. */
function whatGoes({ source, nodes: top }: Structure, picks: readonly Span[]): Verdict {
  const [statements, nodes, ended] = [new Set<Statement>(), new Set<Node>(), [] as Statement[]];
  const title = titleOf(top);
  const textOf = ({ from, to }: Span): string => source.slice(from, to);

  function dropLeadIn(node: Node, following: readonly Node[]): void {
    const last = node.statements.findLast((one) => !statements.has(one));
    if (node.kind !== 'paragraph' || !last || !isLeadIn(textOf(last))) return;
    const hasLostLines = last !== node.statements.at(-1);
    const isEmptied = following.length > 0 ? following.every((one) => nodes.has(one)) : hasLostLines;
    if (!isEmptied) return;
    const text = textOf(last);
    if (text.length > MAX_LEAD_IN || SAYS_MORE.test(text) || LEADS_TO_A_FILE.test(text)) ended.push(last);
    else statements.add(last);
  }

  function isEmptiedSection(heading: Node, siblings: readonly Node[], at: number): boolean {
    if (heading === title || LEADS_TO_A_FILE.test(textOf(heading))) return false;
    const content: Node[] = [];
    for (let next = siblings[++at]; next && !(next.level > 0 && next.level <= heading.level); next = siblings[++at]) {
      if (!nodes.has(next) && next.kind !== 'rule') return false;
      content.push(next);
    }
    if (!content.some((one) => nodes.has(one))) return false;
    for (const one of content) nodes.add(one);
    return true;
  }

  function visit(siblings: readonly Node[]): void {
    // From the last to the first, since a heading or a lead-in depends on what follows it.
    let introduced: Node[] = [];
    for (const [at, node] of [...siblings.entries()].reverse()) {
      visit(node.children);
      for (const one of node.statements) {
        if (isCovered({ from: one.labelEnd, to: one.to }, picks)) statements.add(one);
      }
      dropLeadIn(node, introduced);
      const isEmptied =
        node.children.length > 0
          ? node.children.every((child) => nodes.has(child))
          : node.statements.length > 0 && node.statements.every((one) => statements.has(one));
      if (isEmptied || isCovered(node, picks) || (node.level > 0 && isEmptiedSection(node, siblings, at))) {
        nodes.add(node);
      }

      if (canBeIntroduced(node)) {
        introduced = [node, ...introduced.slice(0, introduced[0]?.kind === node.kind ? 20 : 0)];
      } else {
        introduced = node.kind === 'paragraph' && !isLeadIn(textOf(node)) ? [node] : [];
      }
    }
  }
  visit(top);
  return { statements, nodes, ended };
}

export const isLabelled = ({ from, labelEnd }: Statement): boolean => labelEnd > from;

/** Cuts sentences out of a paragraph that stays. A label stays while a sentence that it speaks for does. */
function sentenceCuts(source: string, all: readonly Statement[], gone: Verdict['statements'], picks: readonly Span[]) {
  const cuts: Splice[] = [];
  let run: Statement[] = [];
  for (const [at, next] of [...all, undefined].entries()) {
    if (next && gone.has(next)) {
      run.push(next);
      continue;
    }
    const [first, last, previous] = [run[0], run.at(-1), all[at - run.length - 1]];
    const label = run.findLast(isLabelled);
    run = [];
    if (!first || !last) continue;
    if (label && next && !isCovered(label, picks) && sharesLabel(source, label, last, next)) {
      cuts.push({ from: first.from, to: label.from, text: '' }, { from: label.labelEnd, to: next.from, text: '' });
    } else if (previous && (!next || countBreaks(source.slice(last.to, next.from)) > 0)) {
      cuts.push({ from: previous.to, to: last.to, text: '' });
    } else cuts.push({ from: first.from, to: next?.from ?? last.to, text: '' });
  }
  return cuts;
}

/** Whether the label of a run of sentences, from `label` to `last`, also speaks for the sentence after them. */
export function sharesLabel(source: string, label: Statement, last: Statement, next: Statement): boolean {
  if (isLabelled(next)) return false;
  // A labelled line that ends without a full stop is complete, and the next line is no part of it.
  const endsLine = label === last && countBreaks(source.slice(last.to, next.from)) > 0;
  return !endsLine || /[.!?。！？]/.test(source.slice(last.to - 3, last.to));
}

const MARKER = /^(?:\d{1,9}[.)]|[-*+])/;

/**
 * The marker for each item that is left of a numbered list. They count on from its first number, if the list did.
 * Otherwise only the first, and those that have moved out into the list, get that number.
 */
function renumbering(source: string, before: readonly Node[], left: readonly Node[]): (Splice & { item: Node })[] {
  const markerOf = ({ from }: Node): string => MARKER.exec(source.slice(from, from + 10))?.[0] ?? '';
  const [firstMarker = '', ...others] = before.map(markerOf);
  const first = parseInt(firstMarker);
  if (Number.isNaN(first)) return [];
  const counts = others.every((marker, at) => parseInt(marker) === first + at + 1);
  const own = new Set(before);
  return left.flatMap((item, at) => {
    if (!counts && at > 0 && own.has(item)) return [];
    const text = `${counts ? first + at : first}${firstMarker.slice(-1)}`;
    return { item, from: item.from, to: item.from + markerOf(item).length, text };
  });
}

/** The lines of link definitions that only the removed text used, or that were picked and that nothing else uses. */
function idleDefinitions({ source, bodyLine }: Structure, picks: readonly Span[], added: string): LineRange[] {
  const definitions = findDefinitions(source, bodyLine).filter(({ label }) => !added.includes(`[${label}]`));
  const links = findLabelledLinks(source, bodyLine, definitions);
  return definitions.flatMap((definition) => {
    const uses = links.filter(({ at }) => at.from === definition.at.from);
    const isIdle = uses.length > 0 ? uses.every((use) => isCovered(use, picks)) : isCovered(definition, picks);
    const start = isIdle ? countBreaks(source.slice(0, definition.from)) : 0;
    return isIdle ? [{ start, end: start + 1 }] : [];
  });
}

/**
 * A file without the statements that `spans` cover, and with `others` applied to the rest. Items under one that goes
 * move out to its place, a list is numbered anew, and a heading, a lead-in or a table that is left empty goes too.
 */
export function withoutStatements(
  structure: Structure,
  spans: readonly Span[],
  others: readonly Splice[] = [],
): string {
  const { source, bodyLine } = structure;
  const picks = joinedSpans(spans);
  const gone = whatGoes(structure, picks);
  const [lines, offsets] = [plainLines(source), lineOffsets(source)];
  const ranges = idleDefinitions(structure, picks, others.map(({ text }) => text).join());
  const splices: Splice[] = gone.ended.flatMap(({ from, to }) => {
    const colon = from + source.slice(from, to).search(/[:：][*_]{0,2}$/);
    return colon < from ? [] : [{ from: colon, to: colon + 1, text: source[colon] === ':' ? '.' : '。' }];
  });
  /** By line, how far it moves to the left (or, below 0, to the right), and from which column. */
  const shifts = new Map<number, { column: number; width: number }>();
  const columnOf = ({ from, start }: Node): number => from - (offsets[start] ?? 0);

  function shiftLines(item: Node, start: number, by: number): void {
    for (let line = start; line < item.end; line++) {
      const { column = columnOf(item), width = 0 } = shifts.get(line) ?? {};
      shifts.set(line, { column, width: width + by });
    }
  }

  /** Gives the items that stand at this one's level afterwards. */
  function visitItem(item: Node): Node[] {
    const left = item.children.filter((child) => !gone.nodes.has(child));
    const [[first], [next]] = [item.children, left];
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

  function visit(node: Node): void {
    const { kind, statements, children } = node;
    if (gone.nodes.has(node)) {
      if (kind === 'row') splices.push(wholeLine(node.start));
      else ranges.push(node);
    } else if (kind === 'list') {
      const left = children.flatMap(visitItem);
      const isSame = left.length === children.length && left.every((item, at) => item === children[at]);
      for (const { item, ...marker } of isSame ? [] : renumbering(source, children, left)) {
        splices.push(marker);
        // What an item holds must stay to the right of its marker.
        const growth = marker.text.length - (marker.to - marker.from);
        if (growth > 0) shiftLines(item, item.start + 1, -growth);
      }
    } else if (kind === 'paragraph') splices.push(...sentenceCuts(source, statements, gone.statements, picks));
    else if (kind === 'code' || kind === 'html') {
      for (let line = node.start, at = 0; line < node.end; line++) {
        const statement = statements[at];
        if (!statement || statement.from >= (offsets[line + 1] ?? Infinity)) continue;
        if (gone.statements.has(statement)) splices.push(wholeLine(line));
        at++;
      }
    } else children.forEach(visit);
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
  const removals = lineRemovals({ source, lines, bodyLine }, ranges);
  return withSameEnding(source, splice(source, [...removals, ...splices, ...others]));
}
