import {
  Disposable,
  OverviewRulerLane,
  Range,
  ThemeColor,
  window,
  workspace,
  type DecorationOptions,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import { patternsIn } from '../../../core/features/language/rule-patterns';
import { unloadedIn } from '../../../core/features/language/unloaded';
import { batched } from '../../../core/base/batched';
import type { Model } from '../../../worker/services/model';
import { pageOf, rangeOf } from './documents';

function endOfLoaded(document: TextDocument, cut: number): Range {
  const at = document.positionAt(cut);
  const end = at.character === 0 && at.line > 0 ? document.lineAt(at.line - 1).range.end : at;
  return new Range(end, end);
}

/** Draws the cut, and dims what Claude doesn't get. A CodeLens labels the cut. */
export function registerUnloaded(model: Model): Disposable {
  const warning = new ThemeColor('editorWarning.foreground');
  const dim = window.createTextEditorDecorationType({ opacity: '0.5' });
  const labels = window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2em', fontStyle: 'italic', color: new ThemeColor('editorCodeLens.foreground') },
  });
  const line = window.createTextEditorDecorationType({
    overviewRulerColor: warning,
    overviewRulerLane: OverviewRulerLane.Full,
    // A whole-line border would repeat on each row of a wrapped line. This box spans one row and takes no room in it.
    after: {
      contentText: '',
      width: '800em',
      height: '0',
      margin: '0 -400em -0.4em',
      border: '1px dashed',
      borderColor: warning,
    },
  });

  function draw(editor: TextEditor): void {
    const { document } = editor;
    const page = pageOf(model, document);
    const { hidden = [], cut } = page ? unloadedIn(model.snapshot, page) : {};
    const labelled = (offset: number, contentText: string): DecorationOptions => {
      const { end } = document.lineAt(document.positionAt(offset)).range;
      return { range: new Range(end, end), renderOptions: { after: { contentText } } };
    };
    // Frontmatter with `paths` is at work, and dimming it would also dim the counts after its patterns.
    const pattern = page && patternsIn(model.snapshot, page)?.patterns[0];
    const dimmed = hidden.filter(({ from }) => !pattern || from > pattern.end);
    editor.setDecorations(
      dim,
      [...dimmed, ...(cut ? [cut] : [])].map((span) => rangeOf(document, span)),
    );
    editor.setDecorations(
      labels,
      dimmed.map(({ from, label }) => labelled(from, label)),
    );
    editor.setDecorations(line, cut ? [endOfLoaded(document, cut.from)] : []);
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
