// The one place that rewrites references, when a file at either end of them moves or goes.
import { exists } from '../base/files';
import type { Machine } from '../base/machine';
import { countLineBreaks, isBlank, lineOffsets, type Splice } from '../base/text';
import { linesWithLf } from '../markdown/blocks';
import { encodeLinkDestination } from '../markdown/links';
import type { MemoryPage } from './page';
import { referencesIn, type Reference, type ReferenceContext } from './references';
import { lineRemovalSplices } from './remove-lines';

/** Decides what becomes of a reference. If it returns nothing, the reference keeps leading to the same file. */
export type ReferenceRedirector = (reference: Reference) => NewReferenceTarget | undefined;

/** What becomes of a reference: it leads to another file, or it turns into plain text. */
export type NewReferenceTarget =
  /** It leads to this file from now on, and a link with a text of its own may get another. */
  | { readonly path: string; readonly label?: string | undefined }
  /** It becomes plain text. `name` takes the place of a text that only named the file. */
  | { readonly path?: undefined; readonly name?: string | undefined };

export const TO_PLAIN_TEXT: NewReferenceTarget = {};

/** A path from `folder`, spelled as `written` was: absolute, from home, or relative. */
function spelledLike({ paths, home }: Machine, written: string, folder: string, path: string): string {
  const fromHome = `~/${paths.slashed(paths.relative(home, path))}`;
  if (written.startsWith('~/') && paths.within(path, home)) return fromHome;
  if (written.startsWith('~/') || paths.isAbsolute(written)) return paths.slashed(path);
  const relative = paths.slashed(paths.relative(folder, path));
  return written.startsWith('./') && !relative.startsWith('../') ? `./${relative}` : relative;
}

/** The characters that the path of an import can start with. */
const IMPORTABLE_START = /^[\w./~-]/;

/** The target that makes a reference in the file `from` lead to `path`. */
export function formatReferenceTarget(machine: Machine, reference: Reference, from: string, path: string): string {
  const { paths, disk } = machine;
  const { kind, target, base } = reference;
  if (kind === 'wiki') return paths.basename(path, /\.md$/i.test(target) ? '' : paths.extname(path));
  const folder = base ?? paths.dirname(kind === 'import' ? disk.realPath(from) : from);
  const text = spelledLike(machine, target, folder, path);
  if (kind === 'name') return text;
  if (kind !== 'import') return encodeLinkDestination(text);
  return (IMPORTABLE_START.test(text) ? text : `./${text}`).replaceAll(' ', '\\ ');
}

/** A link's text that is only a file's name or path. */
const FILE_LABEL = /^`?[^\s`]+\.md`?$/i;

export const labelIsFileName = ({ kind, label, target }: Pick<Reference, 'kind' | 'label' | 'target'>): boolean =>
  kind === 'name' || (kind === 'wiki' && label === target) || FILE_LABEL.test(label);

/** A reference as plain text. A file's name loses its folders and its `.md`, or Claude would look for it. */
export function referenceAsPlainText(reference: Pick<Reference, 'kind' | 'label' | 'target'>, name?: string): string {
  if (!labelIsFileName(reference)) return reference.label;
  const { target } = reference;
  return name ?? target.slice(target.lastIndexOf('/') + 1).replace(/\.md$/i, '');
}

/** An import, a command, and a path that an instruction tells Claude to use would mean something else as plain text. */
const canBePlain = (page: MemoryPage, { kind, isInCommand }: Reference): boolean =>
  kind !== 'import' && !isInCommand && (kind !== 'name' || page.store !== undefined);

function unlinkSplices(page: MemoryPage, reference: Reference, name: string | undefined): Splice[] {
  const { source, bodyLine } = page;
  const { kind, from, to } = reference;
  if (!canBePlain(page, reference)) return [];
  if (kind !== 'definition') {
    const isImage = kind !== 'name' && source[from - 1] === '!' && !/\w/.test(source[from - 2] ?? '');
    return [{ from: from - Number(isImage), to, text: referenceAsPlainText(reference, name) }];
  }
  const start = countLineBreaks(source.slice(0, from));
  const lines = linesWithLf(source);
  const isAlone = [start - 1, start + 1].every((line) => isBlank(lines[line]));
  const [removal] = isAlone ? lineRemovalSplices({ source, bodyLine, lines }, [{ start, end: start + 1 }]) : [];
  return [removal ?? { from, to: lineOffsets(source)[start + 1] ?? to, text: '' }];
}

/** One reference, and the splices that change it. */
export interface ReferenceEdit {
  readonly reference: Reference;
  readonly isPlain: boolean;
  readonly splices: readonly Splice[];
}

/** The `][l` of `[text][label]`, which `[label][]` and `[label]` lack. */
const EXPLICIT_LABEL = /\]\[[^\]]/;

/** Redirects a page's references, and keeps its others working if its text moves to `newPath`. */
export function referenceEdits(
  around: ReferenceContext,
  page: MemoryPage,
  redirect: ReferenceRedirector,
  newPath = page.path,
): ReferenceEdit[] {
  const { machine } = around;
  const moves = machine.paths.dirname(newPath) !== machine.paths.dirname(page.path);
  function keepWorking({ kind, path, base }: Reference): NewReferenceTarget | undefined {
    const dependsOnFolder = kind !== 'wiki' && base === undefined;
    if (!moves || !dependsOnFolder || path === undefined) return undefined;
    return exists(machine, path) ? { path } : undefined;
  }
  const wanted = (reference: Reference): NewReferenceTarget | undefined =>
    redirect(reference) ?? keepWorking(reference);

  function splicesFor(reference: Reference, to: NewReferenceTarget): Splice[] {
    const { kind, from, at, label } = reference;
    if (to.path === undefined) return unlinkSplices(page, reference, to.name);
    const hasText =
      kind === 'markdown' || (kind === 'labelled' && EXPLICIT_LABEL.test(page.source.slice(from, reference.to)));
    return [
      ...(kind === 'labelled' ? [] : [{ ...at, text: formatReferenceTarget(machine, reference, newPath, to.path) }]),
      ...(hasText && to.label !== undefined ? [{ from: from + 1, to: from + 1 + label.length, text: to.label }] : []),
    ];
  }

  return referencesIn(around, page, (reference) => wanted(reference) !== undefined).flatMap((reference) => {
    const to = wanted(reference) ?? TO_PLAIN_TEXT;
    const splices = splicesFor(reference, to).filter((one) => one.text !== page.source.slice(one.from, one.to));
    return splices.length > 0 ? [{ reference, splices, isPlain: to.path === undefined }] : [];
  });
}

export const relinkSplices = (...args: Parameters<typeof referenceEdits>): Splice[] =>
  referenceEdits(...args).flatMap(({ splices }) => splices);
