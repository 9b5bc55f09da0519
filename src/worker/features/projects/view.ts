import { batched } from '../../../core/base/batched';
import { count } from '../../../core/base/words';
import { withProgress } from '../../services/callbacks';
import { keepAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { Thread } from '../../services/thread';
import { onDidChangeWindow, onDidFocusWindow } from '../../services/window';
import { command, rowCommand } from '../../ui/commands';
import type { Row } from '../../ui/row';
import { catalogRows, groupRow, lessonRow } from '../../ui/rows/project-rows';
import { createView } from '../../ui/views';
import { archiveRows, readArchive, registerArchive } from './archive';
import { promoteLessons } from './lessons';

export function registerProjectsView(model: Model, thread: Thread): void {
  const catalog = keepAnswer(() => thread.run('catalog'));
  const lessons = keepAnswer(() => thread.run('lessons'));
  const archive = keepAnswer(() => Promise.resolve(model.snapshot).then(readArchive));
  /** Finding them takes reading every topic, so it waits until their group is opened. */
  let wantsLessons = false;
  let wasAskedForRows = false;

  function lessonRows(): Row[] {
    if (!wantsLessons) void withProgress({ view: 'projects' }, lessons.refresh());
    wantsLessons = true;
    const note = lessons.failure ?? (lessons.value ? 'No two projects have the same fact.' : 'Reading every project…');
    return lessons.value?.length ? lessons.value.map(lessonRow) : [{ key: 'note', label: '', description: note }];
  }

  /** The first rows wait for the list, so that the view shows its progress bar and doesn't start empty. */
  async function roots(): Promise<Row[]> {
    wasAskedForRows = true;
    if (!catalog.value && catalog.failure === undefined) await Promise.all([catalog.refresh(), archive.refresh()]);
    const { machine } = model.snapshot.setup;
    const known = catalog.value;
    const archived = archive.value ?? [];
    if (!known) return [];
    const hasSeveral = known.filter(({ kind }) => kind === 'project').length > 1;
    return [
      ...catalogRows(model, known),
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
    if (wantsLessons) void lessons.refresh();
  }
  const refreshSoon = batched(refresh, 300);

  model.keepOpenWhile(view.showsStore);
  for (const { onDidChange } of [catalog, lessons, archive, model]) onDidChange(draw);
  model.onDidChange(refreshSoon);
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
  command('refreshProjects', () => {
    draw();
    refresh();
  });
  rowCommand('promoteLesson', (rows) => {
    const chosen = rows.flatMap(({ lesson }) => (lesson ? [lesson] : []));
    return promoteLessons(model, catalog.value ?? [], chosen);
  });
}
