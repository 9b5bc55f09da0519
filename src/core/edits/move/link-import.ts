// Turning an import into a link, so that Claude reads the file when it needs it.
import type { Splice } from '../../base/text';
import { instructionFilesOf } from '../../loading/context';
import type { Setup } from '../../loading/setup';
import { hasEntries } from '../../loading/shown-files';
import { encodeLinkDestination } from '../../markdown/links';
import { LIST_MARKER } from '../../markdown/outline';
import { instructionPage, type MemoryPage } from '../../model/page';
import { referencesIn } from '../../model/references';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { wholeLinesAround } from '../excerpt';
import { escapeLinkLabel } from '../index-lines';
import { changesFromPageEdits } from '../page-edits';

/** A link from the file `from`. Where its target isn't the path that Claude would use, its text is. */
function linkTo({ machine: { paths, disk }, label }: Setup, from: string, path: string): string {
  const target = paths.slashed(paths.relative(paths.dirname(disk.realPath(from)), path));
  const text = label(path) === target ? paths.basename(path) : label(path);
  return `[${escapeLinkLabel(text)}](${encodeLinkDestination(target)})`;
}

/** The sentence in the file `from` that tells Claude to read the file at `path`. `when` ends it. */
export const pointerTo = (setup: Setup, from: string, path: string, when: string): string =>
  `Read ${linkTo(setup, from, path)} ${when}.`;

/** The splices that turn a page's imports of one file into links. An import that stands alone becomes a sentence. */
export function importLinkSplices(setup: Setup, page: MemoryPage, realPath: string, when: string): Splice[] {
  const { source } = page;
  const imports = referencesIn(
    setup,
    page,
    ({ kind, path }) => kind === 'import' && path !== undefined && setup.machine.disk.realPath(path) === realPath,
  );
  return imports.map(({ from, to }) => {
    const line = wholeLinesAround(source, { from, to });
    const isAlone = source.slice(line.from, line.to).replace(LIST_MARKER, '').trim() === source.slice(from, to);
    const inSentence = `${linkTo(setup, page.path, realPath)} (read it ${when})`;
    return { from, to, text: isAlone ? pointerTo(setup, page.path, realPath, when) : inSentence };
  });
}

/** Replaces the imports that load a file at start by links that say `when` to read it. The file stays as it is. */
export function planLinkImport(snapshot: Snapshot, path: string, when: string): Plan {
  const { setup, startup } = snapshot;
  const realPath = setup.machine.disk.realPath(path);
  const going = instructionFilesOf(snapshot).filter((file) => file.path === path || file.importers.includes(path));
  const edits = startup
    .filter((file) => file.layer !== 'auto' && hasEntries(file) && !going.includes(file))
    .map(instructionPage)
    .map((page) => ({ page, splices: importLinkSplices(setup, page, realPath, when) }))
    .filter(({ splices }) => splices.length > 0);
  const name = setup.label(path);
  if (edits.length === 0) throw new Refusal(`Nothing imports ${name} at start any more.`);

  return validatePlan(snapshot, {
    title: `Link to ${name}`,
    summary: `${name} is now linked instead of imported.`,
    changes: changesFromPageEdits(setup, edits),
    intent: {
      rewords: edits.flatMap(({ page, splices }) => splices.map((span) => ({ path: page.path, span }))),
      switches: going.map((file) => file.path),
    },
  });
}
