import { readText } from '../base/files';
import { importerFor } from '../edits/other-agents';
import { instructionFilesOf } from '../loading/context';
import { copiedPairsOf } from './agents/copies';
import { isProjectsOwn } from './agents/own-files';
import { defineCheck, type CheckInput } from './shared/check';
import { importFix } from './shared/repair-fix';
import type { CheckReport } from './shared/report';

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

function findHiddenFiles({ snapshot }: CheckInput): CheckReport[] {
  const { machine, label } = snapshot.setup;
  const hidden = snapshot.notLoaded.filter(({ code }) => code === 'agents-hidden');
  if (hidden.length === 0) return [];
  if (snapshot.startup.some(({ text }) => ORDER_TO_READ.test(text))) return [];

  const loadedLines = new Set(instructionFilesOf(snapshot).flatMap(({ text }) => linesIn(text)));
  // A copy of CLAUDE.md either adds nothing, or has drifted, which is a finding of its own.
  const copies = new Set(copiedPairsOf(snapshot).map(({ agents }) => agents));
  return hidden.flatMap(({ path, summary }): CheckReport[] => {
    if (!isProjectsOwn(snapshot.setup, path) || copies.has(path)) return [];
    const source = readText(machine, path) ?? '';
    if (addsNothing(source, loadedLines)) return [];
    const message = `It is ${summary}, since Claude Code reads AGENTS.md only where no CLAUDE file loads.`;
    return [
      {
        path,
        source,
        subject: label(path),
        message,
        identity: '',
        fixes: [importFix(snapshot.setup, importerFor(snapshot, path), path)],
      },
    ];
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
