import { InlayHint, languages, type Disposable } from 'vscode';
import type { WorkerConnection } from '../../services/worker';
import { documentText, MARKDOWN_FILES } from './documents';

/** After each of a rule's `paths`, how many files it matches. */
export const registerPatternCounts = ({ worker, onDidChangeSnapshot }: WorkerConnection): Disposable =>
  languages.registerInlayHintsProvider(MARKDOWN_FILES, {
    onDidChangeInlayHints: onDidChangeSnapshot,
    async provideInlayHints(document, range) {
      const counts = await worker.patternCounts(documentText(document), range.start.line);
      return counts.map(({ offset, label, examples }) =>
        Object.assign(new InlayHint(document.positionAt(offset), label), {
          paddingLeft: true,
          tooltip: examples.length > 0 ? `Such as ${examples.join(', ')}` : undefined,
        }),
      );
    },
  });
