// Which statements two instruction files share, whatever their order, their wrapping and the agent that they name.
import { cached } from '../../base/cache';
import { splitFrontmatter } from '../../markdown/loaded-text';
import { findSimilarPairs, tokenizeText, wordFingerprintOf } from '../../model/alike';
import {
  LIMITING_HEADING,
  parseStatementTree,
  type MarkdownNode,
  type Statement,
  type StatementParent,
  type StatementTree,
} from '../../model/statements';
import { normalizedTextOf, parentText } from '../../plan/compare-text';
import { speaksOfAnAgent, withoutAgentNames } from './agent-names';

/** How the statements of two files compare. Each map leads from a statement of `ours` to one of `theirs`. */
export interface InstructionComparison {
  readonly ours: StatementTree;
  readonly theirs: StatementTree;
  readonly same: ReadonlyMap<Statement, Statement>;
  /** Those that only name another agent there. */
  readonly renamed: ReadonlyMap<Statement, Statement>;
  /** Those of `onlyOurs` that are much like one of `onlyTheirs`. */
  readonly versions: ReadonlyMap<Statement, Statement>;
  /** Neither `same` nor `renamed`, and no heading or table's head. */
  readonly onlyOurs: readonly Statement[];
  readonly onlyTheirs: readonly Statement[];
}

export const parseInstructions = (source: string): StatementTree =>
  parseStatementTree(source, splitFrontmatter(source).bodyLine);

export const allNodes = (nodes: readonly MarkdownNode[]): MarkdownNode[] =>
  nodes.flatMap((node) => [node, ...allNodes(node.children)]);

export const statementsIn = (node: MarkdownNode): Statement[] => allNodes([node]).flatMap((one) => one.statements);

/** Whether a statement says something by itself, as a heading doesn't. */
export const isContent = ({ kind }: Statement): boolean => !['heading', 'head', 'description'].includes(kind);

/** The heading that names the whole file. */
export const titleNodeOf = cached(({ nodes }: StatementTree): MarkdownNode | undefined => {
  const first = nodes.find(({ kind }) => kind !== 'comment');
  return first?.level === 1 && nodes.every((node) => node === first || node.level !== 1) ? first : undefined;
});

/** Gives a function that tells whether `speaksOf` accepts a statement, or anything but the title that it stands under. */
export function subjectTest(
  tree: StatementTree,
  speaksOf: (text: string) => boolean,
): (statement: Statement) => boolean {
  const title = titleNodeOf(tree);
  const isSubject = cached(
    (parent: StatementParent) => parent.start !== title?.start && speaksOf(parentText(tree, parent)),
  );
  return (statement) =>
    statement.from !== title?.from &&
    (speaksOf(normalizedTextOf(tree, statement)) || statement.parents.some((parent) => isSubject(parent)));
}

/** What a formatter or a careless copy changes in prose: spaces, emphasis, escapes, commas, quotes and a final full stop. */
const LAYOUT = /[\s*_`\\,，、·"“”'‘’。]|\.(?=[\s*_]|$)/g;

const wordingOf = (text: string, { kind }: Statement): string =>
  kind === 'code' ? text.replace(/\s/g, '') : text.toLowerCase().replace(LAYOUT, '');

/** What a statement says, whatever its layout and its place. */
export const statementKeyOf = (tree: StatementTree, statement: Statement): string =>
  wordingOf(normalizedTextOf(tree, statement), statement);

/** The mark that ends a sentence, with any quotes, brackets or emphasis that close after it. */
const SENTENCE_END = /[.!?:。！？]["'”’)*_`]{0,4}$/;

/** The keys of some statements. The parts into which its wrapping has split a sentence give one key together. */
export function sentenceKeysOf(tree: StatementTree, statements: readonly Statement[]): string[] {
  const wanted = new Set(statements);
  return allNodes(tree.nodes).flatMap(({ kind, statements: own }) => {
    const keys: string[] = [];
    let parts: string[] = [];
    for (const one of own) {
      if (wanted.has(one)) parts.push(statementKeyOf(tree, one));
      if (parts.length === 0 || kind !== 'paragraph' || !SENTENCE_END.test(normalizedTextOf(tree, one))) continue;
      keys.push(parts.join(''));
      parts = [];
    }
    return [...keys, ...parts];
  });
}

/** Wrapped in another way, a sentence can come apart into several statements. This many are tried together. */
const MAX_RUN = 6;

/** A statement, or several sentences that follow each other, with the keys that have been made of it so far. */
interface Run {
  readonly first: Statement;
  readonly last: Statement;
  readonly statements: readonly Statement[];
  readonly keys: Map<Likeness, string>;
}

