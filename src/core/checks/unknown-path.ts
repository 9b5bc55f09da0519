// A path that the repository never had is often an example, or is in another project. But whoever has just written one
// can tell at a glance, so this check runs only on a change.
import { exists } from '../base/files';
import type { Span } from '../base/text';
import { findAllLinks } from '../markdown/links';
import { codeClaimsOf, isFileName, pathClaimAt, type CodeClaim } from './claims/claims';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { folderVariableOf } from './claims/folder-variables';
import {
  isInQuotationMarks,
  isSaidToBeAbsent,
  mayBeAnothersPath,
  wordsBefore,
  type JudgedProject,
} from './claims/in-definitions';
import { isAmongExamples, isRecord, isSaidOfToday } from './claims/may-be-right';
import { isIgnoredPath, ownFoldersOf } from './claims/paths';
import { findMeantFile } from './claims/typos';
import { isLinkToNothing, PLACEHOLDER } from './missing-file';
import { defineCheck, type CheckInput } from './shared/check';
import { firstProblemsOf } from './shared/for-each-file';
import { locationOf, openFileFix, type CheckReport } from './shared/report';
import { withDefinitions } from './shared/with-definitions';

/** A path that leads nowhere, and the file that it was probably meant to name. */
interface UnknownPath extends Span {
  readonly name: string;
  readonly meant?: string | undefined;
}

/** A made-up name, such as `foo.ts`, `MyButton.tsx` or `ComponentName.tsx`. */
const SAMPLE_NAME =
  /(?:^|\/)(?:(?:[Ff]oo|[Bb]ar|[Bb]az|xyz|example)\b|(?:[Mm]y|[Yy]our)[A-Z_-])|[a-z]Name\b|[-_]name\b/;

/** Words before a path that place it in another repository, make it a branch's name, or make it the target of a copy. */
const NO_FILE_OF_OURS =
  /(?<!\b(?:this|the|our) )\b(?:repo|repository|project)\b|\bbranch|\b(?:copy|rename|move)\b.* to \W*$/i;

/** Claude's notes are full of plans: an open task, or a text in a script whose words for a plan we don't know. */
const MAY_BE_PLAN = /\[ \]|\b(?:todo|tasks?|will|plan(?:ned)?|next)\b|[^\P{L}\p{Script=Latin}]/iu;

/** The top folders that most projects have. */
const USUAL_FOLDER = /^(?:src|lib|docs|tests?|scripts|config)\//;

/** The start of a path that doesn't lead from the root, a drive or the home folder. */
const STARTS_WITH_FOLDER = /^[^/~:]+\//;

/** What stands before a path from the top, or before an import. */
const LEAD = /^[@/]/;

function isSaidToExist(doc: FileToCheck, claim: CodeClaim, path: string): boolean {
  const before = wordsBefore(doc, claim);
  if (PLACEHOLDER.test(path) || SAMPLE_NAME.test(path) || NO_FILE_OF_OURS.test(before)) return false;
  return isSaidOfToday(doc, claim) && !isAmongExamples(claim) && !isSaidToBeAbsent(doc, claim);
}

/** Whether a path names a file as code does: without its extension, with `.js` for `.ts`, or with a member after it. */
function isModuleName(files: readonly string[], path: string): boolean {
  const stem = `/${path.replace(isFileName(path) ? /\.[cm]?js$/ : /\b\.\w+$/, '')}.`;
  return files.some((file) => `/${file}`.includes(stem));
}

/**
 * Whether a path starts as one of this repository would. Topics and skills name far more files that are elsewhere than
 * instruction files do, so for them the file's very folder must be here.
 */
