import {
  Disposable,
  OverviewRulerLane,
  Range,
  ThemeColor,
  window,
  workspace,
  type DecorationOptions,
  type TextEditor,
} from 'vscode';
import { unloadedIn } from '../../core/language/unloaded';
import { batched } from '../batched';
import type { Model } from '../model';
import { pageOf, rangeOf } from './pages';

/** Draws the cut, and dims what Claude doesn't get. */
export function registerUnloaded(model: Model): Disposable {
  const warning = new ThemeColor('editorWarning.foreground');
  const note = { margin: '0 0 0 2em', fontStyle: 'italic' };
  const dim = window.createTextEditorDecorationType({ opacity: '0.5' });
  const labels = window.createTextEditorDecorationType({
    after: { ...note, color: new ThemeColor('editorCodeLens.foreground') },
  });
  const line = window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: '0 0 2px',
    borderStyle: 'dashed',
    borderColor: warning,
    overviewRulerColor: warning,
    overviewRulerLane: OverviewRulerLane.Full,
    after: { ...note, color: warning },
  });

  function draw(editor: TextEditor): void {
    const { document } = editor;
    const page = pageOf(model, document);
    const { hidden = [], cut } = page ? unloadedIn(model.snapshot, page) : {};
    const labelled = (offset: number, contentText: string): DecorationOptions => {
      const { end } = document.lineAt(document.positionAt(offset)).range;
      return { range: new Range(end, end), renderOptions: { after: { contentText } } };
    };
    editor.setDecorations(
      dim,
      [...hidden, ...(cut ? [cut] : [])].map((span) => rangeOf(document, span)),
    );
    editor.setDecorations(
      labels,
      hidden.map(({ from, label }) => labelled(from, label)),
    );
    editor.setDecorations(line, cut ? [labelled(cut.from - 1, cut.label)] : []);
  }

  const drawAll = batched(() =>
    window.visibleTextEditors.filter(({ document }) => /\.md$/i.test(document.fileName)).forEach(draw),
  );
  drawAll();
  return Disposable.from(
    dim,
    labels,
    line,
    drawAll,
    model.onDidChange(drawAll),
    window.onDidChangeVisibleTextEditors(drawAll),
    workspace.onDidChangeTextDocument(({ document }) => pageOf(model, document) && drawAll()),
  );
}
