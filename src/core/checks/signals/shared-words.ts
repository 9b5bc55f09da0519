// Finds the later commit that is about the same thing as a sentence, by the rare words that both have.
import { cached } from '../../base/cache';
import { tokenizeText } from '../../model/alike';
import type { Change, RecentChanges } from '../claims/evidence';

/** The name of a piece of work, such as `#147`, `AC-043`, `P18b` or "phase 3". */
const WORK_ID =
  /#\d{2,6}\b|\b[A-Z]{1,6}-\d{1,5}\b|\b[A-Z]\d{1,2}[a-z]?\b|\b(?:[Pp]hase|[Ww]ave|[Ss]print|[Mm]ilestone)[ -]\d+[a-z]?\b/g;

/** The place between two words of a name such as `sumCart` or `sum_cart`. */
const WORD_BREAK = /(?<=[a-z])(?=[A-Z])|_/g;

/** An ending that doesn't change what a word is about. */
const ENDING = /(?<=\p{L}{3})(?:ing|ed|ion|e)$/u;

/** A word that any two texts may share: a very short one, a function word, or what stands for a kind of tool. */
const COMMON_WORD =
  /^tool:|^(?:[a-z]{1,2}|but|from|has|have|into|now|one|only|out|still|than|their|then|there|was|were|what|which|will|yet)$/;

/** The words of a text, and the names of work in it. The latter start with a `#`. */
export function termsOf(text: string): Set<string> {
  const ids = (text.match(WORK_ID) ?? []).map((id) => `#${id.toLowerCase().replace(' ', '-')}`);
  const { words, tools } = tokenizeText(text.replace(WORK_ID, ' ').replace(WORD_BREAK, ' '));
  const stems = [...words, ...tools].flatMap((word) => (COMMON_WORD.test(word) ? [] : word.replace(ENDING, '')));
  return new Set([...ids, ...stems]);
}

/** A word that more than this share of the commits have says little. */
const RARE = 0.03;

/** The start of a subject such as `fix(cart): `, whose first word is no part of what was done. */
const COMMIT_TYPE = /^\w+(?=(?:\([^)]*\))?!?:)/;

/** The commits by the terms of their subjects, without the terms that too many of them have. */
const commitsByTerm = cached(({ commits }: RecentChanges) => {
  const byTerm = new Map<string, Change[]>();
  for (const commit of commits) {
    for (const term of termsOf(commit.subject.replace(COMMIT_TYPE, ''))) {
      const list = byTerm.get(term) ?? [];
      list.push(commit);
      byTerm.set(term, list);
    }
  }
  const most = Math.max(4, commits.length * RARE);
  return new Map([...byTerm].filter(([term, list]) => list.length <= (term.startsWith('#') ? 3 * most : most)));
});

/** A short name of work such as "Q5" is used again and again, so it counts as one word. Any other counts as three. */
const worthOf = (term: string): number => (term.startsWith('#') && term.length > 3 ? 3 : 1);

/** How many rare words show that a text is about the same as a sentence. A long one shares two by chance. */
const enoughFor = (terms: ReadonlySet<string>): number => (terms.size <= 12 ? 2 : 3);

/** Of the commits that `isCandidate` allows, the earliest one that shares the most terms, if that is enough. */
export function bestMatch(changes: RecentChanges, terms: ReadonlySet<string>, isCandidate: (one: Change) => boolean) {
  const index = commitsByTerm(changes);
  const shared = new Map<Change, number>();
  for (const term of terms) {
    for (const commit of index.get(term) ?? []) shared.set(commit, (shared.get(commit) ?? 0) + worthOf(term));
  }
  const matches = [...shared].flatMap(([commit, worth]) =>
    worth >= enoughFor(terms) && isCandidate(commit) ? { commit, worth } : [],
  );
  return matches.sort((a, b) => b.worth - a.worth || a.commit.time - b.commit.time)[0];
}
