import { CHECK_NAMES } from '../core/checks/checks';
import { bearsOnPromotion, flaggedTextsOf } from '../core/checks/promotable/flagged-texts';
import type { DestinationChoice } from '../core/edits/destinations';
import { parseEntryRef } from '../core/edits/entry-ref';
import { planPromoteAll } from '../core/edits/promote/promote-all';
import { takeSnapshot } from '../core/model/snapshot';
import { checkProject } from '../host/checks/check-project';
import { findStartLocation } from '../host/machine/start';
import { createDiskCache } from '../host/state/cache';
import { recentPromotions } from '../host/writing/journal';
import { edit, type EditOptions } from './edit';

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
  return edit(options, async (context, project) => {
    const { machine } = context;
    const start = await findStartLocation(machine, process.cwd());
    const snapshot = takeSnapshot(machine, start, () => options.yes === true);
    const refs = names.map((name) => parseEntryRef(snapshot, name));
    const cache = createDiskCache(context);
    const { findings } = await checkProject(snapshot, CHECK_NAMES.filter(bearsOnPromotion), {
      // A promotion that is only previewed, or is refused, writes nothing at all.
      cache: { ...cache, write: () => undefined },
      signal: undefined,
      mayRunGit: true,
      progress: () => undefined,
    });
    const entries = refs.map((ref) => ({ ref, text, archive }));
    const request = {
      to: to.kind === 'rule' ? { ...to, paths } : to,
      section: section === undefined ? undefined : { title: section },
      flagged: flaggedTextsOf(snapshot, refs, findings),
    };
    return (snapshotAt) => planPromoteAll(snapshotAt(start), entries, request, recentPromotions(machine, project));
  });
}
