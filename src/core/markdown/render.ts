import MarkdownIt, { type Token } from 'markdown-it';
import { clipped } from '../words';

const markdown = new MarkdownIt({ html: false });
const { escapeHtml } = markdown.utils;

// Memory is untrusted: an image would make a request, and another scheme could run a command.
markdown.renderer.rules.image = (tokens, at) => escapeHtml(tokens[at]?.content ?? '');
markdown.renderer.rules.link_open = (tokens, at) => {
  const href = String(tokens[at]?.attrGet('href') ?? '');
  return /^https?:\/\//i.test(href) ? `<a href="${escapeHtml(href)}">` : '<a>';
};

/** HTML with no raw markup, no images and only web links. */
export const renderHtml = (text: string): string => markdown.render(text);

export const textAsHtml = (text: string): string => escapeHtml(text);

const visibleText = (token: Token): string =>
  token.children ? token.children.map(visibleText).join('') : token.type.endsWith('break') ? ' ' : token.content;

const LABEL_LENGTH = 60;

/** Inline Markdown as the words that a reader sees, on one line. */
export function plainText(inline: string, limit = LABEL_LENGTH): string {
  const text = inline.slice(0, limit * 10).replace(/\[\[(?:[^[\]|]*\|)?([^[\]]+)\]\](?!\()/g, '$1');
  return clipped(/[*_`[\\&~]/.test(text) ? markdown.parseInline(text, {}).map(visibleText).join('') : text, limit);
}
