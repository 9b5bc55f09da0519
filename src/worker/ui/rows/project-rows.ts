import { shortPath } from '../../../core/base/paths';
import { age, count, formatList, formatTimeAgo, joinWithDots, truncateToLine } from '../../../core/base/words';
import { isStranded } from '../../../core/features/projects/catalog';
import type { CrossProjectFact } from '../../../core/features/projects/cross-project-facts';
import { FIT_TARGET_FRACTION } from '../../../core/loading/limits';
import { INDEX_FILE_NAME } from '../../../core/loading/places';
import type { Setup } from '../../../core/loading/setup';
import { findStoreByFolder } from '../../../core/model/snapshot';
import type { StoreOverview } from '../../../core/model/stores/known-store';
import type { SnapshotModel } from '../../services/model';
import { menuTraitsOf, type TreeRow } from '../row';
import { storeRows } from './store-rows';

const STANDINGS: Readonly<Record<StoreOverview['standing'], { word?: string; about?: string; icon?: string }>> = {
  present: {},
  gone: { word: 'folder gone' },
  worktree: { word: 'worktree removed' },
  superseded: { word: 'no longer used' },
  unreachable: {
    word: 'out of reach',
    icon: 'debug-disconnect',
    about: "Its drive isn't mounted, or its folder belongs to another machine.",
  },
  unknown: {
    word: 'path unknown',
    icon: 'question',
    about: 'No transcript or setting names its folder, and no folder on this machine has its name.',
  },
};

const ICONS = { project: 'repo', subagent: 'hubot', 'look-alike': 'circle-slash' };

export const projectPathsLabel = ({ machine }: Setup, { projects }: Pick<StoreOverview, 'projects'>): string =>
  formatList(projects.map((path) => shortPath(machine, path)));

export function storeOverviewRow(model: SnapshotModel, known: StoreOverview): TreeRow {
  const { setup } = model.snapshot;
  const { machine } = setup;
  const { dir, name, kind, projects, standing, remark, entries, share, fullness, lastUse } = known;
  const own = findStoreByFolder(model.snapshot, dir);
  const isHere = own !== undefined && !own.external;
  const isShared = kind === 'project' && projects.length > 1;
  const since = lastUse === undefined ? undefined : machine.now() - lastUse;
  const account = known.configDir === setup.configDir ? undefined : shortPath(machine, known.configDir);
  const toneInUse = share > 1 ? 'warning' : undefined;
  const prepare = (): void => model.openStores([known]);
  return {
    key: dir,
    label: name,
    description: joinWithDots(
      (kind === 'subagent' && standing === 'superseded' ? 'in a subfolder' : STANDINGS[standing].word) ??
        (isShared ? `shared by ${projects.length} folders` : isHere && kind === 'project' && 'this project'),
      count(entries, 'entry', 'entries'),
      fullness && `${Math.max(1, Math.round(share * 100))}%`,
      since !== undefined && age(since),
      projectPathsLabel(setup, known),
      account,
    ),
    icon: STANDINGS[standing].icon ?? ICONS[kind],
    tone: remark ? 'quiet' : toneInUse,
    hover: () => ({
      title: projectPathsLabel(setup, known) || name,
      facts: [
        remark ?? STANDINGS[standing].about,
        isShared && 'These folders have one store, so Claude brings what it learns in each to the others.',
        joinWithDots(
          count(entries, 'entry', 'entries'),
          fullness && `index at ${fullness}`,
          since !== undefined && `last used ${formatTimeAgo(since)}`,
        ),
        `Stored in ${shortPath(machine, dir)}`,
      ],
    }),
    children() {
      prepare();
      const store = findStoreByFolder(model.snapshot, dir)?.store;
      return store ? storeRows(model.snapshot.setup, store, { types: [], sort: 'order' }) : [];
    },
    prepare,
    store: own?.dir ?? dir,
    known: [known],
    indexPlace: fullness === undefined ? undefined : { path: machine.paths.join(dir, INDEX_FILE_NAME), line: 0 },
    drop: { kind: 'store', storeDir: own?.dir ?? dir },
    traits: menuTraitsOf({
      overBudget: share > FIT_TARGET_FRACTION && !remark,
      stranded: isStranded(known),
      abandoned: remark !== undefined || standing !== 'present',
      adoptable: !isHere && setup.project && (remark !== undefined || standing !== 'present'),
    }),
  };
}

export const groupRow = (key: string, label: string, icon: string, about: string, more: Partial<TreeRow>): TreeRow => ({
  key,
  label,
  icon,
  hover: () => ({ title: label, facts: [about] }),
  ...more,
});

/** The projects in use, the last used first, and then the groups that have something. */
export function allProjectsRows(model: SnapshotModel, catalog: readonly StoreOverview[]): TreeRow[] {
  const group = (own: readonly StoreOverview[], row: TreeRow): TreeRow[] =>
    own.length > 0
      ? [
          {
            ...row,
            description: count(own.length, 'store'),
            children: () => own.map((one) => storeOverviewRow(model, one)),
          },
        ]
      : [];
  const stranded = catalog.filter(isStranded);
  const ofKind = (kind: StoreOverview['kind']): StoreOverview[] =>
    catalog.filter((one) => one.kind === kind && !isStranded(one));
  return [
    ...group(
      stranded,
      groupRow(
        'stranded',
        'Stranded',
        'warning',
        'Claude no longer loads these. Adopt one into the open project, or archive it.',
        { tone: 'warning', known: stranded, traits: ['stranded'], expanded: stranded.length < 6 },
      ),
    ),
    ...ofKind('project').map((one) => storeOverviewRow(model, one)),
    ...group(
      ofKind('subagent'),
      groupRow('subagents', 'Subagents', 'hubot', 'Each of these loads for one subagent.', {}),
    ),
    ...group(
      ofKind('look-alike'),
      groupRow(
        'unread',
        'Never read',
        'circle-slash',
        "These look like memory, but Claude Code doesn't read them.",
        {},
      ),
    ),
  ];
}

export function crossProjectFactRow(lesson: CrossProjectFact): TreeRow {
  const [first] = lesson;
  const projects = [...new Set(lesson.map(({ project }) => project))].sort();
  return {
    key: JSON.stringify(first?.ref),
    label: truncateToLine(first?.title ?? '', 100),
    description: formatList(projects),
    icon: 'mortar-board',
    hover: () => ({ facts: [`Learned in ${formatList(projects, 10)}.`], text: first?.text }),
    lesson,
    children: () =>
      lesson.map(({ project, title, text, path, line }) => ({
        key: `${path} ${line}`,
        label: project,
        description: truncateToLine(text, 200),
        icon: 'note',
        hover: () => ({ title, facts: [], text }),
        place: { path, line },
      })),
  };
}
