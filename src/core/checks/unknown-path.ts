// A path that the repository never had is often an example, or is in another project. But whoever has just written one
// can tell at a glance, so this check runs only on a change.
import { visibleToGit } from '../edits/git-ignore';
import { codeClaimsOf, type CodeClaim } from './claims/claims';
import type { CodebaseFacts } from './claims/evidence';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { countsOnUnknownPath } from './claims/in-definitions';
import { isAmongExamples, isRecord, isSaidOfToday } from './claims/may-be-right';
import { withoutNames } from './claims/removal-wording';
import { MAY_NOT_EXIST, PLACEHOLDER } from './missing-file';
import { defineCheck, type CheckInput } from './shared/check';
import { firstProblemsOf } from './shared/for-each-file';
import { locationOf, openFileFix, type CheckReport } from './shared/report';
import { withDefinitions } from './shared/with-definitions';

function isSaidToExist(doc: FileToCheck, claim: CodeClaim): boolean {
  if (claim.sentence.kind === 'code' || PLACEHOLDER.test(claim.name)) return false;
  if (MAY_NOT_EXIST.test(withoutNames(textAt(doc, claim.sentence)))) return false;
  return isSaidOfToday(doc, claim) && !isAmongExamples(claim);
}

/** The top folders that most projects have. */
const USUAL_FOLDER = /^(?:src|lib|docs|tests?|scripts|config)\//;

/**
 * Whether a path starts as one of this repository would. Topics and skills name far more files that are elsewhere than
 * instruction files do, so for them the file's very folder must be here.
 */
function isMeantForHere({ files }: CodebaseFacts, doc: FileToCheck, name: string): boolean {
  const isInstruction = doc.kind === 'instruction';
  const end = isInstruction ? name.indexOf('/') : name.lastIndexOf('/', name.length - 2);
  const folder = name.slice(0, end + 1);
  if (folder === '' || folder === name) return false;
  return (isInstruction && USUAL_FOLDER.test(name)) || files.some((file) => `/${file}`.includes(`/${folder}`));
}

function isUnknown({ snapshot, codebase, judge }: CheckInput, doc: FileToCheck, claim: CodeClaim): boolean {
  if (!codebase || claim.kind !== 'path' || judge?.(doc, claim)?.status !== 'not found') return false;
  if (doc.kind === 'definition' && !countsOnUnknownPath({ snapshot, codebase, judge }, doc, claim)) return false;
  const { machine } = snapshot.setup;
  const path = machine.paths.join(codebase.top, claim.name, claim.name.endsWith('/') ? 'file' : '');
  return isSaidToExist(doc, claim) && isMeantForHere(codebase, doc, claim.name) && visibleToGit(machine, path);
}

function reportsIn(input: CheckInput, doc: FileToCheck): CheckReport[] {
  if (!doc.isAboutProject || (doc.kind === 'topic' && isRecord(doc))) return [];
  const unknown = codeClaimsOf(doc).filter((claim) => isUnknown(input, doc, claim));
  return firstProblemsOf(input, doc, unknown).map((claim) => ({
    ...locationOf(doc, claim),
    subject: claim.name,
    message: `${textAt(doc, claim)} doesn't exist in the repository.`,
    fixes: [openFileFix()],
  }));
}

export const unknownPath = defineCheck({
  name: 'unknown-path',
  help: "A path that a change adds, and that doesn't exist (only with --since and --staged)",
  severity: 'warning',
  group: 'stale',
  word: 'unknown path',
  waitsForCode: true,
  run: withDefinitions((input) => (input.isCompared ? input.docs.flatMap((doc) => reportsIn(input, doc)) : [])),
});
