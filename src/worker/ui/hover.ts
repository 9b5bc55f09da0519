import { MarkdownString } from 'vscode';
import { firstLines } from '../../core/base/text';
import type { Preview } from '../../core/features/language/targets';
import { renderHtml, textAsHtml } from '../../core/markdown/render';
import { excerpted, masked } from '../../core/secrets/secrets';

const MAX_TEXT = 3000;

/**
 * A hover as one line of HTML. VS Code reads a hover as Markdown, and passes such a line through untouched; given the
 * memory's own Markdown, it would load remote images.
 */
export function hoverText({ title, facts, text: whole = '' }: Preview): MarkdownString {
  const text = masked(whole);
  const shown = firstLines(text, MAX_TEXT);
  const parts = [
    title && `<p><strong>${textAsHtml(excerpted(title, 300))}</strong></p>`,
    ...facts.map((fact) => fact && `<p>${textAsHtml(excerpted(fact, 600))}</p>`),
    shown.trim() && `<hr>${renderHtml(shown)}`,
    shown !== text && '<p><em>Open it to read the rest.</em></p>',
  ];
  const html = `<div>${parts.filter(Boolean).join('')}</div>`.replace(/\r?\n|\r/g, '&#10;');
  return Object.assign(new MarkdownString(html), { supportHtml: true });
}
