import { countLineBreaks, type FileLine } from '../../base/text';
import { maskSecrets } from '../../secrets/secrets';
import { codeClaimsOf, type CodeClaim } from './claims';
import type { ClaimVerdict } from './evidence';
import { textAt, type FileToCheck } from './files-to-check';
import { describeRemoval, type ClaimJudge } from './verdicts';

/** One claim with what the code says of it. */
export interface VerifiedClaim {
  readonly text: string;
  readonly status: ClaimVerdict['status'];
  /** Words that follow the claim. */
  readonly evidence: string;
  /** The code that confirms it, or else the claim itself. */
  readonly place: FileLine;
}

/** The lines of a file, from 0 and up to `end`. */
export interface LinesToVerify {
  readonly path: string;
  readonly start: number;
  readonly end: number;
}

const ORDER: readonly ClaimVerdict['status'][] = ['gone', 'not found', 'confirmed'];

type Label = (path: string) => string;

function describePlace({ kind }: CodeClaim, text: string, { path, line }: FileLine, label: Label): string {
  const name = label(path);
  if (name === text) return 'exists';
  return kind === 'path' ? `is at ${name}` : `is in ${name}:${line + 1}`;
}

function verifyClaim(doc: FileToCheck, claim: CodeClaim, judge: ClaimJudge, label: Label): VerifiedClaim | undefined {
  const verdict = judge(doc, claim);
  if (!verdict) return undefined;
  const text = textAt(doc, claim);
  const { status } = verdict;
  if (status === 'confirmed') {
    const { place } = verdict;
    // A link to another memory claims nothing about the code.
    if ('store' in doc && doc.store.topics.has(place.path)) return undefined;
    return { text, status, place, evidence: describePlace(claim, text, place, label) };
  }
  const place = { path: doc.path, line: countLineBreaks(doc.source.slice(0, claim.from)) };
  return { text, status, place, evidence: status === 'gone' ? describeRemoval(claim, verdict) : 'is not in the code' };
}

/** The claims in some lines, without any that is part of a secret. */
function claimsIn(doc: FileToCheck, { start, end }: LinesToVerify): CodeClaim[] {
  const shown = maskSecrets(doc.source);
  return codeClaimsOf(doc).filter((claim) => {
    const line = claim.passage.block.start;
    return line >= start && line < end && shown.includes(textAt(doc, claim));
  });
}

/** Judges each claim of some lines once. Those that are gone come first. */
export function verifyClaims(
  docs: readonly FileToCheck[],
  judge: ClaimJudge,
  label: Label,
  scopes: readonly LinesToVerify[],
): VerifiedClaim[] {
  const all = scopes.flatMap((scope) => {
    const doc = docs.find(({ path }) => path === scope.path);
    return doc ? claimsIn(doc, scope).flatMap((claim) => verifyClaim(doc, claim, judge, label) ?? []) : [];
  });
  return all
    .filter((one, index) => all.findIndex(({ text }) => text === one.text) === index)
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
}
