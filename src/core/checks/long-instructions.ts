import { count, estimateTokens, formatTokenEstimate, lineCount } from '../base/words';
import { ADVISED_MAX_LINES } from '../loading/limits';
import { textAt } from './claims/files-to-check';
import { offeredSpans } from './costs/offers';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, openFileFix, type CheckReport, type Fix } from './shared/report';

const CHOOSE_SECTIONS: Fix = { title: 'Choose sections to prune', action: { kind: 'budget' } };

function findLongFiles(input: CheckInput): CheckReport[] {
  const { docs, snapshot } = input;
  return docs.flatMap((doc): CheckReport[] => {
    if (doc.kind !== 'instruction' || !doc.editable) return [];
    const lines = lineCount(doc.file.text);
    if (lines <= ADVISED_MAX_LINES) return [];
    // Where the moves that other checks offer are enough, there is nothing to add.
    const offered = offeredSpans(input, doc.path).map((span) => lineCount(textAt(doc, span)));
    if (offered.reduce((left, moved) => left - moved, lines) <= ADVISED_MAX_LINES) return [];

    const tokens = formatTokenEstimate(estimateTokens(doc.file.text));
    const open = openFileFix('Open the file');
    return [
      {
        ...locationOf(doc),
        subject: snapshot.setup.label(doc.path),
        message: `It loads ${count(lines, 'line')} (${tokens} tokens), and Claude follows files of up to ${ADVISED_MAX_LINES} better.`,
        // If the user keeps this finding, it only comes back when the file crosses another hundred lines.
        identity: String(Math.floor(lines / 100)),
        fixes: snapshot.startup.includes(doc.file) ? [CHOOSE_SECTIONS, open] : [open],
      },
    ];
  });
}

export const longInstructions = defineCheck({
  name: 'long-instructions',
  help: `An instruction file of over ${ADVISED_MAX_LINES} lines`,
  severity: 'hint',
  group: 'tidy',
  word: 'long',
  waitsForCode: true,
  run: findLongFiles,
});
