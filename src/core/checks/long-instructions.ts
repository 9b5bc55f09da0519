import { approximately, count, estimateTokens, lineCount } from '../base/words';
import { ADVISED_LINES } from '../loading/limits';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, editFix, type Report } from './shared/report';

const findLongFiles: CheckFunction = ({ docs, snapshot }) =>
  docs.flatMap((doc): Report[] => {
    const lines = doc.kind === 'instruction' && doc.editable ? lineCount(doc.file.text) : 0;
    if (doc.kind !== 'instruction' || lines <= ADVISED_LINES) return [];
    return [
      {
        ...at(doc),
        subject: snapshot.setup.label(doc.path),
        message: `It loads ${count(lines, 'line')} (${approximately(estimateTokens(doc.file.text))} tokens), and Claude follows files of up to ${ADVISED_LINES} better.`,
        // Keeping it is not undone by every small edit.
        identity: String(Math.floor(lines / 100)),
        fixes: [
          ...(snapshot.startup.includes(doc.file)
            ? [{ title: 'Choose sections to prune', action: { kind: 'budget' } } as const]
            : []),
          editFix('Open the file'),
        ],
      },
    ];
  });

export const longInstructions = defineCheck({
  name: 'long-instructions',
  help: `An instruction file of over ${ADVISED_LINES} lines`,
  severity: 'hint',
  group: 'tidy',
  word: 'long',
  run: findLongFiles,
});
