import MarkdownIt, { type Token } from 'markdown-it';
import { clipped } from '../base/words';
import { masked } from '../secrets/secrets';

/** Memory is untrusted: raw HTML could do anything, and an image would make a request. */
export function safeMarkdown(): InstanceType<typeof MarkdownIt> {
  const own = new MarkdownIt({ html: false });
  own.renderer.rules.image = (tokens, at) => textAsHtml(tokens[at]?.content ?? '');
  own.renderer.rules.link_open = (tokens, at) => webLink(String(tokens[at]?.attrGet('href') ?? ''));
  return own;
}

/** Any other scheme could run a command. */
export const webLink = (href: string): string =>
  /^https?:\/\//i.test(href) ? `<a href="${textAsHtml(href)}">` : '<a>';

const markdown = safeMarkdown();

/** HTML with no raw markup, no images and only web links. */
export const renderHtml = (text: string): string => markdown.render(masked(text));

export const textAsHtml = (text: string): string => markdown.utils.escapeHtml(text);

const visibleText = (token: Token): string =>
  token.children ? token.children.map(visibleText).join('') : token.type.endsWith('break') ? ' ' : token.content;

const LABEL_LENGTH = 60;

/** Inline Markdown as the words that a reader sees, on one line. */
export function plainText(inline: string, limit = LABEL_LENGTH): string {
  const text = masked(inline.slice(0, limit * 10 + 12_000))
    .slice(0, limit * 10)
    .replace(/\[\[(?:[^[\]|]*\|)?([^[\]]+)\]\](?!\()/g, '$1');
  return clipped(/[*_`[\\&~]/.test(text) ? markdown.parseInline(text, {}).map(visibleText).join('') : text, limit);
}
