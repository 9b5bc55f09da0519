import { Disposable, window, workspace } from 'vscode';
import { count } from '../../../core/base/words';
import { batched } from '../../../core/base/batched';
import { onDidReturn } from '../../../editor/services/window-state';
import { keepAnswer } from '../../services/kept-answer';
import { command } from '../../services/messages';
import type { Model } from '../../services/model';
import { changesConfigDirs } from '../../services/settings';
import type { WorkerClient } from '../../services/worker-client';
import type { Edits } from '../../ui/edits/edits';
import { catalogRows, groupRow, lessonRow } from '../../ui/rows/project-rows';
import { dragAndDrop } from '../../../editor/features/views/drag';
import type { Row } from '../../ui/row';
import { createTree, rowCommand } from '../../../editor/features/views/tree';
import { archiveRows, readArchive, registerArchive } from './archive';
import { promoteLessons } from './lessons';

const VIEW = 'memoryLens.projects';

export function registerProjectsView(model: Model, worker: WorkerClient, edits: Edits): Disposable {
  const catalog = keepAnswer(() => worker.ask('catalog'));
  const lessons = keepAnswer(() => worker.ask('lessons'));
  const archive = keepAnswer(() => readArchive(model.snapshot));
  /** Finding them takes reading every topic, so it waits until their group is opened. */
  let wantsLessons = false;

  function lessonRows(): Row[] {
    if (!wantsLessons) void window.withProgress({ location: { viewId: VIEW } }, () => lessons.refresh());
    wantsLessons = true;
    const note = lessons.failure ?? (lessons.value ? 'No two projects have the same fact.' : 'Reading every project…');
    return lessons.value?.length ? lessons.value.map(lessonRow) : [{ key: 'note', label: '', description: note }];
  }

  /** The first rows wait for the list, so that the view shows its progress bar and doesn't start empty. */
  async function roots(): Promise<Row[]> {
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

  const tree = createTree(VIEW, roots, {
    showCollapseAll: true,
    dragAndDropController: dragAndDrop((refs, onto) => edits.drop(refs, onto)),
  });
  const { view } = tree;

  function draw(): void {
    const empty = catalog.value?.length === 0 ? 'No project on this machine has auto memory yet.' : undefined;
    tree.setMessage(catalog.failure === undefined ? empty : `The projects can't be listed: ${catalog.failure}.`);
    tree.redraw();
  }

  /** A hidden view does no work. */
  function look(): void {
    if (!view.visible) return;
    void catalog.refresh();
    void archive.refresh();
    if (wantsLessons) void lessons.refresh();
  }
  const lookSoon = batched(look, 300);

  look();
  return Disposable.from(
    tree,
    model.keepOpenWhile(tree.showsStore),
    catalog,
    lessons,
    archive,
    lookSoon,
    catalog.onDidChange(draw),
    lessons.onDidChange(draw),
    archive.onDidChange(draw),
    view.onDidChangeVisibility(look),
    view.onDidCollapseElement(({ element }) => element.row.key === 'lessons' && (wantsLessons = false)),
    model.onDidChange(() => {
      draw();
      lookSoon();
    }),
    onDidReturn(lookSoon),
    workspace.onDidChangeConfiguration((event) => changesConfigDirs(event) && lookSoon()),
    registerArchive(
      model,
      () => catalog.value ?? [],
      () => void archive.refresh(),
    ),
    command('refreshProjects', () => {
      draw();
      look();
    }),
    rowCommand('promoteLesson', (rows) =>
      promoteLessons(
        model,
        edits.previews,
        catalog.value ?? [],
        rows.flatMap(({ lesson }) => (lesson ? [lesson] : [])),
      ),
    ),
  );
}
