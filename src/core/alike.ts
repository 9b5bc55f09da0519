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
  const uses = new Map<string, { count: number; rank: number }>();
  const wordsIn = sayings.map(({ words }) =>
    [...words].map((word) => {
      const use = uses.get(word) ?? { count: 0, rank: 0 };
      if (use.count++ === 0) uses.set(word, use);
      return use;
    }),
  );
  const rarestFirst = [...uses].sort(([a, one], [b, other]) => one.count - other.count || (a < b ? -1 : 1));
  for (const [rank, [, use]] of rarestFirst.entries()) use.rank = rank;

  // Two sets that are this alike share one of their rarest few words, so only those are indexed.
  const index = rarestFirst.map((): { saying: T; size: number; metBy?: T }[] => []);
  const pairs: Pair<T>[] = [];
  for (const [at, second] of sayings.entries()) {
    const { size } = second.words;
    const ranks = new Uint32Array(wordsIn[at]?.map(({ rank }) => rank) ?? []).sort();
    const own = leads(second) ? { saying: second, size, metBy: second } : undefined;
    for (const rank of ranks.subarray(0, Math.floor(size * (1 - likeness)) + 1)) {
      const holders = index[rank] ?? [];
      for (const holder of holders) {
        if (holder.metBy === second || Math.min(size, holder.size) / Math.max(size, holder.size) < likeness) continue;
        holder.metBy = second;
        const shared = sharedBy(holder.saying, second, likeness);
        if (shared !== undefined && canMeet(holder.saying, second)) {
          pairs.push({ first: holder.saying, second, shared });
        }
      }
      // Past this many, another copy has enough to be matched with.
      if (own && holders.length < 50) holders.push(own);
    }
  }
  return pairs;
}

/** How many words two texts share, if they are this alike. */
function sharedBy({ words: ours }: Words, { words: theirs }: Words, likeness: number): number | undefined {
  let shared = ours.size;
  for (const word of ours) {
    if (!theirs.has(word)) shared--;
    if (shared / (ours.size + theirs.size - shared) < likeness) return undefined;
  }
  return shared;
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
