import { firstLines } from '../../core/base/text';
import { clipped } from '../../core/base/words';
import type { Preview } from '../../core/features/language/targets';
import { renderHtml, textAsHtml } from '../../core/markdown/render';
import { forDisplay } from '../services/masking';

const MAX_TEXT = 3000;

/**
 * A hover as one line of HTML. VS Code reads a hover as Markdown, and passes such a line through untouched; given the
 * memory's own Markdown, it would load remote images.
 */
export function hoverHtml({ title, facts, text: whole = '' }: Preview): string {
  const text = forDisplay(whole);
  const shown = firstLines(text, MAX_TEXT);
  const parts = [
    title && `<p><strong>${textAsHtml(clipped(forDisplay(title), 300))}</strong></p>`,
    ...facts.map((fact) => fact && `<p>${textAsHtml(clipped(forDisplay(fact), 600))}</p>`),
    shown.trim() && `<hr>${renderHtml(shown)}`,
    shown !== text && '<p><em>Open it to read the rest.</em></p>',
  ];
  return `<div>${parts.filter(Boolean).join('')}</div>`.replace(/\r?\n|\r/g, '&#10;');
}
