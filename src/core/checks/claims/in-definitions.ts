// Skills and commands are full of examples and of files that they make, and many were written for other projects. So a
// path in one that git once had may never have meant that file.
import { cached } from '../../base/cache';
import { exists, readText } from '../../base/files';
import type { Snapshot } from '../../model/snapshot';
import { codeClaimsOf, type CodeClaim } from './claims';
import type { CodebaseFacts, Gone } from './evidence';
import { definitionsToCheck, textAt, type FileToCheck } from './files-to-check';
import { folderVariableOf } from './folder-variables';
import { ownFoldersOf } from './paths';
import { patternForAnyOf, withoutNames } from './removal-wording';
import type { ClaimJudge } from './verdicts';

/** The project that a definition is judged against. */
export interface JudgedProject {
  readonly snapshot: Snapshot;
  readonly codebase: CodebaseFacts;
  readonly judge: ClaimJudge;
}

/** The last 200 characters of a claim's sentence before it. */
export const wordsBefore = (doc: FileToCheck, { sentence, from }: CodeClaim): string =>
  doc.source.slice(Math.max(sentence.from, from - 200), from);

const pathClaimsOf = (doc: FileToCheck): CodeClaim[] => codeClaimsOf(doc).filter(({ kind }) => kind === 'path');

/** The words before a file that is being made: "create", "save the report to", "Output:", `>` or `mkdir`. */
const MAKES = patternForAnyOf(
  String.raw`\b(?:create|write|generate|produce|output)s?(?: (?:a|an|the|new|file|folder|directory)){0,3}\*{0,2}[:\s]{1,3}\W{0,4}$`,
  String.raw`\b(?:writ(?:e|es|ten)|(?:sav|stor)e[sd]?|outputs?|export(?:s|ed)?)(?: [\w-]+){0,5} (?<!\b(?:according|conforming|adhering|referring|refer|similar|such) )(?:to|into|as):? \W{0,3}$`,
  String.raw`(?:\S >>?|\btee|\btouch|\bmkdir(?: -p)?|--out(?:put)?)[ =]\W{0,2}$`,
);

/** Words for a file that needn't be there, such as "if present" or "if x exists". */
const MAY_BE_ABSENT = /\b(?:if|when|whether)\b[^,;]{0,40}\b(?:exists?|present|missing|absent|available)\b/i;

