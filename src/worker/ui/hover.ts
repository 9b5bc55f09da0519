import { truncateToWholeLines } from '../../core/base/text';
import { truncateToLine } from '../../core/base/words';
import type { HoverPreview } from '../../core/features/language/targets';
import { escapeAsHtml, renderHtml } from '../../core/markdown/render';
import { maskForDisplay } from '../services/masking';

const MAX_TEXT = 3000;

/** Enough for the whole of a proposal's reason. */
const MAX_FACT = 1200;

/**
 * A hover as one line of HTML. VS Code reads a hover as Markdown, and passes such a line through untouched; given the
 * memory's own Markdown, it would load remote images.
 */
export function hoverHtml({ title, facts, text: whole = '' }: HoverPreview): string {
  const text = maskForDisplay(whole);
  const shown = truncateToWholeLines(text, MAX_TEXT);
  const parts = [
    title && `<p><strong>${escapeAsHtml(truncateToLine(maskForDisplay(title), 300))}</strong></p>`,
    ...facts.map((fact) => fact && `<p>${escapeAsHtml(truncateToLine(maskForDisplay(fact), MAX_FACT))}</p>`),
    shown.trim() && `<hr>${renderHtml(shown)}`,
    shown !== text && '<p><em>Open it to read the rest.</em></p>',
  ];
  return `<div>${parts.filter(Boolean).join('')}</div>`.replace(/\r?\n|\r/g, '&#10;');
}
