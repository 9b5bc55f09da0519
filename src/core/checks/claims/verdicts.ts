import type { Setup } from '../../loading/setup';
import { excerpted } from '../../secrets/secrets';
import type { Claim } from './claims';
import type { Doc } from './documents';
import type { Codebase, Gone, Verdict } from './evidence';
import { pathJudge } from './paths';
import { scriptJudge } from './scripts';

/** Says whether the code confirms a claim. Gives nothing for what turns out not to be a claim about this code. */
export type Judge = (doc: Doc, claim: Claim) => Verdict | undefined;

/** Makes the function that judges claims against this code and its history. */
export function judgeBy(setup: Setup, codebase: Codebase): Judge {
  const judgePath = pathJudge(setup, codebase);
  const judgeScript = scriptJudge(setup, codebase);

  function judgeName(name: string): Verdict {
    const found = codebase.names.get(name);
    if (found) {
      return { status: 'confirmed', place: { ...found, path: setup.machine.paths.join(codebase.top, found.path) } };
    }
    const removal = codebase.history?.names.get(name);
    return removal ? { status: 'gone', removal } : { status: 'not found' };
  }

  function judgeByKind(doc: Doc, { kind, name, isSure }: Claim): Verdict | undefined {
    if (kind === 'path') return judgePath(doc, name);
    if (kind === 'script') return judgeScript(name, isSure);
    return judgeName(name);
  }

  return (doc, claim) => {
    const verdict = judgeByKind(doc, claim);
    return verdict?.status === 'not found' && !claim.isSure ? undefined : verdict;
  };
}

/** The evidence that something is gone, as words that follow its name. */
export function describeRemoval({ kind }: Claim, { removal: { commit, path, to }, successor }: Gone): string {
  const when = `in ${commit.hash.slice(0, 7)} ("${excerpted(commit.subject, 50)}", ${commit.date})`;
  if (kind === 'script') return `was removed from ${path} ${when}`;
  if (kind !== 'path') return `was removed from ${path} ${when}, and is nowhere in the code now`;
  if (to !== undefined) return `was renamed to ${to} ${when}`;
  return successor ? `was deleted ${when}, and ${successor} is there now` : `was deleted ${when}`;
}
