import { mayBeAbsentInClone } from '../edits/shared-files';
import { instructionFilesOf } from '../loading/context';
import { resolveImport } from '../loading/instruction-file';
import { importSpans } from '../markdown/imports';
import { codeSpans } from '../markdown/links';
import type { Snapshot } from '../model/snapshot';
import { textAt, type FileToCheck, type Passage } from './claims/files-to-check';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, openFileFix, replaceFix, type CheckReport, type Fix } from './shared/report';

/** A target such as `./notes` or `docs/style.md`. Most other `@words` are packages, people or decorators. */
const MEANT_AS_FILE = /^(?:\.{1,2}|~)\/.|\.(?:md|mdc|mdx|txt|json|ya?ml|toml)$/i;

/** Whatever looks like an import of a file with an extension, such as `(@docs/my notes.md)`. The group is its path. */
const LOOSE_IMPORT = /(?<![\w\\[])@([^\n@`]{1,200}?\.\w+)(?![\w/]|\.\w)/g;
/** A line that is one HTML tag, such as `<details>`. */
const TAG_LINE = /^[ \t]*<\/?[\w-][^<>]*>[ \t]*$/m;
/** The punctuation after a path, as at the end of "see @a.md)." */
const TRAILING_PUNCTUATION = /(?<![.,;:!?)\]])[.,;:!?)\]]+$/;

/** The reasons for not loading that keep a file out on purpose, or change nothing. */
const HARMLESS = ['excluded', 'same-file', 'same-text', 'turned-off', 'empty'];

type InstructionDoc = Extract<FileToCheck, { kind: 'instruction' }>;

function whyUnseen(target: string, isInHtml: boolean): string {
  if (isInHtml) return 'it follows an HTML tag with no blank line between them';
  if (target.includes(' ')) return 'a space in a path must be written as "\\ "';
  return 'an import needs a space on each side';
}

/** An import as Claude Code would see it: with its own spaces escaped, and a space on each side. */
function spacedOut(text: string, index: number, written: string): string {
  const gap = (neighbour = ''): string => (/\S/.test(neighbour) ? ' ' : '');
  return `${gap(text[index - 1])}${written.replaceAll(' ', '\\ ')}${gap(text[index + written.length])}`;
}

/**
 * Each `@path` of an existing file that Claude Code doesn't take for an import, because of the text in or around it.
 */
function unseenImports(snapshot: Snapshot, doc: InstructionDoc): CheckReport[] {
  const { machine } = snapshot.setup;
  const { disk } = machine;
  const accountedFor = new Set(
    [...instructionFilesOf(snapshot), ...snapshot.notLoaded].map(({ path }) => disk.realPath(path)),
  );

  function reportsIn(passage: Passage): CheckReport[] {
    const text = textAt(doc, passage);
    const code = codeSpans(text);
    return [...text.matchAll(LOOSE_IMPORT)].flatMap(({ index, 0: written, 1: target = '' }): CheckReport[] => {
      if (!MEANT_AS_FILE.test(target) || code.some(({ from, to }) => from < index && index < to)) return [];
      const path = resolveImport(machine, doc.file.realPath, target);
      if (disk.stat(path).kind !== 'file' || accountedFor.has(disk.realPath(path))) return [];
      const spaced = spacedOut(text, index, written);
      const isInHtml = TAG_LINE.test(text.slice(0, index));
      if (spaced === written && !isInHtml) return [];

      const span = { from: passage.from + index, to: passage.from + index + written.length };
      const wording = { summary: `${target} now loads.`, loads: path };
      const fix = replaceFix('Write it so that it loads', doc, [{ ...span, text: spaced }], wording);
      return [
        {
          ...locationOf(doc, span),
          subject: written,
          message: `${written} doesn't load, since ${whyUnseen(target, isInHtml)}.`,
          fixes: doc.editable && !isInHtml ? [{ ...fix, isMechanical: true }, openFileFix()] : [openFileFix()],
        },
      ];
    });
  }
  return doc.passages.filter(({ block }) => block.kind !== 'code').flatMap(reportsIn);
}

