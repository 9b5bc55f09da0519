import { Range, type DocumentSelector, type TextDocument } from 'vscode';
import type { Span } from '../../../core/base/text';
import type { DocumentText } from '../../../protocol/documents';

/** By name, since editors give instruction files languages of their own. The worker knows which of these are memory. */
export const MARKDOWN_FILES: DocumentSelector = { scheme: 'file', pattern: '**/*.{md,MD}' };

export const isMarkdownFile = ({ uri }: TextDocument): boolean => uri.scheme === 'file' && /\.md$/i.test(uri.path);

export const documentText = (document: TextDocument): DocumentText => ({
  path: document.uri.fsPath,
  text: document.getText(),
});

export const rangeOf = (document: TextDocument, { from, to }: Span): Range =>
  new Range(document.positionAt(from), document.positionAt(to));
