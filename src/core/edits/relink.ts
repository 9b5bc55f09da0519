// Keeps links right while the files at either end of them move.
import { NOT_UTF8 } from '../files';
import type { Setup } from '../loading/setup';
import type { Machine } from '../machine';
import { asDestination } from '../markdown/links';
import type { Page } from '../pages';
import { referencesIn, type Reference } from '../model/references';
import { splice, type Splice } from '../text';
import { rewrite, type Change } from '../plan/plan';

/** The path that a reference should lead to from now on, or `plain` to make it plain text. Nothing leaves it as it is. */
export type Redirect = (reference: Reference) => string | undefined;

/** Changes the text of a Markdown link that is redirected. */
type Relabel = (page: Page, reference: Reference) => Splice[];

/** A path from `folder`, spelled as `written` was: absolute, from home, or relative. */
function spelled({ paths, home }: Machine, written: string, folder: string, path: string): string {
  const fromHome = `~/${paths.slashed(paths.relative(home, path))}`;
  if (written.startsWith('~/') && paths.within(path, home)) return fromHome;
  if (written.startsWith('~/') || paths.isAbsolute(written)) return paths.slashed(path);
  const relative = paths.slashed(paths.relative(folder, path));
  return written.startsWith('./') && !relative.startsWith('../') ? `./${relative}` : relative;
}

function retargeted(machine: Machine, reference: Reference, from: string, path: string): string {
  const { paths, disk } = machine;
  const { kind, target } = reference;
  if (kind === 'wiki') return paths.basename(path, /\.md$/i.test(target) ? '' : paths.extname(path));
  if (kind !== 'import') {
    const text = spelled(machine, target, paths.dirname(from), path);
    return kind === 'name' ? text : asDestination(text);
  }
  const text = spelled(machine, target, paths.dirname(disk.realPath(from)), path).replaceAll(' ', '\\ ');
  return /^[\w./~-]/.test(text) ? text : `./${text}`;
}

/** The splices that redirect a page's references, and that keep its others working if its text moves to `newPath`. */
export function relinkings(
  machine: Machine,
  page: Page,
  redirect: Redirect,
  newPath = page.path,
  relabel?: Relabel,
): Splice[] {
  const { paths } = machine;
  const moves = paths.dirname(newPath) !== paths.dirname(page.path);
  const wanted = (reference: Reference): string | undefined =>
    redirect(reference) ??
    (moves && reference.kind !== 'wiki' && (page.store || reference.kind !== 'name') ? reference.path : undefined);
  return referencesIn(machine, page, (reference) => wanted(reference) !== undefined).flatMap((reference): Splice[] => {
    const { kind, from, to, at, label } = reference;
    const path = wanted(reference) ?? '';
    if (path === 'plain') return kind === 'wiki' || kind === 'markdown' ? [{ from, to, text: label }] : [];
    const text = retargeted(machine, reference, newPath, path);
    return [{ ...at, text }, ...((kind === 'markdown' && relabel?.(page, reference)) || [])];
  });
}

/** Why a page can't be edited in passing, after "since". */
export function obstacleTo({ machine }: Setup, page: Page): string | undefined {
  if (!page.utf8) return NOT_UTF8;
  if (page.kind === 'instruction') return page.file?.layer === 'managed' ? 'your organisation manages it' : undefined;
  return page.kind === 'topic' && machine.disk.linkTarget(page.path) ? 'it is a symbolic link' : undefined;
}

/** Redirects the references of many pages. One that can't be edited is named in `stuck`. */
export function relinkAll(
  setup: Setup,
  pages: readonly Page[],
  redirectIn: (page: Page) => Redirect,
  relabel?: Relabel,
): { changes: Change[]; stuck: string[]; links: number } {
  const result = { changes: [] as Change[], stuck: [] as string[], links: 0 };
  for (const page of pages) {
    const { path, source: text, utf8, kind } = page;
    const splices = relinkings(setup.machine, page, redirectIn(page), path, relabel);
    const obstacle = splices.length > 0 && obstacleTo(setup, page);
    if (obstacle) result.stuck.push(`${setup.label(path)} keeps its link, since ${obstacle}.`);
    else if (splices.length > 0) {
      result.links += splices.filter(({ to }) => text.slice(to, to + 2) !== '](').length;
      result.changes.push(
        rewrite(setup, path, kind === 'topic' ? 'links' : 'source', { text, utf8 }, splice(text, splices)),
      );
    }
  }
  return result;
}
