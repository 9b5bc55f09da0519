// Finds pairs of statements that say nearly the same, for the rules on duplicates and conflicts.
import { textAt, type Doc, type Statement } from '../claims/documents';
import { LIST_MARKER } from '../markdown/outline';
import type { Material } from './finding';
import { itemOf } from './pruning';

/** A statement, or with none a whole topic. */
export interface Saying {
  readonly doc: Doc;
  readonly statement: Statement | undefined;
  readonly text: string;
  /** Its words, less those below and those that carry nothing. */
  readonly words: ReadonlySet<string>;
  /** What a contradiction would differ in, each in order. */
  readonly negations: number;
  readonly numbers: readonly string[];
  readonly tools: readonly string[];
}

const TOOL_KINDS = [
  'npm pnpm yarn bun',
  'jest vitest mocha ava jasmine',
  'pip uv poetry pipenv conda',
  'eslint biome oxlint tslint',
  'black ruff flake8 pylint',
  'pytest unittest',
  'webpack vite rollup esbuild parcel',
  'playwright cypress puppeteer selenium',
  'postgres postgresql mysql sqlite mariadb mongodb',
  'docker podman',
  'maven gradle',
  'tabs spaces',
  'rebase merge squash',
];
const TOOLS = new Map(TOOL_KINDS.flatMap((kind) => kind.split(' ').map((tool) => [tool, `tool:${kind}`])));
const FILLER = new Set(
  'a all also always an and any are as at be do does for in is it its must of on please should that the this to we when with you'.split(
    ' ',
  ),
);
const NEGATION =
  /n['’]t\b|\b(?:not|never|no|avoid|without|cannot|nicht|nie|kein\w*|jamais|pas|nunca)\b|(?<!\p{L})(?:не|никогда)(?!\p{L})|ない|ません|禁止|不要|不|勿|않|금지|말 것/gu;
/** Beside kanji, hiragana are endings and particles. */
const PARTICLES = /(?<=[\p{sc=Han}\p{sc=Katakana}ー])\p{sc=Hiragana}+/gu;
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+|\d+(?:\.\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])[\p{L}\p{M}\p{N}_])+/gu;

function sayingOf(doc: Doc, statement: Statement | undefined, written: string): Saying {
  const text = written.replace(LIST_MARKER, '').trim();
  const plain = text.normalize('NFKC').toLowerCase();
  const [words, numbers, tools] = [new Set<string>(), [] as string[], [] as string[]];
  for (const token of plain.replace(NEGATION, ' ').replace(PARTICLES, ' ').match(TOKEN) ?? []) {
    const tool = TOOLS.get(token);
    if (/^\d/.test(token)) numbers.push(token);
    else if (tool) words.add(tool).add(`${tool}:${tools.push(token) > 1 ? 'again' : ''}`);
    // Scripts without spaces between words are compared by pairs of characters.
    else if (/^[\u0E00-\u0E7F\u3040-\uD7FF]./.test(token)) {
      for (let at = 1; at < token.length; at++) words.add(token.slice(at - 1, at + 1));
    } else if (!FILLER.has(token)) words.add(token.replace(/(?<=\p{L}{3})s$/u, ''));
  }
  return { doc, statement, text, words, numbers, tools, negations: plain.match(NEGATION)?.length ?? 0 };
}

/** A lone path or import, a line of a table of contents, a date stamp and a letterhead. */
const NO_FACT =
  /^(?:[!-~]+|\*\*(?:From|To|Author|Date|Status)\b[^]*|\[.*\]\(#\S*\)|[\w *]+:.{0,15}20\d\d[\d-]*\W*(?:\n.{0,40})*)$/;

const MIN_WORDS = 3;
const MIN_LIKENESS = 0.75;

const known = new WeakMap<object, Omit<Saying, 'doc'>[]>();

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
  return sayings.map((saying) => ({ ...saying, doc }));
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

export interface Pair {
  /** In the order of `docs`, so an instruction comes before a memory. */
  readonly first: Saying;
  readonly second: Saying;
  /** How many words they share. */
  readonly shared: number;
}

function findPairs(material: Material): Pair[] {
  const sayings = material.docs.flatMap(sayingsOf);
  const uses = new Map<string, number>();
  for (const { words } of sayings) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);

  // Two sets that are this alike share one of their rarest few words, so only those are indexed.
  const index = new Map<string, Saying[]>();
  return sayings.flatMap((second) => {
    const rarest = [...second.words]
      .sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1))
      .slice(0, Math.floor(second.words.size * (1 - MIN_LIKENESS)) + 1);
    const candidates = new Set(rarest.flatMap((word) => index.get(word) ?? []));
    // A line inside a topic is only compared with instructions, and those all come earlier.
    for (const word of second.doc.kind === 'topic' && !isLead(second) ? [] : rarest) {
      const holders = index.get(word) ?? [];
      // Past this many, another copy has enough to be matched with.
      if (holders.length < 50) index.set(word, [...holders, second]);
    }
    return [...candidates].flatMap((first) => {
      if (!meet(material, first, second)) return [];
      const shared = [...first.words].filter((word) => second.words.has(word)).length;
      return shared / (first.words.size + second.words.size - shared) >= MIN_LIKENESS
        ? [{ first, second, shared }]
        : [];
    });
  });
}

const pairs = new WeakMap<object, Pair[]>();

export function pairsOf(material: Material): Pair[] {
  const found = pairs.get(material.docs) ?? findPairs(material);
  pairs.set(material.docs, found);
  return found;
}

/** What two like sayings disagree in. */
export function differenceOf({ first, second }: Pair): 'negation' | 'numbers' | 'tools' | undefined {
  const differ = (key: 'numbers' | 'tools'): boolean => first[key].join() !== second[key].join();
  return differ('tools')
    ? 'tools'
    : differ('numbers')
      ? 'numbers'
      : first.negations === second.negations
        ? undefined
        : 'negation';
}
