import { batchCalls } from '../../../core/base/batched';
import { count } from '../../../core/base/words';
import { projectsOnlyOnRemotes } from '../../../core/features/sync/overview';
import { withProgress } from '../../services/callbacks';
import { trackLatestResult } from '../../services/latest-result';
import type { SnapshotModel } from '../../services/model';
import type { SyncTracker } from '../../services/sync-tracker';
import type { BackgroundThread } from '../../services/thread';
import { onDidChangeWindow, onDidFocusWindow } from '../../services/window';
import { addCommand, addRowCommand } from '../../ui/commands';
import type { TreeRow } from '../../ui/row';
import { allProjectsRows, crossProjectFactRow, groupRow } from '../../ui/rows/project-rows';
import { remoteProjectRows, SET_UP_SYNC_ROW } from '../../ui/rows/sync-rows';
import { createView } from '../../ui/views';
import { archiveRows, readArchive, registerArchive } from './archive';
import { promoteCrossProjectFacts } from './cross-project-facts';

export function registerProjectsView(model: SnapshotModel, thread: BackgroundThread, sync: SyncTracker): void {
  const catalog = trackLatestResult(() => thread.run('catalog'));
  const lessons = trackLatestResult(() => thread.run('lessons'));
  const archive = trackLatestResult(() => Promise.resolve(model.snapshot).then(readArchive));
  const onRemotes = trackLatestResult(() => Promise.resolve(model.snapshot.setup.machine).then(projectsOnlyOnRemotes));
  /** Finding them takes reading every topic, so it waits until their group is opened. */
  let wantsLessons = false;
  let wasAskedForRows = false;

  function lessonRows(): TreeRow[] {
    if (!wantsLessons) void withProgress({ view: 'projects' }, lessons.refresh());
    wantsLessons = true;
    const note = lessons.failure ?? (lessons.value ? 'No two projects have the same fact.' : 'Reading every project…');
    return lessons.value?.length
      ? lessons.value.map(crossProjectFactRow)
      : [{ key: 'note', label: '', description: note }];
  }

  /** The first rows wait for the list, so that the view shows its progress bar and doesn't start empty. */
  async function roots(): Promise<TreeRow[]> {
    wasAskedForRows = true;
    if (!catalog.value && catalog.failure === undefined) {
      await Promise.all([catalog.refresh(), archive.refresh(), onRemotes.refresh()]);
    }
    const { machine } = model.snapshot.setup;
    const known = catalog.value;
    const archived = archive.value ?? [];
    if (!known) return [];
    const hasSeveral = known.filter(({ kind }) => kind === 'project').length > 1;
    return [
      ...(known.length === 0 && !sync.value ? [SET_UP_SYNC_ROW] : []),
      ...allProjectsRows(model, known),
      ...remoteProjectRows(onRemotes.value ?? []),
      ...(hasSeveral
        ? [
            groupRow(
              'lessons',
              'Learned more than once',
              'mortar-board',
              'Facts that several projects have. Promoting one to the global instructions prunes its copies.',
              { description: lessons.value && count(lessons.value.length, 'fact'), children: lessonRows },
            ),
          ]
        : []),
      ...(archived.length > 0
        ? [
            groupRow('archive', 'Archive', 'archive', 'What was pruned. Claude never loads it.', {
              description: count(archived.length, 'entry', 'entries'),
              children: () => archiveRows(machine, archived, known),
            }),
          ]
        : []),
    ];
  }

  const view = createView('projects', roots);

  function draw(): void {
    const empty = catalog.value?.length === 0 ? 'No project on this machine has auto memory yet.' : '';
    view.setMessage(catalog.failure === undefined ? empty : `The projects can't be listed: ${catalog.failure}.`);
    view.redraw();
  }

  /** A hidden view does no work, and the first rows ask for their own list. */
  function refresh(): void {
    if (!view.isVisible || !wasAskedForRows) return;
    void catalog.refresh();
    void archive.refresh();
    void onRemotes.refresh();
    if (wantsLessons) void lessons.refresh();
  }
  const refreshSoon = batchCalls(refresh, 300);

  model.keepOpenWhile(view.showsStore);
  for (const { onDidChange } of [catalog, lessons, archive, onRemotes, sync, model]) onDidChange(draw);
  model.onDidChange(refreshSoon);
  sync.onDidChange(refreshSoon);
  onDidFocusWindow(refreshSoon);
  onDidChangeWindow(({ settings }) => settings.otherConfigDirs, refreshSoon);
  view.onDidToggle(refresh);
  view.onDidCollapse(({ key }) => {
    if (key === 'lessons') wantsLessons = false;
  });
  registerArchive(
    model,
    () => catalog.value ?? [],
    () => void archive.refresh(),
  );
  addCommand('refreshProjects', () => {
    draw();
    refresh();
  });
  addRowCommand('promoteLesson', (rows) => {
    const chosen = rows.flatMap(({ lesson }) => (lesson ? [lesson] : []));
    return promoteCrossProjectFacts(model, catalog.value ?? [], chosen);
  });
}