/** The file that a dead import probably means: that path from the project's folder, or the only file of that name. */
function meantFile({ snapshot, codebase }: CheckInput, doc: InstructionDoc, target: string): string | undefined {
  if (!doc.isAboutProject) return undefined;
  const { machine, project } = snapshot.setup;
  const { paths, disk } = machine;
  const { realPath } = doc.file;
  const candidates = [paths.resolve(project?.cwd ?? paths.dirname(realPath), target)];
  const [namesake, ...others] =
    codebase?.files.filter((path) => `/${path}`.endsWith(`/${paths.basename(target)}`)) ?? [];
  if (codebase && namesake !== undefined && others.length === 0) candidates.push(paths.join(codebase.top, namesake));
  return candidates.find((path) => disk.stat(path).kind === 'file' && path !== realPath);
}

/** A team's file may import one that only some people have. */
const isOptional = ({ snapshot }: CheckInput, doc: InstructionDoc, target: string, path: string): boolean =>
  doc.isAboutProject && mayBeAbsentInClone(snapshot.setup, target, path);

/** Each import that Claude Code sees, but whose file is missing or refused. Those in `unseen` are reported already. */
function failedImports(input: CheckInput, doc: InstructionDoc, unseen: readonly CheckReport[]): CheckReport[] {
  const { setup, notLoaded } = input.snapshot;
  const { machine, label, project } = setup;
  const { paths, disk } = machine;
  const folder = paths.dirname(doc.file.realPath);

  return importSpans(doc.source).flatMap(({ target, ...span }): CheckReport[] => {
    const rewrite = (title: string, text: string, loads?: string): Fix[] => {
      const summary = `Changed @${target} to ${text.trim()}.`;
      return doc.editable ? [replaceFix(title, doc, [{ ...span, text }], { summary, loads })] : [];
    };
    const report = (message: string, fixes: readonly Fix[], isHint = false): CheckReport => ({
      ...locationOf(doc, span),
      subject: `@${target}`,
      message,
      isHint,
      fixes: [...fixes, ...rewrite('Make it a plain path', target), openFileFix()],
    });

    const path = resolveImport(machine, doc.file.realPath, target);
    const refused = notLoaded.find((other) => paths.same(other.path, path));
    if (refused && !HARMLESS.includes(refused.code)) {
      return [report(`@${target} doesn't load: ${refused.reason.replace(/^It/, 'it')}`, [])];
    }
    if (disk.stat(path).kind !== 'missing') return [];
    const bare = target.replace(TRAILING_PUNCTUATION, '');
    if (!MEANT_AS_FILE.test(bare) || unseen.some((one) => one.span?.from === span.from)) return [];

    const meant = meantFile(input, doc, bare);
    const better = meant && `@${paths.slashed(paths.relative(folder, meant)).replaceAll(' ', '\\ ')}`;
    // A file that only has the same name is a guess.
    const isMechanical = meant !== undefined && meant === paths.resolve(project?.cwd ?? folder, bare);
    const imports = better ? rewrite(`Import ${better.slice(1)}`, better, meant) : [];
    const fixes = imports.map((fix) => ({ ...fix, isMechanical }));
    const reminder = folder === project?.cwd ? '' : ' (an import starts from the folder of its own file)';
    const message = `${label(path)} doesn't exist${reminder}, so this import loads nothing.`;
    return [report(message, fixes, isOptional(input, doc, target, path))];
  });
}

function findBrokenImports(input: CheckInput): CheckReport[] {
  return input.docs.flatMap((doc) => {
    if (doc.kind !== 'instruction' || !doc.source.includes('@')) return [];
    const unseen = unseenImports(input.snapshot, doc);
    return [...unseen, ...failedImports(input, doc, unseen)];
  });
}

export const importNotLoaded = defineCheck({
  name: 'import-not-loaded',
  help: "An @import that doesn't load",
  severity: 'warning',
  group: 'fix',
  word: 'broken import',
  waitsForCode: true,
  run: findBrokenImports,
});
