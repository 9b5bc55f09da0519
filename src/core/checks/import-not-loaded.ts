import { visibleToGit } from '../edits/git-ignore';
import { instructionFilesOf } from '../loading/context';
import { resolveImport } from '../loading/instruction-file';
import { importSpans } from '../markdown/imports';
import { codeSpans } from '../markdown/links';
import type { Snapshot } from '../model/snapshot';
import { textAt, type Doc } from './claims/documents';
import { defineCheck, type CheckFunction, type CheckInput } from './shared/check';
import { at, editFix, replaceFix, type Fix, type Report } from './shared/report';

/** Most `@words` are packages, people or decorators. */
const MEANT_AS_FILE = /^(?:\.{1,2}|~)\/.|\.(?:md|mdc|mdx|txt|json|ya?ml|toml)$/i;

/** These keep a file out on purpose, or change nothing. */
const HARMLESS = ['excluded', 'same-file', 'same-text', 'turned-off', 'empty'];

type InstructionDoc = Extract<Doc, { kind: 'instruction' }>;

/** An `@path` of a file that exists, but that a bracket, a full stop, other words or a space in it keeps from being seen. */
function gluedImports(snapshot: Snapshot, doc: InstructionDoc, resolve: (target: string) => string): Report[] {
  const { disk } = snapshot.setup.machine;
  const settled = new Set(
    [...instructionFilesOf(snapshot), ...snapshot.notLoaded].map(({ path }) => disk.realPath(path)),
  );
  return doc.passages
    .filter(({ block }) => block.kind !== 'code')
    .flatMap((passage) => {
      const text = textAt(doc, passage);
      const code = codeSpans(text);
      return [...text.matchAll(/(?<![\w\\[])@([^\n@`]{1,200}?\.\w+)(?![\w/]|\.\w)/g)].flatMap(
        ({ index, 0: whole, 1: target = '' }): Report[] => {
          const path = resolve(target);
          const isMeant = MEANT_AS_FILE.test(target) && !code.some(({ from, to }) => from < index && index < to);
          if (!isMeant || disk.stat(path).kind !== 'file' || settled.has(disk.realPath(path))) return [];
          const span = { from: passage.from + index, to: passage.from + index + whole.length };
          const gap = (neighbour: string | undefined): string => (/\S/.test(neighbour ?? '') ? ' ' : '');
          const spaced = `${gap(text[index - 1])}${whole.replaceAll(' ', '\\ ')}${gap(text[index + whole.length])}`;
          const fix = replaceFix('Write it so that it loads', doc, [{ ...span, text: spaced }], {
            summary: `${target} now loads.`,
            loads: path,
          });
          const isInHtml = /^[ \t]*<\/?[\w-][^<>]*>[ \t]*$/m.test(text.slice(0, index));
          const cause = isInHtml
            ? 'it follows an HTML tag with no blank line between them'
            : target.includes(' ')
              ? 'a space in a path must be written as "\\ "'
              : 'an import needs a space on each side';
          if (spaced === whole && !isInHtml) return [];
          return [
            {
              ...at(doc, span),
              subject: whole,
              message: `${whole} doesn't load, since ${cause}.`,
              fixes: [...(doc.editable && !isInHtml ? [fix] : []), editFix()],
            },
          ];
        },
      );
    });
}

function reportsIn({ snapshot, codebase }: CheckInput, doc: InstructionDoc): Report[] {
  const { machine, label, project } = snapshot.setup;
  const { paths, disk } = machine;
  const { source, file } = doc;
  const folder = paths.dirname(file.realPath);
  const resolve = (target: string): string => resolveImport(machine, file.realPath, target);
  const isFile = (path: string): boolean => disk.stat(path).kind === 'file';

  const glued = gluedImports(snapshot, doc, resolve);
  const failed = importSpans(source).flatMap(({ target, ...span }): Report[] => {
    const path = resolve(target);
    const rewrite = (title: string, text: string, loads?: string): Fix[] =>
      doc.editable
        ? [replaceFix(title, doc, [{ ...span, text }], { summary: `Changed @${target} to ${text.trim()}.`, loads })]
        : [];
    const report = (message: string, fixes: readonly Fix[], isHint = false): Report[] => [
      {
        ...at(doc, span),
        subject: `@${target}`,
        message,
        isHint,
        fixes: [...fixes, ...rewrite('Make it a plain path', target), editFix()],
      },
    ];

    const refused = snapshot.notLoaded.find((other) => paths.same(other.path, path));
    if (refused && !HARMLESS.includes(refused.code)) {
      return report(`@${target} doesn't load: ${refused.reason.replace(/^It/, 'it')}`, []);
    }
    if (disk.stat(path).kind !== 'missing') return [];
    const bare = target.replace(/(?<![.,;:!?)\]])[.,;:!?)\]]+$/, '');
    if (!MEANT_AS_FILE.test(bare) || glued.some((one) => one.span?.from === span.from)) return [];
    const namesakes =
      codebase?.files
        .filter((other) => `/${other}`.endsWith(`/${paths.basename(bare)}`))
        .map((other) => paths.join(codebase.top, other)) ?? [];
    const meant = [paths.resolve(project?.cwd ?? folder, bare), ...(namesakes.length === 1 ? namesakes : [])].find(
      (other) => doc.isAboutProject && isFile(other) && other !== file.realPath,
    );
    const spelled = meant && `@${paths.slashed(paths.relative(folder, meant)).replaceAll(' ', '\\ ')}`;
    // A team's file may import one that each person has or hasn't.
    const isOptional =
      doc.isAboutProject &&
      (target.startsWith('~/') ||
        /\.local\./.test(target) ||
        (codebase?.isFromGit === true && !visibleToGit(machine, path)));
    return report(
      `${label(path)} doesn't exist${folder === project?.cwd ? '' : ' (an import starts from the folder of its own file)'}, so this import loads nothing.`,
      spelled ? rewrite(`Import ${spelled.slice(1)}`, spelled, meant) : [],
      isOptional,
    );
  });
  return [...glued, ...failed];
}

const findBrokenImports: CheckFunction = (input) =>
  input.docs.flatMap((doc) => (doc.kind === 'instruction' && doc.source.includes('@') ? reportsIn(input, doc) : []));

export const importNotLoaded = defineCheck({
  name: 'import-not-loaded',
  help: "An @import that doesn't load",
  severity: 'warning',
  group: 'repair',
  word: 'broken import',
  waitsForCode: true,
  run: findBrokenImports,
});
