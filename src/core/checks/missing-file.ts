import { exists } from '../base/files';
import { mayBeAbsentInClone } from '../edits/shared-files';
import { encodeLinkDestination, findAllLinks, type Link } from '../markdown/links';
import { referenceAsPlainText } from '../model/relink';
import { linkResolver } from '../model/stores/resolve-links';
import { pathClaimAt, type CodeClaim } from './claims/claims';
import { textAt, type FileToCheck } from './claims/files-to-check';
import { isAmongExamples, isExample, isInStory, isOnlyMentioned, isRecord } from './claims/may-be-right';
import { describesRemoval, withoutNames } from './claims/removal-wording';
import { defineCheck, type CheckInput } from './shared/check';
import { shortPathOrName } from './shared/file-name';
import { firstProblemsOf, forEachFile } from './shared/for-each-file';
import { indexItemOf, pruningFor } from './shared/pruning';
import { locationOf, openFileFix, replaceFix, type CheckReport, type Fix } from './shared/report';

type IndexDoc = Extract<FileToCheck, { kind: 'index' }>;

/** A file's name with an extension. A link without one may be a route, or stand for an address as in `[text](url)`. */
const HAS_EXTENSION = /[^/]\.[a-z][a-z\d]{0,7}$/i;
/** A target such as `docs/<name>.md`, `NNN-title.md` or `path/to/file.md`. */
export const PLACEHOLDER = /[<>{}$*]|\.{3}|…|XX|NN|YYYY|path\/to\//;
/** A name such as `README.md`, which is a kind of file more often than one file. */
const CAPITAL_NAME = /^[A-Z][A-Z_.-]*(?:\.local)?\.md$/;
/** A sentence about a file that is yet to be made, or that needn't be there. */
const MAY_NOT_EXIST = /\b(?:creat|writ|sav|generat|produc|output|nam(?:e|ing))\w*|\bif\b/i;

/** A link's target with forward slashes, and without a leading `./` or a line number. */
const targetOf = ({ target }: Link): string => target.replaceAll('\\', '/').replace(/^\.\/|:\d[\d:-]*$/g, '');

/** The claim that a link makes, if neither the project nor its history has such a file. */
function unfoundClaimOf({ judge, codebase }: CheckInput, doc: FileToCheck, link: Link): CodeClaim | undefined {
  const claim = pathClaimAt(doc, link.at);
  if (!claim || !codebase) return undefined;
  // What git shows to be deleted or renamed is a stale path.
  const verdict = judge?.(doc, { ...claim, name: targetOf(link), isSure: true });
  if (verdict?.status !== 'not found' || describesRemoval(doc, claim, undefined)) return undefined;
  const isExplained = link.kind === 'name' && MAY_NOT_EXIST.test(withoutNames(textAt(doc, claim.sentence)));
  const isPast = isInStory(doc, claim) || (doc.kind === 'topic' && isRecord(doc));
  const isNoPointer = isOnlyMentioned(doc, claim) || isExample(doc, claim) || isAmongExamples(claim);
  return isExplained || isPast || isNoPointer || codebase.names.has(claim.name) ? undefined : claim;
}

function isNameOfMissingTopic(doc: IndexDoc, link: Link): boolean {
  const { kind, target, isInCommand } = link;
  if (kind !== 'name' || isInCommand || target.includes('/') || CAPITAL_NAME.test(target)) return false;
  return doc.store.resolve({ kind: 'wiki', target }, doc.path) === undefined;
}

/** Whether a Markdown link leads to no file, though a fresh clone should have it. */
export function isLinkToNothing({ snapshot }: CheckInput, doc: FileToCheck, link: Link): boolean {
  const { machine } = snapshot.setup;
  const target = targetOf(link);
  if ((link.kind !== 'markdown' && link.kind !== 'definition') || !HAS_EXTENSION.test(target)) return false;
  const path = linkResolver(machine, '', [])({ ...link, target }, machine.disk.realPath(doc.path));
  if (path === undefined || exists(machine, path)) return false;
  // A file that git ignores is generated, or is one that only some people have. The judge finds `/docs/a.md` itself.
  return target.startsWith('/') || !mayBeAbsentInClone(snapshot.setup, target, path);
}

/** Points a link at the project's only file of that name. */
function relinkFixes({ snapshot, codebase }: CheckInput, doc: FileToCheck, link: Link): Fix[] {
  const { paths } = snapshot.setup.machine;
  const [namesake, ...others] =
    codebase?.files.filter((path) => paths.basename(path) === paths.basename(targetOf(link))) ?? [];
  if (!codebase || namesake === undefined || others.length > 0) return [];
  const target = paths.slashed(paths.relative(paths.dirname(doc.path), paths.join(codebase.top, namesake)));
  const splice = { ...link.at, text: encodeLinkDestination(target) };
  return [replaceFix(`Link to ${target}`, doc, [splice], { summary: `Changed the link to ${target}.` })];
}

function editsFor(input: CheckInput, doc: FileToCheck, link: Link, claim: CodeClaim): Fix[] {
  const prune = pruningFor(input, doc, claim.passage, { statement: claim.sentence, span: claim })?.fix ?? [];
  if (link.kind !== 'markdown') return [relinkFixes(input, doc, link), prune].flat();
  const splice = { from: link.from, to: link.to, text: referenceAsPlainText(link) };
  const summary = `Removed the link to ${link.target}, and kept its text.`;
  return [relinkFixes(input, doc, link), replaceFix('Make it plain text', doc, [splice], { summary }), prune].flat();
}

function reportsOf(input: CheckInput, doc: FileToCheck, link: Link): CheckReport[] {
  const claim = unfoundClaimOf(input, doc, link);
  // A name in a topic's index text belongs to what that topic is about.
  if (!claim || indexItemOf(doc, claim.passage)?.listings.length) return [];
  const name = shortPathOrName(input.snapshot.setup, doc.path);
  return [
    {
      ...locationOf(doc, link),
      subject: link.target,
      message:
        doc.kind === 'index'
          ? `The index names ${link.target}, which is neither in its store nor in the project.`
          : `It links to ${link.target}, which doesn't exist.`,
      cause: { key: doc.path, subject: `Missing files in ${name}`, noun: 'file' },
      fixes: [...(doc.editable ? editsFor(input, doc, link, claim) : []), openFileFix()],
    },
  ];
}

const findMissingFiles = forEachFile(
  (input, doc) => {
    if (doc.kind === 'topic' || !doc.isAboutProject || !input.judge) return [];
    const isSuspect = (link: Link): boolean =>
      doc.kind === 'index' ? isNameOfMissingTopic(doc, link) : isLinkToNothing(input, doc, link);
    const suspects = findAllLinks(doc.source, doc.outline.bodyLine, ({ kind }) => kind !== 'wiki').filter(
      (link) => !PLACEHOLDER.test(link.target) && doc.source[link.from - 1] !== '!' && isSuspect(link),
    );
    return firstProblemsOf(input, doc, suspects).flatMap((link) => reportsOf(input, doc, link));
  },
  ({ judge }, doc) => [doc.kind !== 'topic' && judge, doc.isAboutProject, doc.kind === 'index' && doc.store.resolve],
);

export const missingFile = defineCheck({
  name: 'missing-file',
  help: "A link or a name that sends Claude to a file that isn't there",
  severity: 'hint',
  group: 'fix',
  word: 'missing file',
  waitsForCode: true,
  run: findMissingFiles,
});