function isMeantForHere(project: JudgedProject, doc: FileToCheck, claim: CodeClaim): boolean {
  const { name, sentence, isSure, inCode } = claim;
  if (folderVariableOf(name)) return true;
  const isInstruction = doc.kind === 'instruction';
  if (sentence.kind === 'code' || !(isSure || (isInstruction && inCode))) return false;
  if ('store' in doc && MAY_BE_PLAN.test(textAt(doc, claim.passage))) return false;
  if (isInQuotationMarks(doc, claim)) return false;
  if (doc.kind === 'definition' && mayBeAnothersPath(project, doc, claim)) return false;
  const end = isInstruction && isSure ? name.indexOf('/') : name.lastIndexOf('/', name.length - 2);
  const folder = name.slice(0, end + 1);
  if (folder === name || !STARTS_WITH_FOLDER.test(folder)) return false;
  const { top, files } = project.codebase;
  if (isInstruction && isSure) {
    return USUAL_FOLDER.test(name) || files.some((file) => `/${file}`.includes(`/${folder}`));
  }
  const { machine } = project.snapshot.setup;
  return [top, ...ownFoldersOf(machine, doc)].some((start) => exists(machine, machine.paths.join(start, folder)));
}

function asUnknownPath(project: JudgedProject, doc: FileToCheck, claim: CodeClaim): UnknownPath[] {
  const { snapshot, codebase, judge } = project;
  const { machine } = snapshot.setup;
  const { kind, name, from, to, inCode } = claim;
  if (kind !== 'path' || judge(doc, { ...claim, isSure: true })?.status !== 'not found') return [];
  const path = name.slice(folderVariableOf(name)?.length).replace(LEAD, '');
  if (!isSaidToExist(doc, claim, path)) return [];

  const mayBeTypo = path.includes('/') || (inCode && !('store' in doc));
  const meant = mayBeTypo ? findMeantFile(codebase.files, path) : undefined;
  if ((meant === undefined && !isMeantForHere(project, doc, claim)) || isModuleName(codebase.files, path)) return [];
  return isIgnoredPath(machine, codebase.top, path) ? [] : [{ name, from, to, meant }];
}

/** A link is surely meant to lead somewhere, even by a bare name. One that git shows to be gone is a stale path. */
function deadLinksIn(input: CheckInput, { judge }: JudgedProject, doc: FileToCheck): UnknownPath[] {
  const links = findAllLinks(doc.source, doc.outline.bodyLine, ({ kind }) => kind !== 'wiki' && kind !== 'name');
  return links.flatMap((link) => {
    if (PLACEHOLDER.test(link.target) || !isLinkToNothing(input, doc, link)) return [];
    const { at, target } = link;
    const claim = pathClaimAt(doc, at);
    if (!claim) return link.kind === 'definition' ? { ...at, name: target } : [];
    const isUnknown = judge(doc, { ...claim, isSure: true })?.status === 'not found';
    return isUnknown && isSaidToExist(doc, claim, target) ? { from: claim.from, to: claim.to, name: claim.name } : [];
  });
}

function reportsIn(input: CheckInput, project: JudgedProject, doc: FileToCheck): CheckReport[] {
  if (!doc.isAboutProject || (doc.kind === 'topic' && isRecord(doc))) return [];
  // A missing import, and a dead link in a store, have checks of their own.
  const claims = codeClaimsOf(doc).filter(({ name }) => doc.kind !== 'instruction' || !name.startsWith('@'));
  const named = claims.flatMap((claim) => asUnknownPath(project, doc, claim));
  const linked = 'store' in doc ? [] : deadLinksIn(input, project, doc);
  // A link may give its path twice, as its text and as its target.
  const placeOf = ({ name, from }: UnknownPath): string => `${doc.source.lastIndexOf('\n', from)} ${name}`;
  const unknown = [...new Map([...linked, ...named].map((path) => [placeOf(path), path])).values()];
  return firstProblemsOf(input, doc, unknown).map(({ name, meant, ...span }) => ({
    ...locationOf(doc, span),
    subject: name,
    message: `${textAt(doc, span)} is not in git. ${meant ? `Did you mean ${meant}?` : 'Correct the path, or add the file.'}`,
    fixes: [openFileFix()],
  }));
}

const findUnknownPaths = withDefinitions((input) => {
  const { snapshot, codebase, judge, docs } = input;
  return codebase && judge ? docs.flatMap((doc) => reportsIn(input, { snapshot, codebase, judge }, doc)) : [];
});

export const unknownPath = defineCheck({
  name: 'unknown-path',
  help: "A path that a change adds, and that doesn't exist (only with --since and --staged)",
  severity: 'warning',
  group: 'stale',
  word: 'unknown path',
  waitsForCode: true,
  run: (input) => (input.isCompared ? findUnknownPaths(input) : []),
});
