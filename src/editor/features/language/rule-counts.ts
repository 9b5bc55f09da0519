import { InlayHint, languages, type Disposable } from 'vscode';
import { patternsIn } from '../../../core/features/language/rule-patterns';
import type { Model } from '../../../worker/services/model';
import type { WorkerClient } from '../../../worker/services/worker-client';
import { MARKDOWN, pageOf } from './documents';

/** After each of a rule's `paths`, how many files it matches. */
export const registerRuleCounts = (model: Model, worker: WorkerClient): Disposable =>
  languages.registerInlayHintsProvider(MARKDOWN, {
    onDidChangeInlayHints: model.onDidChange,
    async provideInlayHints(document, range) {
      const page = pageOf(model, document);
      const found = page && range.start.line < page.bodyLine ? patternsIn(model.snapshot, page) : undefined;
      if (!found) return undefined;
      const matches = await worker.ask('match', {
        folder: found.folder,
        patterns: found.patterns.map(({ pattern }) => pattern),
      });
      return matches.map(({ label, examples }, at) =>
        Object.assign(new InlayHint(document.positionAt(found.patterns[at]?.end ?? 0), label), {
          paddingLeft: true,
          tooltip: examples.length > 0 ? `Such as ${examples.join(', ')}` : undefined,
        }),
      );
    },
  });
