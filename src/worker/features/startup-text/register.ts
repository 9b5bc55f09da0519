import { startupText, type StartupText } from '../../../core/features/budget/startup-text';
import { explainLoadsOnRead } from '../../../core/loading/reading';
import { handleEditorCalls } from '../../services/editor';
import { maskForDisplay } from '../../services/masking';
import type { SnapshotModel } from '../../services/model';

/** The text of "What Claude sees", and the source of each of its lines. */
export function registerStartupText(model: SnapshotModel): void {
  function textFor(file: string): StartupText {
    const { snapshot } = model;
    return startupText(snapshot, file ? explainLoadsOnRead(snapshot, file) : undefined);
  }

  handleEditorCalls({
    startupDocument(file) {
      const { passages, ...rest } = textFor(file);
      return {
        ...rest,
        text: maskForDisplay(rest.text),
        passages: passages.map(({ title, path, start, end, column }) => ({ title, path, start, end, column })),
      };
    },
    startupSource: (file, line) =>
      textFor(file)
        .passages.find(({ start, end }) => start <= line && line < end)
        ?.sourceOf(line),
  });
}