/** What makes a folder's path that of a file yet to be named, as in `plans/<name>.md`. */
const BEFORE_PLACEHOLDER = /^[\w.-]{0,40}[<{$]/;

/** A subagent's store or its index, which Claude Code makes when it needs them. */
const SUBAGENT_STORE = /(?:^|\/)\.claude\/agent-memory(?:-local)?\/(?:[^/]+\/(?:MEMORY\.md)?)?$/;

/** A rule or a definition. People write those, whatever the words before their path. */
const CLAUDE_FILE = /(?:^|\/)\.claude\/(?:rules|agents|commands)\/.|\/SKILL\.md$/;

const FILE_NAME = /(?<![^/])[^/]*$/;

/** What the project's definitions make: the removed paths that they write, and the folders that they put new files in. */
const madeByDefinitions = cached(
  ({ snapshot, judge }: JudgedProject) => {
    const written = new Set<string>();
    const filled = new Set<string>();
    for (const doc of definitionsToCheck(snapshot).filter(({ isAboutProject }) => isAboutProject)) {
      for (const claim of pathClaimsOf(doc)) {
        const verdict = judge(doc, claim);
        if (verdict?.status === 'not found') filled.add(claim.name.replace(FILE_NAME, ''));
        if (verdict?.status !== 'gone') continue;
        const { path } = verdict.removal;
        if (BEFORE_PLACEHOLDER.test(doc.source.slice(claim.to, claim.to + 50))) filled.add(path);
        else if (MAKES.test(wordsBefore(doc, claim)) && !CLAUDE_FILE.test(path)) written.add(path);
      }
    }
    return { written, filled };
  },
  ({ snapshot, judge }) => [snapshot, judge],
);

const DOCUMENT = /\.(?:md|txt|gitkeep)$/i;

/** Git keeps no empty folder, so one for plans or reports seems gone whenever the last of them is filed away. */
function isEmptiedWorkFolder(project: JudgedProject, path: string): boolean {
  const { top, history } = project.codebase;
  const { machine } = project.snapshot.setup;
  if (!madeByDefinitions(project).filled.has(path) || !exists(machine, machine.paths.join(top, path, '..'))) {
    return false;
  }
  return history?.files.every((file) => !file.path.startsWith(path) || DOCUMENT.test(file.path)) ?? false;
}

/** Whether a tool installed a skill from elsewhere, and lists it in the project's `skills-lock.json`. */
function isInstalled({ snapshot, codebase }: JudgedProject, doc: FileToCheck): boolean {
  const { machine } = snapshot.setup;
  if (doc.kind !== 'definition' || doc.skillFolder === undefined) return false;
  const lock = readText(machine, machine.paths.join(codebase.top, 'skills-lock.json'));
  return lock?.includes(`${JSON.stringify(machine.paths.basename(doc.skillFolder))}:`) ?? false;
}

/** Whether the project never had most of the paths that a file names. */
const isAboutOtherCode = cached(
  (doc: FileToCheck, judge: ClaimJudge): boolean => {
    const claims = pathClaimsOf(doc).filter(({ isSure }) => isSure);
    const verdicts = [...new Map(claims.map((claim) => [claim.name, judge(doc, claim)?.status])).values()];
    const unknown = verdicts.filter((status) => status === 'not found').length;
    return unknown > 2 && unknown * 2 > verdicts.length;
  },
  (doc, judge) => [doc.passages, judge],
);

/** Whether a path leads exactly to what is gone, and isn't just the end of its path. */
function isWholePath({ snapshot, codebase }: JudgedProject, doc: FileToCheck, { name }: CodeClaim, gone: Gone) {
  const { machine, project } = snapshot.setup;
  const { paths } = machine;
  const old = paths.resolve(codebase.top, gone.removal.path);
  const folders = [codebase.top, project?.cwd ?? codebase.top, ...ownFoldersOf(machine, doc)];
  const path = name.replace(/^[@/]/, '');
  const leadsThere = (folder: string): boolean => paths.same(paths.resolve(folder, path), old);
  return folderVariableOf(name) !== undefined || folders.some(leadsThere);
}

/** Words such as "a" before a name, which make it a kind of file. */
const ANY_OF_ITS_KIND = /\b(?:an?|any|each|every|its own|their own) \W{0,3}$/i;

export const isInQuotationMarks = (doc: FileToCheck, claim: CodeClaim): boolean =>
  wordsBefore(doc, claim).split(/["“”]/).length % 2 === 0;

/** Whether a claim stands in a code block or in quotation marks, or names a kind of file. */
const isIllustration = (doc: FileToCheck, claim: CodeClaim): boolean =>
  claim.sentence.kind === 'code' || isInQuotationMarks(doc, claim) || ANY_OF_ITS_KIND.test(wordsBefore(doc, claim));

/** Whether the words around a path say that it is yet to be made, needn't be there, or stands for any of its kind. */
export function isSaidToBeAbsent(doc: FileToCheck, claim: CodeClaim): boolean {
  const before = wordsBefore(doc, claim);
  if (MAKES.test(before) || ANY_OF_ITS_KIND.test(before) || SUBAGENT_STORE.test(claim.name)) return true;
  const around = [textAt(doc, claim.sentence), ...claim.passage.context.slice(-1)];
  return around.some((text) => MAY_BE_ABSENT.test(withoutNames(text)));
}

/** Whether a path that the project never had may belong to another project, or to an example. */
export const mayBeAnothersPath = (project: JudgedProject, doc: FileToCheck, claim: CodeClaim): boolean =>
  isInstalled(project, doc) || isAboutOtherCode(doc, project.judge) || isIllustration(doc, claim);

/** Whether a claim in a definition can be taken to mean the thing that is gone, and to count on its being there. */
export function countsOnIt(project: JudgedProject, doc: FileToCheck, claim: CodeClaim, gone: Gone): boolean {
  const { path, to } = gone.removal;
  const { machine } = project.snapshot.setup;
  const { paths } = machine;
  const isOwnFile = ownFoldersOf(machine, doc).some((folder) =>
    paths.within(paths.join(project.codebase.top, path), folder),
  );
  if (!isOwnFile && isInstalled(project, doc)) return false;
  if (to === undefined && MAY_BE_ABSENT.test(withoutNames(textAt(doc, claim.sentence)))) return false;
  if (claim.kind !== 'path') return !isAboutOtherCode(doc, project.judge);

  if (SUBAGENT_STORE.test(path) && to === undefined) return false;
  if (madeByDefinitions(project).written.has(path) || isEmptiedWorkFolder(project, path)) return false;
  const isWhole = isWholePath(project, doc, claim, gone);
  if (isWhole && path.includes('/')) return true;
  return !isAboutOtherCode(doc, project.judge) && (isWhole || !isIllustration(doc, claim));
}
