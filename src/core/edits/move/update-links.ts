import { markdownFiles, readBytes } from '../../base/files';
import { count } from '../../base/words';
import { pagesInSnapshot, whyNotEditable } from '../../model/pages';
import { referenceEdits, type ReferenceRedirector } from '../../model/relink';
import { findStoreByFolder, type Snapshot } from '../../model/snapshot';
import { NO_FILE, type FileChange, type Plan } from '../../plan/plan';
import { snapshotAfter } from '../../plan/steps';
import { validatePlan } from '../../plan/validate';
import { changesFromPageEdits } from '../page-edits';

/** A file or a folder that was renamed or moved, by its old and its new path. */
export interface FileMove {
  readonly from: string;
  readonly to: string;
}

/** The Markdown files that have moved, by their old paths. */
function movedFiles({ setup: { machine } }: Snapshot, moves: readonly FileMove[]): Map<string, string> {
  const { paths, disk } = machine;
  const files = moves.flatMap(({ from, to }): [string, string][] => {
    if (disk.stat(to).kind !== 'folder') return /\.md$/i.test(to) ? [[from, to]] : [];
    return markdownFiles(machine, to).map((path) => [paths.join(from, paths.relative(to, path)), path]);
  });
  return new Map(files);
}

/** The snapshot as it was before the files moved. Only that one can tell which file a reference meant. */
function snapshotBefore(snapshot: Snapshot, files: ReadonlyMap<string, string>): Snapshot {
  const { machine } = snapshot.setup;
  const movedBack = [...files].flatMap(([from, to]): Pick<FileChange, 'path' | 'after'>[] => {
    const read = readBytes(machine, to);
    if (read.kind !== 'read') return [];
    const old = { path: machine.disk.realPath(from), after: { kind: 'file', bytes: read.value } } as const;
    return [{ path: machine.disk.realPath(to), after: NO_FILE }, old];
  });
  return snapshotAfter(snapshot, movedBack);
}

/** Repairs the references to and from Markdown files that someone else has renamed or moved. `snapshot` is from after that. */
export function planUpdateLinksAfterMoves(snapshot: Snapshot, moves: readonly FileMove[]): Plan {
  const { setup } = snapshot;
  const { paths, disk } = setup.machine;
  const files = movedFiles(snapshot, moves);
  const byRealPath = new Map([...files].map(([from, to]) => [disk.realPath(from), to]));
  const newPathOf = (path: string): string | undefined => {
    const moved = files.get(path) ?? (/\.md$/i.test(path) ? byRealPath.get(disk.realPath(path)) : undefined);
    // A store that is reached through a link keeps that spelling.
    const isRenamed = moved !== undefined && disk.realPath(paths.dirname(moved)) === disk.realPath(paths.dirname(path));
    return isRenamed ? paths.join(paths.dirname(path), paths.basename(moved)) : moved;
  };

  const before = snapshotBefore(snapshot, files);
  const edits = (files.size > 0 ? pagesInSnapshot(before) : []).flatMap((page) => {
    const path = newPathOf(page.path) ?? page.path;
    const store = page.store && findStoreByFolder(snapshot, page.store.dir)?.store;
    const redirect: ReferenceRedirector = ({ kind, target, path: old = '' }) => {
      const next = newPathOf(old);
      if (next === undefined) return undefined;
      if (kind !== 'wiki') return { path: next };
      if (store?.resolve({ kind, target }, path) === next) return undefined;
      return store?.topics.has(next) ? { path: next } : {};
    };
    const links = referenceEdits(before.setup, page, redirect, path);
    const isEditable = links.length > 0 && !whyNotEditable(setup, { ...page, path });
    return isEditable ? { page: { ...page, path }, links, splices: links.flatMap(({ splices }) => splices) } : [];
  });

  const what = count(edits.flatMap(({ links }) => links).length, 'link');
  const [first] = moves;
  const name = first && moves.length === 1 ? paths.basename(first.to) : count(moves.length, 'file');
  return validatePlan(snapshot, {
    title: `Update the links of ${name}`,
    summary: `Updated ${what} for ${name}.`,
    changes: changesFromPageEdits(setup, edits),
    intent: {
      rewords: edits.flatMap(({ page: { path }, links }) => links.map(({ reference: span }) => ({ path, span }))),
      switches: [...files.values()],
    },
  });
}
