import type { Setup } from '../../loading/setup';
import { excerpted } from '../../secrets/secrets';
import type { Claim } from './claims';
import type { Doc } from './documents';
import type { Codebase, Gone, Verdict } from './evidence';
import { pathJudge } from './paths';
import { scriptJudge } from './scripts';

/** Gives nothing for what turns out not to be a claim about this code. */
export type Judge = (doc: Doc, claim: Claim) => Verdict | undefined;

export function judgeBy(setup: Setup, codebase: Codebase): Judge {
  const [judgePath, judgeScript] = [pathJudge(setup, codebase), scriptJudge(setup, codebase)];
  function judgeName(name: string): Verdict {
    const [found, removal] = [codebase.names.get(name), codebase.history?.names.get(name)];
    if (found) {
      return { status: 'confirmed', place: { ...found, path: setup.machine.paths.join(codebase.top, found.path) } };
    }
    return removal ? { status: 'gone', removal } : { status: 'not found' };
  }
  return (doc, { kind, name, isSure }) => {
    const verdict =
      kind === 'path' ? judgePath(doc, name) : kind === 'script' ? judgeScript(name, isSure) : judgeName(name);
    return verdict?.status === 'not found' && !isSure ? undefined : verdict;
  };
}

/** The evidence that something is gone, as words that follow its name. */
export function describeRemoval({ kind }: Claim, { removal: { commit, path, to }, successor }: Gone): string {
  const when = `in ${commit.hash.slice(0, 7)} ("${excerpted(commit.subject, 50)}", ${commit.date})`;
  if (kind === 'path') {
    return to === undefined
      ? `was deleted ${when}${successor ? `, and ${successor} is there now` : ''}`
      : `was renamed to ${to} ${when}`;
  }
  return `was removed from ${path} ${when}${kind === 'script' ? '' : ', and is nowhere in the code now'}`;
}
