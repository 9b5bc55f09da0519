import { pageAt } from '../../../core/features/language/page-at';
import type { Page } from '../../../core/model/page';
import type { DocumentText } from '../../../protocol/documents';
import type { Model } from '../../services/model';

/** The memory or instruction file that a document shows. Nothing for any other Markdown. */
export const pageOf = ({ snapshot }: Model, { path, text }: DocumentText): Page | undefined =>
  pageAt(snapshot, path, () => text);
