import { Range, type DocumentSelector, type TextDocument } from 'vscode';
import type { Span } from '../../../core/base/text';
import { pageAt } from '../../../core/features/language/page-at';
import type { Page } from '../../../core/model/page';
import type { Model } from '../../../worker/services/model';

/** By name, since editors give instruction files languages of their own. Each provider then asks `pageOf`. */
export const MARKDOWN: DocumentSelector = { scheme: 'file', pattern: '**/*.{md,MD}' };

/** Nothing for a document that isn't memory. */
export const pageOf = ({ snapshot }: Model, document: TextDocument): Page | undefined =>
  document.uri.scheme === 'file' ? pageAt(snapshot, document.uri.fsPath, () => document.getText()) : undefined;

export const rangeOf = (document: TextDocument, { from, to }: Span): Range =>
  new Range(document.positionAt(from), document.positionAt(to));
