import { rulePathPatternsIn } from '../../../core/features/language/rule-patterns';
import { unloadedRangesIn } from '../../../core/features/language/unloaded';
import type { DocumentText, PatternCount, UnloadedParts } from '../../../protocol/documents';
import { handleEditorCalls } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import type { BackgroundThread } from '../../services/thread';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { pageOf } from './page-of';

function unloadedParts(model: SnapshotModel, document: DocumentText): UnloadedParts {
  const page = pageOf(model, document);
  if (!page) return { hidden: [], cut: undefined };
  const { hidden, cut } = unloadedRangesIn(model.snapshot, page);
  // Frontmatter with `paths` is at work, and dimming it would also dim the counts after its patterns.
  const pattern = rulePathPatternsIn(model.snapshot, page)?.patterns[0];
  return { cut, hidden: hidden.filter(({ from }) => !pattern || from > pattern.end) };
}

/** Answers what the text editor asks about memory and instruction files. */
export function registerLanguage(model: SnapshotModel, thread: BackgroundThread): void {
  async function patternCounts(document: DocumentText, firstLine: number): Promise<PatternCount[]> {
    const page = pageOf(model, document);
    const found = page && firstLine < page.bodyLine ? rulePathPatternsIn(model.snapshot, page) : undefined;
    if (!found) return [];
    const patterns = found.patterns.map(({ pattern }) => pattern);
    const matches = await thread.run('match', { folder: found.folder, patterns });
    return matches.map(({ label, examples }, at) => ({ label, examples, offset: found.patterns[at]?.end ?? 0 }));
  }

  registerActions(model);
  registerLinks(model);
  handleEditorCalls({ patternCounts, unloadedParts: (document) => unloadedParts(model, document) });
}
