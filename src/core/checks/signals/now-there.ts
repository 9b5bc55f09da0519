// Things that a topic says are missing, and that the code has now.
import { codeClaimsOf, type CodeClaim } from '../claims/claims';
import { textAt, type TopicToCheck } from '../claims/files-to-check';
import { MAX_FINDINGS_PER_FILE } from '../shared/check';
import { fileOf } from './later-commits';
import type { Signal } from './signal';

/** Words after a name that say that it isn't there, such as "doesn't exist" or "is not yet written". */
const IS_MISSING =
  /^(?:\(\))?[`* ]{1,4}(?:(?:still )?(?:does not|doesn't) (?:yet )?exist(?: yet)?|(?:is )?(?:still missing|not (?:yet )?(?:created|written|implemented)(?: yet)?))\s*(?:[.,;(—]|$)/i;

/** The start of a sentence such as "There is no x yet", and its end. "No x changes" is about something else. */
const THERE_IS_NO = /(?:^\W*|\bthere(?: is|'s) (?:still )?)no [`*]{0,3}$/i;
const NOTHING_MORE = /^(?:\(\))?[`*]{0,3}(?: file)?(?: yet\b| exists?\s*(?:yet\b|[.,;(—]|$))/i;

function saysMissing({ source }: TopicToCheck, { sentence, from, to }: CodeClaim): boolean {
  const after = source.slice(to, Math.min(sentence.to, to + 80));
  if (IS_MISSING.test(after)) return true;
  return NOTHING_MORE.test(after) && THERE_IS_NO.test(source.slice(Math.max(sentence.from, from - 40), from));
}

/** A file or a name that is said not to exist is in the code. */
export const nowThere: Signal = (input, doc) =>
  codeClaimsOf(doc)
    .filter((claim) => claim.sentence.kind !== 'code' && saysMissing(doc, claim))
    .slice(0, MAX_FINDINGS_PER_FILE)
    .flatMap((claim) => {
      const file = fileOf(input, doc, claim);
      // A comment may only say the same as the topic.
      if (file === undefined || (claim.kind !== 'path' && input.codebase?.names.get(claim.name)?.isComment)) return [];
      const evidence = claim.kind === 'path' ? `the project has ${file}` : `${file} has that name`;
      return [
        { place: claim, message: `It says that ${textAt(doc, claim)} is missing, but ${evidence}.`, weight: 0.6 },
      ];
    });
