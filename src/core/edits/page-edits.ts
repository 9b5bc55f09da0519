// What an edit does to pages: text that goes, and references that are rewritten. Each page then gets one change.
import { splice, type Span, type Splice } from '../base/text';
import type { Setup } from '../loading/setup';
import type { Page } from '../model/page';
import { obstacleTo, pagesOf } from '../model/pages';
import { relinkings, type Redirect } from '../model/relink';
import { withoutStatements } from '../model/removal';
import type { Snapshot } from '../model/snapshot';
import { structureOf } from '../model/statements';
import type { Part } from '../plan/intent';
import { rewrite, type Change } from '../plan/plan';

/** What an edit removes from one page and rewrites in it. */
export interface PageEdit {
  readonly page: Page;
  /** Statements that go, with whatever that leaves empty. */
  readonly removed?: readonly Span[];
  /** Splices that take away part of a statement, such as one topic's share of a line. */
  readonly cuts?: readonly Splice[];
  /** Other splices, which take nothing away. */
  readonly splices?: readonly Splice[];
}

/** The text of one page with some edits to it. */
export function editedText({ source, bodyLine }: Page, edits: readonly Omit<PageEdit, 'page'>[]): string {
  const removed = edits.flatMap((edit) => edit.removed ?? []);
  const splices = edits.flatMap((edit) => [...(edit.cuts ?? []), ...(edit.splices ?? [])]);
  return removed.length > 0
    ? withoutStatements(structureOf(source, bodyLine), removed, splices)
    : splice(source, splices);
}

/** One change for each page, with all the edits to it. A topic keeps its modification time. */
export function pageChanges(setup: Setup, edits: readonly PageEdit[]): Change[] {
  const byPath = new Map<string, [PageEdit, ...PageEdit[]]>();
  for (const edit of edits) {
    const earlier = byPath.get(edit.page.path);
    if (earlier) earlier.push(edit);
    else byPath.set(edit.page.path, [edit]);
  }
  return [...byPath.values()].map((own) => {
    const [{ page }] = own;
    const isTopic = page.kind === 'topic';
    const onlyRelinks = own.every(({ removed, cuts }) => !removed?.length && !cuts?.length);
    const file = { text: page.source, utf8: page.utf8 };
    const change = rewrite(setup, page.path, isTopic && onlyRelinks ? 'links' : 'source', file, editedText(page, own));
    return { ...change, keepsAge: isTopic };
  });
}

/** The text that some edits take away, for an intent. */
export const partsOf = (edits: readonly PageEdit[]): Part[] =>
  edits.flatMap(({ page: { path }, removed = [], cuts = [] }) => [...removed, ...cuts].map((span) => ({ path, span })));

/**
 * Redirects the references of every page that `redirectIn` gives a redirect for. A page that can't be edited is left
 * as it is, and the validation then asks about it.
 */
export function relinkEverywhere(snapshot: Snapshot, redirectIn: (page: Page) => Redirect | undefined) {
  const { setup } = snapshot;
  return pagesOf(snapshot).flatMap((page) => {
    const redirect = redirectIn(page);
    const links = redirect ? relinkings(setup, page, redirect) : [];
    if (links.length === 0 || obstacleTo(setup, page)) return [];
    return { page, links, splices: links.flatMap(({ splices }) => splices) };
  });
}

/** A page, the references in it that are redirected, and the splices that do so. */
export type Relinked = ReturnType<typeof relinkEverywhere>[number];
