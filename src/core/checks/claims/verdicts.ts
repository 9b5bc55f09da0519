import type { Setup } from '../../loading/setup';
import { maskedExcerpt } from '../../secrets/secrets';
import type { CodeClaim } from './claims';
import type { ClaimVerdict, CodebaseFacts, Gone } from './evidence';
import type { FileToCheck } from './files-to-check';
import { createPathJudge } from './paths';
import { createScriptJudge } from './scripts';

/** Says whether the code confirms a claim. Gives nothing for what turns out not to be a claim about this code. */
export type ClaimJudge = (doc: FileToCheck, claim: CodeClaim) => ClaimVerdict | undefined;

/** Makes the function that judges claims against this code and its history. */
export function createClaimJudge(setup: Setup, codebase: CodebaseFacts): ClaimJudge {
  const judgePath = createPathJudge(setup, codebase);
  const judgeScript = createScriptJudge(setup, codebase);

  function judgeName(name: string): ClaimVerdict {
    const found = codebase.names.get(name);
    if (found) {
      return { status: 'confirmed', place: { ...found, path: setup.machine.paths.join(codebase.top, found.path) } };
    }
    const removal = codebase.history?.names.get(name);
    return removal ? { status: 'gone', removal } : { status: 'not found' };
  }

  function judgeByKind(doc: FileToCheck, { kind, name, isSure }: CodeClaim): ClaimVerdict | undefined {
    if (kind === 'path') return judgePath(doc, name);
    if (kind === 'script') return judgeScript(name, isSure);
    return judgeName(name);
  }

  return (doc, claim) => {
    const verdict = judgeByKind(doc, claim);
    // A name or a script may stand in a file that a sparse checkout leaves out.
    if (claim.kind !== 'path' && verdict?.status !== 'confirmed' && codebase.unread?.notCheckedOut.length) {
      return undefined;
    }
    return verdict?.status === 'not found' && !claim.isSure ? undefined : verdict;
  };
}

/** The evidence that something is gone, as words that follow its name. */
export function describeRemoval({ kind }: CodeClaim, { removal: { commit, path, to }, successor }: Gone): string {
  const when = `in ${commit.hash.slice(0, 7)} ("${maskedExcerpt(commit.subject, 50)}", ${commit.date})`;
  if (kind === 'script') return `was removed from ${path} ${when}`;
  if (kind !== 'path') return `was removed from ${path} ${when}, and is nowhere in the code now`;
  if (to !== undefined) return `was renamed to ${to} ${when}`;
  return successor ? `was deleted ${when}, and ${successor} is there now` : `was deleted ${when}`;
}
