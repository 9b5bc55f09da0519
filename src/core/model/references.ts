import { resolveImport } from '../loading/instruction-file';
import type { Machine } from '../machine';
import { importSpans } from '../markdown/imports';
import { findDefinitions, findFileNames, findLinks, type Link } from '../markdown/links';
import type { Page } from '../pages';
import { linkResolver } from '../stores/resolve-links';

/** Any way in which a page points to a file. A `name` is a topic's file name in backticks. */
export interface Reference extends Omit<Link, 'kind'> {
  readonly kind: Link['kind'] | 'definition' | 'name' | 'import';
  /** Where it leads, which need not exist. Missing for a wiki link that dangles. */
  readonly path: string | undefined;
}

const IN_A_STORE = /(?:agent-memory(?:-local)?|projects\/[^/]+\/memory)\//;

function importsIn(machine: Machine, { path, source }: Page): Reference[] {
  const importer = machine.disk.realPath(path);
  return importSpans(source).map(({ target, from, to }) => {
    const place = { from, to, at: { from: from + 1, to } };
    return { kind: 'import', ...place, target, label: target, path: resolveImport(machine, importer, target) };
  });
}

/** In order. With `wanted`, a page that has none of those is not parsed. */
export function referencesIn(
  machine: Machine,
  page: Page,
  wanted: (reference: Reference) => boolean = () => true,
): Reference[] {
  const { source, bodyLine, store } = page;
  const resolve = store?.resolve ?? linkResolver(machine, '', []);
  const as =
    (kind?: Reference['kind']) =>
    (link: Link): Reference => ({ ...link, kind: kind ?? link.kind, path: resolve(link, page.path) });
  const isWanted = (reference: Reference): boolean =>
    (reference.kind === 'wiki' ? store !== undefined : reference.path !== undefined) &&
    (reference.kind !== 'name' || (store?.topics.has(reference.path ?? '') ?? IN_A_STORE.test(reference.target))) &&
    wanted(reference);
  // An image or an embedded note points to its file as a link does.
  const unembedded = source.replaceAll('![', ' [');
  const links = findLinks(unembedded, bodyLine, (link) => isWanted(as()(link))).map(as());
  const others = [
    ...findDefinitions(source, bodyLine).map(as('definition')),
    ...findFileNames(source, bodyLine).map(as('name')),
    ...(store ? [] : importsIn(machine, page)),
  ];
  return [...links, ...others.filter(isWanted)].sort((a, b) => a.from - b.from);
}
