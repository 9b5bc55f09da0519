import { exists, readText } from '../base/files';
import { bodyLinesOf, linesMissingFrom } from '../edits/conflicts';
import { instructionFilesOf } from '../loading/context';
import { isImportable } from '../loading/instruction-file';
import type { NotLoadedFile } from '../loading/not-loaded';
import { INDEX_FILE_NAME, instructionPathsIn, managedAndGlobalPaths, PERSONAL_RULE_FILE_NAME } from '../loading/places';
import { notLoadedOutsideStores, type Snapshot } from '../model/snapshot';
import { defineCheck, type CheckInput } from './shared/check';
import { importFix, repairFix } from './shared/repair-fix';
import { openFileFix, type CheckReport, type Fix } from './shared/report';

/** A path in a project's rules. The groups are the rules folder and the rule's name in it, without `.md`. */
const PROJECT_RULE = /^(.*[/\\]\.claude[/\\]rules)[/\\](.*)\.md$/;
/** A file among rules that is written for people. */
const FOR_PEOPLE = /^(?:readme|licen[cs]e|notice|changelog)\b/i;
/** The extension of a file that was meant as a rule, such as `.mdc` or `.md.txt`. */
const RULE_EXTENSION = /(?:\.md)?\.\w+$/i;

/** Where a misnamed file would load. A CLAUDE.local.md would hide an AGENTS.md that loads, and a rule doesn't. */
function properPathOf({ setup, startup }: Snapshot, { path, properPath }: NotLoadedFile): string {
  const { paths } = setup.machine;
  if (properPath === undefined) return path.replace(RULE_EXTENSION, '.md');
  const { local, rules, agents } = instructionPathsIn(setup, paths.dirname(properPath));
  const wouldHide = startup.some((file) => agents.includes(file.path) && file.importers.length === 0);
  return properPath === local && wouldHide ? paths.join(rules, PERSONAL_RULE_FILE_NAME) : properPath;
}

/** Renames a file, or imports it where its proper name is taken. */
function editsFor({ setup }: Snapshot, path: string, proper: string): Fix[] {
  const { machine, label, project, configDir } = setup;
  const { paths, disk } = machine;
  if (paths.within(path, machine.managedDir) || paths.same(path, proper)) return [];
  if (paths.basename(proper) === INDEX_FILE_NAME && paths.dirname(path) !== paths.dirname(proper)) {
    // Moving an index alone would part it from its topics.
    const isGlobal = !project || paths.within(path, configDir);
    const importer = isGlobal
      ? managedAndGlobalPaths(setup).global.claude
      : instructionPathsIn(setup, project.cwd).claude[0];
    return [importFix(setup, importer, path)];
  }
  if (exists(machine, proper)) return isImportable(machine, path) ? [importFix(setup, proper, path)] : [];
  if (disk.linkTarget(path) !== undefined) return [];
  return [repairFix(`Rename it to ${label(proper)}`, { kind: 'rename', path, to: proper })];
}

/** A file is left alone if Claude gets all of its text anyway, or is told where to read it. */
function misnamedFile({ snapshot }: CheckInput, file: NotLoadedFile): CheckReport[] {
  const { machine, label } = snapshot.setup;
  const { path, reason, properPath } = file;
  const name = machine.paths.basename(path);
  const proper = properPathOf(snapshot, file);
  const isRule = properPath === undefined;
  // A rule with a twin that ends in `.md` is there for another editor.
  if (isRule && (FOR_PEOPLE.test(name) || (exists(machine, proper) && !machine.paths.same(path, proper)))) return [];

  const source = readText(machine, path) ?? '';
  const loaded = snapshot.startup.map(({ text }) => text).join('\n');
  if (linesMissingFrom(loaded.split(/\r?\n/), bodyLinesOf(source)).length === 0) return [];
  // A page about agents, or a project's own notes, may have such a name for a reason of its own.
  const mayBeMeant = !isRule && /^(?:agents|memory)\.md$/i.test(name);
  if ((isRule || mayBeMeant) && loaded.includes(label(path))) return [];
  return [
    {
      path,
      source,
      subject: label(path),
      message: reason,
      isHint: mayBeMeant,
      identity: '',
      cause: isRule
        ? { key: machine.paths.dirname(path), subject: "Rules that don't end in .md", noun: 'rule' }
        : undefined,
      fixes: [...editsFor(snapshot, path, proper), openFileFix('Open it')],
    },
  ];
}

/** The fix makes a personal copy, so that text from outside the project doesn't get into git. */
function linkedRule({ snapshot }: CheckInput, { path, reason }: NotLoadedFile): CheckReport[] {
  const { machine, label } = snapshot.setup;
  const { paths, disk } = machine;
  const [, folder, name] = PROJECT_RULE.exec(path) ?? [];
  const target = disk.realPath(path);
  if (folder === undefined || name === undefined || paths.same(target, path)) return [];
  const to = paths.join(folder, `${paths.slashed(name).replaceAll('/', '-')}.local.md`);
  if (instructionFilesOf(snapshot).some((file) => file.path === to)) return [];

  const copy = repairFix(`Copy ${label(target)} to a personal rule`, { kind: 'copy', path: target, to });
  const canCopy = target.endsWith('.md') && !exists(machine, to);
  return [
    {
      path,
      source: '',
      subject: label(path),
      message: `It links to ${label(target)}, and so never loads. ${reason}`,
      identity: target,
      cause: {
        key: `links ${folder}`,
        subject: 'Rules that link out of the project',
        noun: 'rule',
        fixTitle: canCopy ? 'Copy them to personal rules' : undefined,
      },
      fixes: [...(canCopy ? [copy] : []), openFileFix('Open it')],
    },
  ];
}

/** A link whose target was moved leaves Claude without that file's instructions. */
function deadLink({ snapshot }: CheckInput, { path }: NotLoadedFile): CheckReport[] {
  const { machine, label } = snapshot.setup;
  const target = machine.disk.linkTarget(path);
  if (target === undefined || exists(machine, machine.disk.realPath(path))) return [];
  const message = `It links to ${target}, which doesn't exist, so nothing loads from it.`;
  return [{ path, source: '', subject: label(path), message, identity: target, fixes: [openFileFix('Open it')] }];
}

const findFilesThatNeverLoad = (input: CheckInput): CheckReport[] =>
  notLoadedOutsideStores(input.snapshot).flatMap((file) => {
    if (file.code === 'wrong-place') return misnamedFile(input, file);
    if (file.code === 'unreadable') return deadLink(input, file);
    return file.code === 'external' ? linkedRule(input, file) : [];
  });

export const fileNotLoaded = defineCheck({
  name: 'file-not-loaded',
  help: 'A file that never loads, because of its name, its place or a link',
  severity: 'warning',
  group: 'fix',
  word: 'never loads',
  run: findFilesThatNeverLoad,
});
