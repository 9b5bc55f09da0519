// What the checks for stale paths, scripts and symbols share. Their evidence is the code's history.
import { listed } from '../../base/words';
import { isLeadIn } from '../../model/statements';
import { claimsOf, type Claim } from '../claims/claims';
import { textAt, type Doc } from '../claims/documents';
import { isDoubtful, isInLog } from '../claims/doubt';
import type { Verdict } from '../claims/evidence';
import { describesRemoval, words } from '../claims/removal-wording';
import { describeRemoval } from '../claims/verdicts';
import { eachDoc } from './each-doc';
import { MOST_IN_A_FILE, type CheckFunction, type CheckInput } from './check';
import { at, editFix, replaceFix, type Fix, type Report } from './report';
import { keptText } from './kept-text';
import { itemOf, pruneFromList, pruneTopic, pruning } from './pruning';

const MAX_CERTAIN_LENGTH = 200;

/** Whether some text probably says one thing, and no rule that holds without it. */
const saysOneThing = (text: string): boolean =>
  text.length <= MAX_CERTAIN_LENGTH &&
  !/[;；]|[,、，].*[,、，]|\b(?:never|always|must|don't|do not)\b/i.test(words(text));

interface Stale {
  readonly claim: Claim;
  readonly verdict: Exclude<Verdict, { status: 'confirmed' }>;
  /** Whether it is gone, and the text speaks as if it weren't. */
  readonly isProven: boolean;
}

/** A space is written one way in an import, and another in a link. */
const escaped = ({ source }: Doc, { from }: Claim, path: string): string =>
  path.replaceAll(' ', path.startsWith('@') ? '\\ ' : source.endsWith('](', from) ? '%20' : ' ');

/** Whether nothing else needs a claim's statement: no code around it, no items under it, and no "It…" after it. */
function standsAlone(doc: Doc, { passage: { block, sentences }, sentence }: Claim): boolean {
  const next = sentences[sentences.indexOf(sentence) + 1];
  const isReferredTo = next?.kind === 'sentence' && /^(?:Its?|They|This|That|These|Both)\b/.test(textAt(doc, next));
  const hasItems = block.kind === 'item' && block.children.length > 0;
  return sentence.kind !== 'code' && !hasItems && !isReferredTo && !isLeadIn(textAt(doc, sentence));
}

/** Prunes the topic that a claim stands in, or whose index line it stands in. */
function wholeTopic(doc: Doc, { passage }: Claim): Fix[] {
  if (doc.kind === 'instruction') return [];
  const [listing, ...others] = itemOf(doc, passage)?.listings ?? [];
  const topic =
    doc.kind === 'topic' ? doc.topic : doc.store.topics.get(others.length > 0 ? '' : (listing?.link.path ?? ''));
  return topic ? [pruneTopic(doc.store, topic)] : [];
}

/** All that one sentence gets wrong by one check is one finding. */
function report(
  input: CheckInput,
  doc: Doc,
  [first, ...more]: readonly [Stale, ...Stale[]],
  inFile: readonly Stale[],
): Report {
  const { claim, verdict } = first;
  const all = [first, ...more];
  const written = textAt(doc, claim);
  // Once a passage has the new name, it seems to know of the rename. So its other mentions follow in the same step.
  const names = new Set(all.map((one) => one.claim.name));
  const mentions = inFile.filter((one) => one.claim.passage === claim.passage && names.has(one.claim.name));
  const renames = mentions.flatMap((one) =>
    one.verdict.status === 'gone' && one.verdict.replacement
      ? [{ from: one.claim.from, to: one.claim.to, text: escaped(doc, one.claim, one.verdict.replacement) }]
      : [],
  );
  const newPaths = [...new Set(renames.map(({ text }) => text))];
  const rename = replaceFix(newPaths.length > 1 ? 'Use the new paths' : `Use ${newPaths[0] ?? ''}`, doc, renames, {
    summary: `Updated ${newPaths.length > 1 ? 'the paths' : 'the path'} to ${listed(newPaths)}.`,
    loads: written.startsWith('@')
      ? input.snapshot.setup.machine.paths.resolve(
          doc.path,
          '..',
          renames[0]?.text.slice(1).replaceAll('\\ ', ' ') ?? '',
        )
      : undefined,
  });
  const prune = pruning(input, doc, claim.passage, { statement: claim.sentence, span: claim });
  const span = prune?.span;
  const isLive = (other: Claim): boolean => input.judge?.(doc, other)?.status === 'confirmed';
  const takesLive =
    span && claimsOf(doc).some((other) => other.from >= span.from && other.to <= span.to && isLive(other));
  const staleNames = all.map((one) => one.claim);
  const fromList = takesLive ? pruneFromList(doc, claim.sentence, staleNames, prune.fix) : undefined;
  const others = [...new Set(more.map((one) => textAt(doc, one.claim)))].filter((name) => name !== written);
  const evidence =
    verdict.status === 'gone'
      ? describeRemoval(claim, verdict)
      : 'is defined nowhere in this project, though no commit is known to have removed it';
  const isMoved = all.some(
    (one) => one.verdict.status === 'gone' && (one.verdict.removal.to ?? one.verdict.successor) !== undefined,
  );
  const isCertain =
    first.isProven &&
    !isMoved &&
    span !== undefined &&
    !takesLive &&
    saysOneThing(textAt(doc, span)) &&
    !itemOf(doc, claim.passage)?.listings.length &&
    standsAlone(doc, claim);
  return {
    ...at(doc, claim),
    subject: written,
    message: `${written} ${claim.kind === 'script' ? 'runs a script that ' : ''}${evidence}${others.length > 0 ? `; ${listed(others)} ${others.length > 1 ? 'are' : 'is'} gone too` : ''}.`,
    isHint: !all.some(({ isProven }) => isProven),
    isCertain,
    identity: [
      ...claim.passage.context.filter((text) => text.startsWith('#')),
      keptText(doc, claim.passage, claim),
    ].join('\n'),
    fixes: [
      ...(doc.editable && renames.length > 0 ? [rename] : []),
      ...(prune && span ? [fromList ?? prune.fix] : []),
      editFix(),
      ...(prune && !span ? [prune.fix] : wholeTopic(doc, claim)),
    ],
  };
}

function staleIn({ judge, codebase }: CheckInput, doc: Doc, isOwn: (claim: Claim) => boolean): Stale[] {
  let room = MOST_IN_A_FILE;
  const all = claimsOf(doc)
    .filter(isOwn)
    .flatMap((claim) => {
      const verdict = room > 0 ? judge?.(doc, claim) : undefined;
      // Scripts are all defined in a few known files, so there it is worth a hint that one is missing.
      if (!verdict || verdict.status === 'confirmed' || (verdict.status === 'not found' && claim.kind !== 'script')) {
        return [];
      }
      const gone = verdict.status === 'gone' ? verdict : undefined;
      const thing = claim.kind === 'path' ? (gone?.removal.path ?? '') : claim.name;
      const knows = describesRemoval(doc, claim, gone?.replacement);
      if (!knows) room--;
      return [{ claim, verdict, thing, knows }];
    });
  // A topic is about one thing, so if it says once that something is gone, it probably knows that throughout.
  const known = new Set(doc.kind === 'topic' ? all.flatMap(({ thing, knows }) => (knows ? thing : [])) : []);
  const logged = new Set<string>();
  return all.flatMap(({ claim, verdict, thing, knows }) => {
    const inLog = !knows && isInLog(doc, claim);
    if (knows || (inLog && logged.has(thing))) return [];
    if (inLog) logged.add(thing);
    const isWeak = inLog || known.has(thing) || (codebase !== undefined && isDoubtful(doc, claim, codebase));
    return [{ claim, verdict, isProven: verdict.status === 'gone' && !isWeak }];
  });
}

function sentencesIn(all: readonly Stale[]): [Stale, ...Stale[]][] {
  const bySentence = new Map<object, [Stale, ...Stale[]]>();
  for (const stale of all) {
    const others = bySentence.get(stale.claim.sentence);
    bySentence.set(stale.claim.sentence, others ? [...others, stale] : [stale]);
  }
  return [...bySentence.values()];
}

/** Makes a check's function that reports the claims of which `isOwn` is true, where the code no longer bears them out. */
export const findStale = (isOwn: (claim: Claim) => boolean): CheckFunction =>
  eachDoc(
    (input, doc) => {
      const all = doc.isAboutProject && input.judge ? staleIn(input, doc, isOwn) : [];
      return sentencesIn(all).map((stale) => report(input, doc, stale, all));
    },
    ({ judge }, doc) => [judge, doc.isAboutProject],
  );
