import { MarkdownString } from 'vscode';

/** A hover for the HTML that the worker has rendered. */
export const hoverFromHtml = (html: string): MarkdownString =>
  Object.assign(new MarkdownString(html), { supportHtml: true });
