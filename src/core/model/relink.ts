// The one place that rewrites references, when a file at either end of them moves or goes.
import { exists } from '../base/files';
import type { Machine } from '../base/machine';
import { countBreaks, isBlank, lineOffsets, type Splice } from '../base/text';
import { plainLines } from '../markdown/blocks';
import { asDestination } from '../markdown/links';
import type { Page } from './page';
import { referencesIn, type Reference, type Surroundings } from './references';
import { lineRemovals } from './remove-lines';

/** Decides what becomes of a reference. If it returns nothing, the reference keeps leading to the same file. */
export type Redirect = (reference: Reference) => Redirection | undefined;

/** What becomes of a reference: it leads to another file, or it turns into plain text. */
export type Redirection =
  /** It leads to this file from now on, and a link with a text of its own may get another. */
  | { readonly path: string; readonly label?: string | undefined }
  /** It becomes plain text. `name` takes the place of a text that only named the file. */
  | { readonly path?: undefined; readonly name?: string | undefined };

export const PLAIN: Redirection = {};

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
export function targetFor(machine: Machine, reference: Reference, from: string, path: string): string {
  const { paths, disk } = machine;
  const { kind, target, base } = reference;
  if (kind === 'wiki') return paths.basename(path, /\.md$/i.test(target) ? '' : paths.extname(path));
  const folder = base ?? paths.dirname(kind === 'import' ? disk.realPath(from) : from);
  const text = spelledLike(machine, target, folder, path);
  if (kind === 'name') return text;
  if (kind !== 'import') return asDestination(text);
  return (IMPORTABLE_START.test(text) ? text : `./${text}`).replaceAll(' ', '\\ ');
}

/** A link's text that is only a file's name or path. */
const FILE_LABEL = /^`?[^\s`]+\.md`?$/i;

export const onlyNamesFile = ({ kind, label, target }: Pick<Reference, 'kind' | 'label' | 'target'>): boolean =>
  kind === 'name' || (kind === 'wiki' && label === target) || FILE_LABEL.test(label);

/** A reference as plain text. A file's name loses its folders and its `.md`, or Claude would look for it. */
export function plainTextOf(reference: Pick<Reference, 'kind' | 'label' | 'target'>, name?: string): string {
  if (!onlyNamesFile(reference)) return reference.label;
  const { target } = reference;
  return name ?? target.slice(target.lastIndexOf('/') + 1).replace(/\.md$/i, '');
}

/** An import, a command, and a path that an instruction tells Claude to use would mean something else as plain text. */
const canBePlain = (page: Page, { kind, isInCommand }: Reference): boolean =>
  kind !== 'import' && !isInCommand && (kind !== 'name' || page.store !== undefined);

function unlinkSplices(page: Page, reference: Reference, name: string | undefined): Splice[] {
  const { source, bodyLine } = page;
  const { kind, from, to } = reference;
  if (!canBePlain(page, reference)) return [];
  if (kind !== 'definition') {
    const isImage = kind !== 'name' && source[from - 1] === '!' && !/\w/.test(source[from - 2] ?? '');
    return [{ from: from - Number(isImage), to, text: plainTextOf(reference, name) }];
  }
  const start = countBreaks(source.slice(0, from));
  const lines = plainLines(source);
  const isAlone = [start - 1, start + 1].every((line) => isBlank(lines[line]));
  const [removal] = isAlone ? lineRemovals({ source, bodyLine, lines }, [{ start, end: start + 1 }]) : [];
  return [removal ?? { from, to: lineOffsets(source)[start + 1] ?? to, text: '' }];
}

/** One reference, and the splices that change it. */
export interface Relinking {
  readonly reference: Reference;
  readonly isPlain: boolean;
  readonly splices: readonly Splice[];
}

/** The `][l` of `[text][label]`, which `[label][]` and `[label]` lack. */
const EXPLICIT_LABEL = /\]\[[^\]]/;

/** Redirects a page's references, and keeps its others working if its text moves to `newPath`. */
export function relinkings(around: Surroundings, page: Page, redirect: Redirect, newPath = page.path): Relinking[] {
  const { machine } = around;
  const moves = machine.paths.dirname(newPath) !== machine.paths.dirname(page.path);
  function keepWorking({ kind, path, base }: Reference): Redirection | undefined {
    const dependsOnFolder = kind !== 'wiki' && base === undefined;
    if (!moves || !dependsOnFolder || path === undefined) return undefined;
    return exists(machine, path) ? { path } : undefined;
  }
  const wanted = (reference: Reference): Redirection | undefined => redirect(reference) ?? keepWorking(reference);

  function splicesFor(reference: Reference, to: Redirection): Splice[] {
    const { kind, from, at, label } = reference;
    if (to.path === undefined) return unlinkSplices(page, reference, to.name);
    const hasText =
      kind === 'markdown' || (kind === 'labelled' && EXPLICIT_LABEL.test(page.source.slice(from, reference.to)));
    return [
      ...(kind === 'labelled' ? [] : [{ ...at, text: targetFor(machine, reference, newPath, to.path) }]),
      ...(hasText && to.label !== undefined ? [{ from: from + 1, to: from + 1 + label.length, text: to.label }] : []),
    ];
  }

  return referencesIn(around, page, (reference) => wanted(reference) !== undefined).flatMap((reference) => {
    const to = wanted(reference) ?? PLAIN;
    const splices = splicesFor(reference, to).filter((one) => one.text !== page.source.slice(one.from, one.to));
    return splices.length > 0 ? [{ reference, splices, isPlain: to.path === undefined }] : [];
  });
}

export const relinkSplices = (...args: Parameters<typeof relinkings>): Splice[] =>
  relinkings(...args).flatMap(({ splices }) => splices);
