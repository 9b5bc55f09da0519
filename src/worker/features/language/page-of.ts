import { pageInEditor } from '../../../core/features/language/page-at';
import type { MemoryPage } from '../../../core/model/page';
import type { DocumentText } from '../../../protocol/documents';
import type { SnapshotModel } from '../../services/model';

/** The memory or instruction file that a document shows. Nothing for any other Markdown. */
export const pageOf = ({ snapshot }: SnapshotModel, { path, text }: DocumentText): MemoryPage | undefined =>
  pageInEditor(snapshot, path, () => text);
