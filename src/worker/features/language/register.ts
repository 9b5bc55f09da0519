import { patternsIn } from '../../../core/features/language/rule-patterns';
import { unloadedIn } from '../../../core/features/language/unloaded';
import type { DocumentText, PatternCount, UnloadedParts } from '../../../protocol/documents';
import { serve } from '../../services/editor';
import type { Model } from '../../services/model';
import type { Thread } from '../../services/thread';
import { registerActions } from './actions';
import { registerLinks } from './links';
import { pageOf } from './page-of';

function unloadedParts(model: Model, document: DocumentText): UnloadedParts {
  const page = pageOf(model, document);
  if (!page) return { hidden: [], cut: undefined };
  const { hidden, cut } = unloadedIn(model.snapshot, page);
  // Frontmatter with `paths` is at work, and dimming it would also dim the counts after its patterns.
  const pattern = patternsIn(model.snapshot, page)?.patterns[0];
  return { cut, hidden: hidden.filter(({ from }) => !pattern || from > pattern.end) };
}

/** Answers what the text editor asks about memory and instruction files. */
export function registerLanguage(model: Model, thread: Thread): void {
  async function patternCounts(document: DocumentText, firstLine: number): Promise<PatternCount[]> {
    const page = pageOf(model, document);
    const found = page && firstLine < page.bodyLine ? patternsIn(model.snapshot, page) : undefined;
    if (!found) return [];
    const patterns = found.patterns.map(({ pattern }) => pattern);
    const matches = await thread.run('match', { folder: found.folder, patterns });
    return matches.map(({ label, examples }, at) => ({ label, examples, offset: found.patterns[at]?.end ?? 0 }));
  }

  registerActions(model);
  registerLinks(model);
  serve({ patternCounts, unloadedParts: (document) => unloadedParts(model, document) });
}
