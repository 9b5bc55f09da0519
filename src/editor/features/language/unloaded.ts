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
import { batchCalls } from '../../../core/base/batched';
import { showFailure } from '../../services/log';
import type { WorkerConnection } from '../../services/worker';
import { documentText, isMarkdownFile, rangeOf } from './documents';

function endOfLoaded(document: TextDocument, cut: number): Range {
  const at = document.positionAt(cut);
  const end = at.character === 0 && at.line > 0 ? document.lineAt(at.line - 1).range.end : at;
  return new Range(end, end);
}

/** Draws the cut, and dims what Claude doesn't get. A CodeLens labels the cut. */
export function registerUnloadedTextDimming({ worker, onDidChangeSnapshot }: WorkerConnection): Disposable {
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

  async function draw(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    const { hidden, cut } = await worker.unloadedParts(documentText(document));
    // Typing has already asked for another drawing.
    if (document.version !== version || !window.visibleTextEditors.includes(editor)) return;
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
    editor.setDecorations(line, cut ? [endOfLoaded(document, cut.from)] : []);
  }

  const drawAll = batchCalls(() => {
    for (const editor of window.visibleTextEditors) {
      if (isMarkdownFile(editor.document)) draw(editor).catch(showFailure);
    }
  });
  drawAll();
  return Disposable.from(
    dim,
    labels,
    line,
    drawAll,
    onDidChangeSnapshot(drawAll),
    window.onDidChangeVisibleTextEditors(drawAll),
    workspace.onDidChangeTextDocument(({ document }) => isMarkdownFile(document) && drawAll()),
  );
}
