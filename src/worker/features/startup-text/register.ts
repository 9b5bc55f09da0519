import { startupText, type StartupText } from '../../../core/features/budget/startup-text';
import { readingOf } from '../../../core/loading/reading';
import { serve } from '../../services/editor';
import { forDisplay } from '../../services/masking';
import type { Model } from '../../services/model';

/** The text of "What Claude sees", and the source of each of its lines. */
export function registerStartupText(model: Model): void {
  function textFor(file: string): StartupText {
    const { snapshot } = model;
    return startupText(snapshot, file ? readingOf(snapshot, file) : undefined);
  }

  serve({
    startupDocument(file) {
      const { passages, ...rest } = textFor(file);
      return {
        ...rest,
        text: forDisplay(rest.text),
        passages: passages.map(({ title, path, start, end, column }) => ({ title, path, start, end, column })),
      };
    },
    startupSource: (file, line) =>
      textFor(file)
        .passages.find(({ start, end }) => start <= line && line < end)
        ?.sourceOf(line),
  });
}
