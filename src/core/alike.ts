// Finds texts that say nearly the same, by the words that they share.
import { LIST_MARKER } from './markdown/outline';

export interface Words {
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

export function wordsOf(written: string): Words {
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
  return { text, words, numbers, tools, negations: plain.match(NEGATION)?.length ?? 0 };
}

export interface Pair<T extends Words> {
  /** The earlier of the two. */
  readonly first: T;
  readonly second: T;
  /** How many words they share. */
  readonly shared: number;
}

/** The pairs that share at least this part of their words and that `canMeet`. Only one that `leads` can be a pair's first. */
export function alikePairs<T extends Words>(
  sayings: readonly T[],
  likeness: number,
  canMeet: (a: T, b: T) => boolean,
  leads: (one: T) => boolean = () => true,
): Pair<T>[] {
  const uses = new Map<string, number>();
  for (const { words } of sayings) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);

  // Two sets that are this alike share one of their rarest few words, so only those are indexed.
  const index = new Map<string, T[]>();
  return sayings.flatMap((second) => {
    const rarest = [...second.words]
      .sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1))
      .slice(0, Math.floor(second.words.size * (1 - likeness)) + 1);
    const candidates = new Set(rarest.flatMap((word) => index.get(word) ?? []));
    for (const word of leads(second) ? rarest : []) {
      const holders = index.get(word) ?? [];
      // Past this many, another copy has enough to be matched with.
      if (holders.length < 50) index.set(word, [...holders, second]);
    }
    return [...candidates].flatMap((first) => {
      if (!canMeet(first, second)) return [];
      const shared = [...first.words].filter((word) => second.words.has(word)).length;
      return shared / (first.words.size + second.words.size - shared) >= likeness ? [{ first, second, shared }] : [];
    });
  });
}

/** What two like sayings disagree in. */
export function differenceOf({ first, second }: Pair<Words>): 'negation' | 'numbers' | 'tools' | undefined {
  const differ = (key: 'numbers' | 'tools'): boolean => first[key].join() !== second[key].join();
  return differ('tools')
    ? 'tools'
    : differ('numbers')
      ? 'numbers'
      : first.negations === second.negations
        ? undefined
        : 'negation';
}
