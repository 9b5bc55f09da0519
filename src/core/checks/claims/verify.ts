import { countBreaks, type Place } from '../../base/text';
import { masked } from '../../secrets/secrets';
import { claimsOf } from './claims';
import { textAt, type Doc } from './documents';
import type { Verdict } from './evidence';
import { describeRemoval, type Judge } from './verdicts';

/** One claim with what the code says of it. */
export interface Verified {
  readonly text: string;
  readonly status: Verdict['status'];
  /** Words that follow the claim. */
  readonly evidence: string;
  /** The code that confirms it, or else the claim itself. */
  readonly place: Place;
}

/** The lines of a file, from 0 and up to `end`. */
export interface Scope {
  readonly path: string;
  readonly start: number;
  readonly end: number;
}

const ORDER: readonly Verdict['status'][] = ['gone', 'not found', 'confirmed'];

/** Each claim of some lines once, the gone ones first. */
export function verify(
  docs: readonly Doc[],
  judge: Judge,
  label: (path: string) => string,
  scopes: readonly Scope[],
): Verified[] {
  const all = scopes.flatMap(({ path, start, end }) => {
    const doc = docs.find((one) => one.path === path);
    if (!doc) return [];
    const shown = masked(doc.source);
    return claimsOf(doc).flatMap((claim): Verified[] => {
      const [text, { block }] = [textAt(doc, claim), claim.passage];
      const verdict = block.start >= start && block.start < end && shown.includes(text) ? judge(doc, claim) : undefined;
      if (!verdict) return [];
      const { status } = verdict;
      const place = { path, line: countBreaks(doc.source.slice(0, claim.from)) };
      if (status === 'confirmed') {
        // A link to another memory claims nothing about the code.
        const isMemory = 'store' in doc && doc.store.topics.has(verdict.place.path);
        const line = claim.kind === 'path' ? '' : `:${verdict.place.line + 1}`;
        return isMemory
          ? []
          : [
              {
                text,
                status,
                place: verdict.place,
                evidence:
                  label(verdict.place.path) === text
                    ? 'exists'
                    : `is ${claim.kind === 'path' ? 'at' : 'in'} ${label(verdict.place.path)}${line}`,
              },
            ];
      }
      return [
        {
          text,
          status,
          place,
          evidence: status === 'gone' ? describeRemoval(claim, verdict) : 'is not in the code',
        },
      ];
    });
  });
  return all
    .filter((one, at) => all.findIndex(({ text }) => text === one.text) === at)
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
}
