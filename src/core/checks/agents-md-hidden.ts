import { readText } from '../base/files';
import { instructionFilesOf } from '../loading/context';
import { instructionPathsIn } from '../loading/places';
import type { Snapshot } from '../model/snapshot';
import { defineCheck, type CheckInput } from './shared/check';
import { importFix } from './shared/repair-fix';
import type { CheckReport, Fix } from './shared/report';

/** A path in another tool's folder, such as `.cursor/`, or in a copy of other people's work, such as `vendor/`. */
const NOT_ITS_OWN =
  /(?:^|\/)(?:\.(?!claude\/AGENTS)[^/]+|skills|vendor|third[_-]party|examples?|templates?|fixtures)\//;

/** A `.claude` at the end of a folder's path. */
const DOT_CLAUDE = /[/\\]\.claude$/;

/** An instruction such as "Read the nearest AGENTS.md first". Whoever wrote it knows that such files don't load. */
const ORDER_TO_READ = /\b(?:read|consult|follow)\b[^.\n]{0,60}AGENTS\.md/i;

const MAX_POINTER_LINES = 10;
/** A file counts as a copy if this share of its lines loads anyway. */
const COPIED_SHARE = 0.8;

/** The lines that say something: neither blank nor a heading. */
const linesIn = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));

/** Nothing is lost of a file that only points to CLAUDE.md, or is a copy of it for other tools. */
function addsNothing(source: string, loadedLines: ReadonlySet<string>): boolean {
  const lines = linesIn(source);
  const isPointer = lines.length <= MAX_POINTER_LINES && source.includes('CLAUDE.md');
  return isPointer || lines.filter((line) => loadedLines.has(line)).length >= COPIED_SHARE * lines.length;
}

/** Imports a hidden file from the CLAUDE.md of its folder. */
function importFromClaudeMd(snapshot: Snapshot, path: string): Fix {
  const { setup } = snapshot;
  const { paths } = setup.machine;
  const { claude } = instructionPathsIn(setup, paths.dirname(path).replace(DOT_CLAUDE, ''));
  const files = instructionFilesOf(snapshot);
  const importer = claude.find((one) => files.some((file) => file.path === one)) ?? claude[0];
  return importFix(setup, importer, path);
}

function findHiddenFiles({ snapshot }: CheckInput): CheckReport[] {
  const { machine, project, label } = snapshot.setup;
  const { paths } = machine;
  const top = project?.checkout ?? project?.cwd;
  const hidden = snapshot.notLoaded.filter(({ code }) => code === 'agents-hidden');
  if (top === undefined || hidden.length === 0) return [];
  if (snapshot.startup.some(({ text }) => ORDER_TO_READ.test(text))) return [];

  const loadedLines = new Set(instructionFilesOf(snapshot).flatMap(({ text }) => linesIn(text)));
  return hidden.flatMap(({ path, summary }): CheckReport[] => {
    if (!paths.within(path, top) || NOT_ITS_OWN.test(paths.slashed(paths.relative(top, path)))) return [];
    const source = readText(machine, path) ?? '';
    if (addsNothing(source, loadedLines)) return [];
    const message = `It is ${summary}, since Claude Code reads AGENTS.md only where no CLAUDE file loads.`;
    return [{ path, source, subject: label(path), message, identity: '', fixes: [importFromClaudeMd(snapshot, path)] }];
  });
}

export const agentsMdHidden = defineCheck({
  name: 'agents-md-hidden',
  help: 'An AGENTS.md that a CLAUDE file hides',
  severity: 'warning',
  group: 'fix',
  word: 'hidden',
  run: findHiddenFiles,
});
