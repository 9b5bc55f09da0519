// Gives a promotion the window's findings, wherever it was started: in a view, in a panel or by a drop.
import { flaggedTextsOf } from '../../../core/checks/promotable/flagged-texts';
import type { EntryRef } from '../../../core/edits/entry-ref';
import type { FlaggedText } from '../../../core/edits/promote/flagged-text';
import type { Checker } from '../../services/checker';
import type { SnapshotModel } from '../../services/model';

let windowChecker: Checker | undefined;

export function registerPromotionFindings(checker: Checker): void {
  windowChecker = checker;
}

/** What the checks flag in these entries as they are now. */
export async function currentFlaggedTexts(model: SnapshotModel, refs: readonly EntryRef[]): Promise<FlaggedText[]> {
  if (!windowChecker) return [];
  const { isPartial, provenance } = windowChecker.state;
  // The first run goes on to read the transcripts, which can take long. Its findings are complete by then.
  const isReadingTranscripts = !isPartial && !provenance;
  if (!isReadingTranscripts) await windowChecker.refresh();
  return flaggedTextsOf(model.snapshot, refs, windowChecker.findings);
}
