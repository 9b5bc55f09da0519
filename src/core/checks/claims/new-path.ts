// How a path that has moved is written in place of the old one.
import type { Splice } from '../../base/text';
import type { Setup } from '../../loading/setup';
import type { CodeClaim } from './claims';
import type { Gone } from './evidence';
import { textAt, type FileToCheck } from './files-to-check';
import { folderVariableOf, SKILL_FOLDER } from './folder-variables';
import { ownFoldersOf } from './paths';

/** The `:12` or `:12-30` after a file's name. */
const LINE_NUMBERS = /^:\d[\d,-]*/;

/** The `]: ` before the target of a reference-style link, or the `](` or `](<` before that of an inline one. */
const BEFORE_LINK_TARGET = /\](?:\(<?|: )$/;

/** What stands before a path that starts from the top, such as `./` or `~/code/shop/`. */
const ROOT_PREFIX = /^(?:\.?\/|~\/|[A-Za-z]:\/)/;

/** Whether a path is only a part of some code, where a space in it would need quotes. */
const isWithinCommand = ({ source }: FileToCheck, { inCode, from, to }: CodeClaim): boolean =>
  inCode && !(/[`"']/.test(source.charAt(from - 1)) && source[from - 1] === source[to]);

/** The folder that a path leads from by its variable, or as one of a skill's own files that stays within the skill. */
function namedFolderOf(
  { machine, project }: Setup,
  doc: FileToCheck,
  { name }: CodeClaim,
  [oldPlace, newPlace]: readonly [string, string],
): string | undefined {
  const { paths } = machine;
  const variable = folderVariableOf(name);
  const skillFolder = doc.kind === 'definition' ? doc.skillFolder : undefined;
  if (variable === SKILL_FOLDER) return skillFolder;
  const leadsFrom = (folder: string): boolean =>
    paths.same(paths.resolve(folder, name.slice(variable?.length)), oldPlace);
  if (variable) return project && leadsFrom(project.cwd) ? project.cwd : undefined;
  if (skillFolder === undefined || !paths.within(newPlace, skillFolder)) return undefined;
  return ownFoldersOf(machine, doc).find(leadsFrom);
}

/**
 * The edit that puts the new path in a claim's place, if there is one. An import, a relative link and a path with `../`
 * lead there from their own file, and a skill's own files from its folder. Any other leads there from the top, also
 * where the old one was only a tail.
 */
export function newPathSplice(
  setup: Setup,
  top: string,
  doc: FileToCheck,
  claim: CodeClaim,
  { removal, newPath }: Gone,
): Splice | undefined {
  if (newPath === undefined) return undefined;
  const { paths } = setup.machine;
  const written = textAt(doc, claim).replaceAll('\\', '/');
  const isImport = written.startsWith('@');
  const isLink = BEFORE_LINK_TARGET.test(doc.source.slice(Math.max(0, claim.from - 3), claim.from));
  const old = written.slice(isImport ? 1 : 0).replace(/\/$/, '');
  const oldFromTop = removal.path.replace(/\/$/, '');
  const named = namedFolderOf(setup, doc, claim, [paths.join(top, oldFromTop), paths.join(top, newPath)]);
  const folder = named ?? paths.dirname(doc.path);

  const leadsFromFile = paths.same(paths.resolve(folder, old), paths.join(top, oldFromTop));
  const isRelative =
    named !== undefined || old.startsWith('../') || ((isImport || isLink) && leadsFromFile && !paths.isAbsolute(old));
  let path = newPath.replace(/\/$/, '');
  if (isRelative) path = paths.slashed(paths.relative(folder, paths.join(top, path)));
  if (isRelative && old.startsWith('./') && !path.startsWith('../')) path = `./${path}`;
  if (!isRelative && ROOT_PREFIX.test(old) && old.endsWith(oldFromTop)) path = old.slice(0, -oldFromTop.length) + path;

  const becameFolder = newPath.endsWith('/') && !removal.path.endsWith('/');
  if (written.endsWith('/') || becameFolder) path += '/';
  // A space is written one way in an import, and another in a link.
  if (isImport) path = `@${path.replaceAll(' ', '\\ ')}`;
  else if (isLink) path = path.replaceAll(' ', '%20');
  else if (path.includes(' ') && isWithinCommand(doc, claim)) return undefined;
  const lineNumbers = becameFolder ? LINE_NUMBERS.exec(doc.source.slice(claim.to, claim.to + 40))?.[0] : undefined;
  return { from: claim.from, to: claim.to + (lineNumbers?.length ?? 0), text: path };
}