/** Each statement, and each run of sentences of one paragraph, the shortest first. */
const runsOf = cached((tree: StatementTree): Run[] => {
  const runs = allNodes(tree.nodes).flatMap(({ kind, statements }) =>
    statements.flatMap((first, at) =>
      statements.slice(at, at + (kind === 'paragraph' ? MAX_RUN : 1)).map((last, more) => ({
        first,
        last,
        statements: statements.slice(at, at + more + 1),
        keys: new Map<Likeness, string>(),
      })),
    ),
  );
  return runs.sort((a, b) => a.statements.length - b.statements.length);
});

/** What two runs must have in common: their text once it is reworded, and something of the heading or lead-in above. */
interface Likeness {
  readonly reword: (text: string) => string;
  readonly placeOf: (above: string) => string;
}

function keyOf(tree: StatementTree, { first, last, keys }: Run, likeness: Likeness): string {
  const known = keys.get(likeness);
  if (known !== undefined) return known;
  const parent = first.parents.findLast(({ kind }) => kind === 'heading' || kind === 'lead-in');
  const above = parent && parent.start !== titleNodeOf(tree)?.start && isContent(first) ? parentText(tree, parent) : '';
  const text = likeness.reword(normalizedTextOf(tree, { from: first.from, to: last.to }));
  const key = `${likeness.placeOf(above)}\n${wordingOf(text, first)}`;
  keys.set(likeness, key);
  return key;
}

const asItIs = (text: string): string => text;

/** Under "Never" a statement means something else than under "Always". Under most headings it means the same. */
const limitOf = (above: string): string => String(LIMITING_HEADING.test(above));

/** What stands under "Codex" isn't said to Claude. */
const limitOrAgentOf = (above: string): string => (speaksOfAnAgent(above) ? above : limitOf(above));

const SAME_IN_SAME_PLACE = { reword: asItIs, placeOf: asItIs };
const SAME_ELSEWHERE = { reword: asItIs, placeOf: limitOrAgentOf };
const RENAMED = { reword: withoutAgentNames, placeOf: limitOf };

/** Two statements are versions of one if they share this fraction of their words. */
const VERSION_LIKENESS = 0.5;

const printOf = cached((statement: Statement, tree: StatementTree) =>
  wordFingerprintOf(tokenizeText(normalizedTextOf(tree, statement))),
);

/** Pairs statements that are much alike, each at most once. */
function pairVersions({ ours, theirs, onlyOurs, onlyTheirs }: Omit<InstructionComparison, 'versions'>) {
  const compared = (tree: StatementTree, statement: Statement) => ({
    statement,
    isOurs: tree === ours,
    print: printOf(statement, tree),
  });
  const all = [...onlyOurs.map((one) => compared(ours, one)), ...onlyTheirs.map((one) => compared(theirs, one))];
  const pairs = findSimilarPairs(
    all.filter(({ print }) => print.length > 0),
    VERSION_LIKENESS,
    (a, b) => a.isOurs !== b.isOurs,
    ({ isOurs }) => isOurs,
  );
  const versions = new Map<Statement, Statement>();
  const taken = new Set<Statement>();
  for (const { first, second } of pairs.sort((a, b) => b.shared - a.shared)) {
    if (versions.has(first.statement) || taken.has(second.statement)) continue;
    versions.set(first.statement, second.statement);
    taken.add(second.statement);
  }
  return versions;
}

/** Matches the statements of two files one to one, so that one which `ours` has twice and `theirs` once is left over. */
export function compareInstructions(ours: StatementTree, theirs: StatementTree): InstructionComparison {
  const matched = new Set<Statement>();
  const isOpen = (one: Statement): boolean => !matched.has(one);

  const isUnmatched = ({ statements }: Run): boolean => statements.every(isOpen);

  function match(likeness: Likeness): [Statement, Statement][] {
    const pool = new Map<string, Run[]>();
    for (const run of runsOf(theirs).filter(isUnmatched).reverse()) {
      const key = keyOf(theirs, run, likeness);
      if (pool.has(key)) pool.get(key)?.push(run);
      else pool.set(key, [run]);
    }
    return runsOf(ours).flatMap((run) => {
      const candidates = isUnmatched(run) ? pool.get(keyOf(ours, run, likeness)) : undefined;
      let other = candidates?.pop();
      while (other && !isUnmatched(other)) other = candidates?.pop();
      if (!other) return [];
      const { last } = other;
      for (const one of [...run.statements, ...other.statements]) matched.add(one);
      return run.statements.map((one): [Statement, Statement] => [one, last]);
    });
  }

  const same = new Map([...match(SAME_IN_SAME_PLACE), ...match(SAME_ELSEWHERE)]);
  const renamed = new Map(match(RENAMED));
  const leftOf = ({ statements }: StatementTree): Statement[] => statements.filter(isContent).filter(isOpen);
  const found = { ours, theirs, same, renamed, onlyOurs: leftOf(ours), onlyTheirs: leftOf(theirs) };
  return { ...found, versions: pairVersions(found) };
}
