// Finds pairs of statements that say nearly the same, for the rules on duplicates and conflicts.
import { alikePairs, wordsOf, type Pair, type Words } from '../alike';
import { textAt, type Doc, type Statement } from '../claims/documents';
import type { Material } from './finding';
import { itemOf } from './pruning';

/** A statement, or with none a whole topic. */
export interface Saying extends Words {
  readonly doc: Doc;
  readonly statement: Statement | undefined;
}

const sayingOf = (doc: Doc, statement: Statement | undefined, written: string): Saying => ({
  doc,
  statement,
  ...wordsOf(written),
});

/** A lone path or import, a line of a table of contents, a date stamp and a letterhead. */
const NO_FACT =
  /^(?:[!-~]+|\*\*(?:From|To|Author|Date|Status)\b[^]*|\[.*\]\(#\S*\)|[\w *]+:.{0,15}20\d\d[\d-]*\W*(?:\n.{0,40})*)$/;

const MIN_WORDS = 3;
const MIN_LIKENESS = 0.75;

const known = new WeakMap<object, Saying[]>();

/** A topic counts whole and by its first paragraph, which is its fact. What follows often shares stock phrases. */
function sayingsOf(doc: Doc): Saying[] {
  const prose = doc.statements.filter(({ block }) => block.kind === 'item' || block.kind === 'paragraph');
  const read = (): Saying[] => {
    const own = prose.filter(
      (one) =>
        !/[:：]\**$/.test(textAt(doc, one)) && one.block.children.length === 0 && !itemOf(doc, one)?.listings.length,
    );
    const parts = own.map((one) => sayingOf(doc, one, textAt(doc, one)));
    return doc.kind === 'topic'
      ? [sayingOf(doc, undefined, doc.topic.content?.body ?? ''), ...(prose.length > 1 ? parts : [])]
      : parts;
  };
  const sayings =
    known.get(doc.statements) ??
    read().filter(
      ({ words, numbers, text }) => words.size + Math.min(1, numbers.length) >= MIN_WORDS && !NO_FACT.test(text),
    );
  known.set(doc.statements, sayings);
  return sayings.map(({ statement, text, words, negations, numbers, tools }) => ({
    doc,
    statement,
    text,
    words,
    negations,
    numbers,
    tools,
  }));
}

/** Whether a saying is a topic's fact, or all of it. */
export const isLead = ({ doc, statement }: Saying): boolean =>
  doc.kind === 'topic' && (!statement || statement === doc.statements.find(({ block }) => block.kind !== 'section'));

/** Only what Claude can get together can repeat or contradict. */
function meet({ snapshot }: Material, a: Saying, b: Saying): boolean {
  const [one, other] = [a.doc, b.doc];
  // In one file, the same short line under two headings speaks of two things.
  if (one === other) {
    return one.kind !== 'topic' && (a.words.size > 7 || a.statement?.context.join() === b.statement?.context.join());
  }
  if (one.kind === 'instruction' && other.kind === 'instruction') {
    return [one, other].some(({ file }) => snapshot.startup.includes(file));
  }
  if (one.kind === 'instruction' || other.kind === 'instruction') return true;
  return one.store === other.store && [a, b].every((saying) => saying.doc.kind !== 'topic' || isLead(saying));
}

const pairs = new WeakMap<object, Pair<Saying>[]>();

/** In the order of `docs`, so an instruction comes before a memory. */
export function pairsOf(material: Material): Pair<Saying>[] {
  // A line inside a topic is only compared with instructions, and those all come earlier.
  const found =
    pairs.get(material.docs) ??
    alikePairs(
      material.docs.flatMap(sayingsOf),
      MIN_LIKENESS,
      (a, b) => meet(material, a, b),
      (one) => one.doc.kind !== 'topic' || isLead(one),
    );
  pairs.set(material.docs, found);
  return found;
}
