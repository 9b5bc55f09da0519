import { CHECK_NAMES } from '../core/checks/checks';
import { bearsOnPromotion, flaggedTextsOf } from '../core/checks/promotable/flagged-texts';
import type { DestinationChoice } from '../core/edits/destinations';
import { parseEntryPlace } from '../core/edits/entry-ref';
import { planPromoteAll } from '../core/edits/promote/promote-all';
import { blockAtTopicLine } from '../core/edits/topic-line';
import { withQuestions } from '../core/plan/validate';
import { recentPromotions } from '../host/writing/journal';
import { edit, type EditOptions } from './edit';
import { runChecksHere } from './run-checks';

interface PromoteOptions extends EditOptions {
  readonly to: DestinationChoice;
  readonly section?: string;
  readonly text?: string;
  readonly paths?: string[];
  readonly archive?: boolean;
}

/** Promotes one or more entries as one step. It runs the checks first, to ask about any finding in their text. */
export function promote(names: string[], options: PromoteOptions): Promise<void> {
  const { to, section, text, paths, archive } = options;
  return edit(options, async ({ machine }, project) => {
    // A promotion that is refused writes nothing at all.
    const { snapshot, result } = await runChecksHere(
      { ...options, dryRun: true, onlyFindings: true },
      CHECK_NAMES.filter(bearsOnPromotion),
    );
    const entries = names.map((name) => {
      const { ref, lineInTopic } = parseEntryPlace(snapshot, name);
      const isLine = lineInTopic !== undefined && text === undefined;
      const block = isLine ? blockAtTopicLine(snapshot, ref, lineInTopic) : undefined;
      return { ref, text: text ?? block?.text, archive, parents: block?.parents ?? [] };
    });
    const questions = entries.flatMap(({ parents }) =>
      parents.map((title) => ({ kind: 'leaves-parent', title }) as const),
    );
    const refs = entries.map(({ ref }) => ref);
    const request = {
      to: to.kind === 'rule' ? { ...to, paths } : to,
      section: section === undefined ? undefined : { title: section },
      flagged: flaggedTextsOf(snapshot, refs, result.findings),
    };
    return (snapshotAt) =>
      withQuestions(
        planPromoteAll(snapshotAt(snapshot.start), entries, request, recentPromotions(machine, project)),
        questions,
      );
  });
}
