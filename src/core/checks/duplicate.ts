import { agree } from '../model/alike';
import { textAt } from './claims/documents';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, type Report } from './shared/report';
import { isLead, pairsOf, type ComparedText } from './similarity/likeness';
import { nameOf, placeOf, pruneComparedText, showBoth, spanOf } from './similarity/pairs';

/** Of the words of the shorter, the share that the other must have. Less, and they are twins about two things. */
const MIN_COVERED = 0.9;

/** Names in backticks are what a statement is about. */
const codeIn = ({ text }: ComparedText): string[] => text.match(/`[^`\n]+`/g)?.map((code) => code.slice(1, -1)) ?? [];

/** Two procedures may share a step, and neither works without it. */
const isStep = ({ doc, passage }: ComparedText): boolean =>
  passage !== undefined &&
  [...passage.context, textAt(doc, passage)].some((text) => /^\s*\d+[.)] |^#\W*step\b/i.test(text));

const bare = ({ text }: ComparedText): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s*_`.,;:!。、"'-]+/g, '');

/** The copy is the memory rather than the instruction, the narrower file rather than the wider, or the one that says less. */
function copyFirst(first: ComparedText, second: ComparedText): [copy: ComparedText, original: ComparedText] {
  const isWhole = ({ doc, passage }: ComparedText): boolean => doc.kind !== 'topic' || !passage;
  const areMemories = first.doc.kind !== 'instruction';
  const saysLess = isWhole(first) === isWhole(second) ? first.words.size < second.words.size : isWhole(first);
  const isUnlisted =
    first.doc.kind === 'topic' &&
    !first.doc.topic.item &&
    second.doc.kind === 'topic' &&
    second.doc.topic.item !== undefined;
  return (areMemories || first.doc === second.doc) &&
    (saysLess || (isUnlisted && first.words.size === second.words.size))
    ? [first, second]
    : [second, first];
}

/** Most lines take part of their meaning from their place, and a word that only one of two has may be the point. */
function isPlainCopy(copy: ComparedText, original: ComparedText, shared: number): boolean {
  const { doc, passage, words } = copy;
  if (shared < Math.max(words.size, original.words.size) && !(isLead(copy) && shared === words.size)) return false;
  // The same names in another order make another rule.
  const inCommon = (one: ComparedText, other: ComparedText): string => {
    const names = new Set(codeIn(other));
    return codeIn(one)
      .filter((name) => names.has(name))
      .join();
  };
  if (inCommon(copy, original) !== inCommon(original, copy)) return false;
  if (doc === original.doc) return passage?.context.join() === original.passage?.context.join();
  const isNested = passage?.context.some((text) => !/^#{1,2} /.test(text)) === true;
  const isDetail = doc.kind === 'instruction' ? doc.file.importers.length > 0 : doc.kind === 'topic' && !isLead(copy);
  return words.size > 11 || !(isNested || isDetail);
}

/** A topic's index line goes with it, and may say something of its own. */
function hookAdds({ doc, text }: ComparedText): boolean {
  const [hook = '', own] = [doc.kind === 'topic' ? doc.topic.listing?.hook : '', text.toLowerCase()];
  return [...new Set(hook.toLowerCase().match(/\p{L}{4,}/gu))].some((word) => !own.includes(word));
}

const findDuplicates: CheckFunction = (input) => {
  const flagged = new Set<object>();
  const keyOf = (compared: ComparedText): object =>
    isLead(compared) ? compared.doc : (compared.passage ?? compared.doc);
  return pairsOf(input).flatMap((pair): Report[] => {
    const [copy, original] = copyFirst(pair.first, pair.second);
    const [shorter, longer] = copy.words.size <= original.words.size ? [copy, original] : [original, copy];
    const isSame =
      agree(pair.first, pair.second) &&
      pair.shared / shorter.words.size >= MIN_COVERED &&
      [...new Set(codeIn(shorter))].every((code) => longer.text.includes(code));
    const isDetail = original.doc.kind === 'instruction' && input.keptAsDetail.has(copy.doc.path);
    // With each copy pointing at one that stays, pruning them all leaves the fact.
    if (!isSame || isDetail || isStep(copy) || flagged.has(keyOf(copy)) || flagged.has(keyOf(original))) return [];
    flagged.add(keyOf(copy));

    const isExact = bare(copy) === bare(original);
    const prune = pruneComparedText(input, copy, isLead(copy) ? 'Prune this topic' : 'Prune this copy');
    const isPlain = isPlainCopy(copy, original, pair.shared);
    const hasMore = isLead(copy) && copy.passage !== undefined;
    // A teammate lacks your global file, a file for some paths isn't always there, and nor is what lies past the cut.
    const alwaysThere = ({ doc }: ComparedText): boolean =>
      doc === copy.doc ||
      (doc.kind === 'instruction'
        ? copy.doc.kind !== 'instruction' && input.snapshot.startup.includes(doc.file)
        : doc.store.index?.cut.line === undefined && (doc.kind === 'index' || doc.topic.item !== undefined));
    return [
      {
        ...at(copy.doc, spanOf(copy)),
        subject: copy.doc.kind === 'topic' && isLead(copy) ? copy.doc.topic.title : copy.text,
        message: `${hasMore ? 'Its first paragraph' : 'It'} says ${isExact ? 'the same' : 'nearly the same'} as ${nameOf(input, original)}.`,
        isHint: !isPlain,
        other: placeOf(original),
        isCertain: isExact && isPlain && !hasMore && !hookAdds(copy) && alwaysThere(original),
        identity: `${copy.text}\n${original.text}`,
        fixes: [
          ...(hasMore ? [showBoth(original), ...prune] : [...prune, showBoth(original)]),
          ...pruneComparedText(input, original, isLead(original) ? 'Prune the other topic' : 'Prune the other'),
        ],
      },
    ];
  });
};

export const duplicate = defineCheck({
  name: 'duplicate',
  help: 'The same fact twice',
  severity: 'warning',
  group: 'copies',
  word: 'duplicate',
  hasProseSubject: true,
  isPrunable: true,
  run: findDuplicates,
});
