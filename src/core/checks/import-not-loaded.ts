import type { Doc } from '../claims/documents';
import { visibleToGit } from '../edits/git-ignore';
import { importsAt } from '../markdown/imports';
import { splitFrontmatter } from '../markdown/loaded-text';
import { at, editFix, replaceFix, type Check, type Fix, type Material, type Report } from './finding';

/** Most `@words` are packages, people or decorators. */
const MEANT_AS_FILE = /^(?:\.{1,2}|~)\/.|\.(?:md|mdc|mdx|txt|json|ya?ml|toml)$/i;

/** These keep a file out on purpose, or change nothing. */
const HARMLESS = ['excluded', 'same-file', 'same-text', 'turned-off', 'empty'];

function reportsIn({ snapshot, codebase }: Material, doc: Extract<Doc, { kind: 'instruction' }>): Report[] {
  const { machine, label, project } = snapshot.setup;
  const { paths, disk } = machine;
  const { source, file } = doc;
  const { body } = splitFrontmatter(source);
  const folder = paths.dirname(file.realPath);
  const resolve = (target: string): string =>
    target.startsWith('~/') ? paths.join(machine.home, target.slice(2)) : paths.resolve(folder, target);
  const isFile = (path: string): boolean => disk.stat(path).kind === 'file';

  return importsAt(body).flatMap(({ offset, target }): Report[] => {
    const from = source.length - body.length + offset;
    const span = { from, to: from + 1 + target.replaceAll(' ', '\\ ').length };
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
    if (refused && !HARMLESS.includes(refused.code))
      return report(`@${target} doesn't load: ${refused.reason.replace(/^It/, 'it')}`, []);
    if (disk.stat(path).kind !== 'missing') return [];
    const bare = target.replace(/[.,;:!?)\]]+$/, '');
    if (bare !== target && isFile(resolve(bare))) {
      return report(
        `Claude Code takes the "${target.slice(bare.length)}" for part of the path, so ${bare} doesn't load.`,
        rewrite('Put a space after the path', `@${bare} ${target.slice(bare.length)}`, resolve(bare)),
      );
    }
    if (!MEANT_AS_FILE.test(bare)) return [];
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
      `${label(path)} doesn't exist, so this import loads nothing.`,
      spelled ? rewrite(`Import ${spelled.slice(1)}`, spelled, meant) : [],
      isOptional,
    );
  });
}

export const importNotLoaded: Check = (material) =>
  material.docs.flatMap((doc) => (doc.kind === 'instruction' ? reportsIn(material, doc) : []));
