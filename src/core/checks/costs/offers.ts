// All the moves that make instructions load later. They are found together, so that no text is offered twice.
import { cached } from '../../base/cache';
import type { Span } from '../../base/text';
import { MAX_FINDINGS_PER_FILE, type CheckFunction, type CheckInput } from '../shared/check';
import { hasRepeatedSection } from './copies';
import { AGENT_FILE, importOffers, nameAsWords } from './imports';
import { noteOffers } from './notes';
import type { InstructionsToCheck, Offer } from './offer';
import { createNamer, placesFor } from './places';
import { isRule, pagesOf, ruleOffer } from './rules';
import { sectionOffers } from './sections';
import { CONVENTION_HEADING } from './wording';

/** A key of the frontmatter with which an author has tried to say when a rule loads. */
const LOADING_KEY = /^(?:paths?|globs?|applyTo|alwaysApply|include|fileMatchPattern)[ \t]*:/im;

const saysWhenItLoads = (doc: InstructionsToCheck): boolean =>
  isRule(doc) && doc.source.trimStart().startsWith('---') && LOADING_KEY.test(doc.source);

/** A README or another document that is imported is written for people too, so its sections stay where they are. */
const isWrittenForClaude = (input: CheckInput, { file, path }: InstructionsToCheck): boolean =>
  file.importers.length === 0 ||
  AGENT_FILE.test(path) ||
  /[/\\]\.claude[/\\]/.test(path) ||
  CONVENTION_HEADING.test(nameAsWords(input, path));

const startupDocsOf = ({ docs, snapshot }: CheckInput): InstructionsToCheck[] =>
  docs.filter((doc) => doc.kind === 'instruction').filter(({ file }) => snapshot.startup.includes(file));

function findInstructionOffers(input: CheckInput): Offer[] {
  const { snapshot, isCompared } = input;
  // An offer is a hint, and a change is only checked for what can fail it.
  if (isCompared) return [];
  const docs = startupDocsOf(input);
  const editable = docs.filter(
    (doc) => doc.editable && (doc.isAboutProject || doc.file.layer === 'global') && !saysWhenItLoads(doc),
  );
  const offers = importOffers(input, editable);
  const linked = new Set(offers.flatMap(({ takes }) => takes.map(({ path }) => path)));
  const namer = createNamer(snapshot);
  const earlier: InstructionsToCheck[] = [];
  for (const doc of docs.filter(({ path }) => !linked.has(path))) {
    const places = editable.includes(doc) && isWrittenForClaude(input, doc) ? placesFor(snapshot, doc) : undefined;
    const whole = places && ruleOffer(input, doc, places, namer);
    if (whole) {
      offers.push(whole);
      continue;
    }
    if (places) offers.push(...sectionOffers({ input, doc, earlier, places, namer }).slice(0, MAX_FINDINGS_PER_FILE));
    earlier.push(doc);
  }
  return offers;
}

/**
 * After a save, the first result goes by the same reading of the project's files as before. So its offers only differ
 * if a start-up file, a skill, a command or a subagent's definition does.
 */
const inputsOfOffers = cached(({ snapshot, docs, codebase }: CheckInput): [object, ...string[]] => [
  codebase ?? docs,
  ...pagesOf(snapshot).flatMap(({ path, source }) => [path, source]),
]);

const instructionOffersOf = cached(findInstructionOffers, inputsOfOffers);

const offersOf = cached(
  (input: CheckInput) => [...instructionOffersOf(input), ...input.docs.flatMap((doc) => noteOffers(input, doc))],
  (input) => [input.docs, input.codebase],
);

/** Copies are asked for without the other offers too. Most projects have none, which is quick to tell. */
const hasCopies = cached((input: CheckInput) => hasRepeatedSection(input, startupDocsOf(input)), inputsOfOffers);

const offersOfKind = (input: CheckInput, kind: Offer['kind']): Offer[] =>
  kind === 'copy' && !hasCopies(input) ? [] : offersOf(input).filter((offer) => offer.kind === kind);

/** The function of the check that reports the offers of one kind. */
export const reportOffers =
  (kind: Offer['kind']): CheckFunction =>
  (input) =>
    offersOfKind(input, kind).map(({ report }) => report);

/** The parts of a file that some offer would take out of the start. */
export function offeredSpans(input: CheckInput, path: string, kind?: Offer['kind']): Span[] {
  return (kind ? offersOfKind(input, kind) : offersOf(input))
    .flatMap(({ takes }) => takes)
    .flatMap((part) => (part.path === path ? (part.span ?? { from: 0, to: Infinity }) : []));
}
