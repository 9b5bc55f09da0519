import { Disposable, window, workspace } from 'vscode';
import type { Lesson } from '../../core/projects/lessons';
import { clipped, count } from '../../core/words';
import { batched } from '../batched';
import type { Edits } from '../edits/commands';
import { promote } from '../edits/promote';
import { onDidReturn } from '../focus';
import { keepAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import { command, forPicker } from '../messages';
import type { Model } from '../model';
import { changesConfigDirs } from '../settings';
import { dragAndDrop } from '../tree/drag';
import type { Row } from '../tree/row';
import { createTree, rowCommand } from '../tree/tree';
import { archiveRows, readArchive, registerArchive } from './archive';
import { catalogRows, groupRow, lessonRow } from './rows';

const VIEW = 'memoryLens.projects';

export function registerProjectsView(model: Model, librarian: Librarian, edits: Edits): Disposable {
  const catalog = keepAnswer(() => librarian.ask('catalog'));
  const lessons = keepAnswer(() => librarian.ask('lessons'));
  const archive = keepAnswer(() => readArchive(model.snapshot.setup.machine));
  /** Finding them takes reading every topic, so it waits until their group is opened. */
  let wantsLessons = false;

  function lessonRows(): Row[] {
    if (!wantsLessons) void window.withProgress({ location: { viewId: VIEW } }, () => lessons.refresh());
    wantsLessons = true;
    const note = lessons.failure ?? (lessons.value ? 'No two projects have the same fact.' : 'Reading every project…');
    return lessons.value?.length ? lessons.value.map(lessonRow) : [{ key: 'note', label: '', description: note }];
  }

  function roots(): Row[] {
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

  async function promoteLesson(lesson: Lesson): Promise<void> {
    const items = lesson.map((copy) => ({
      copy,
      label: forPicker(copy.project),
      description: forPicker(copy.title),
      detail: forPicker(clipped(copy.text, 200)),
      picked: true,
    }));
    const picked = await window.showQuickPick(items, {
      title: 'Promote to the global instructions',
      placeHolder: 'Untick any that says something else',
      canPickMany: true,
    });
    const [ref, ...copies] = picked?.map(({ copy }) => copy.ref) ?? [];
    model.visit(catalog.value?.filter(({ dir }) => lesson.some(({ store }) => store === dir)) ?? []);
    if (ref) await promote(model, edits.previews, ref, { to: { kind: 'global' }, copies });
  }

  look();
  return Disposable.from(
    tree,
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
    rowCommand('promoteLesson', ([row]) => row?.lesson && promoteLesson(row.lesson)),
  );
}
