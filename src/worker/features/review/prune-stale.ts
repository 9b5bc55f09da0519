import { approximately, count, dotted } from '../../../core/base/words';
import { pruneCandidates, type Candidate } from '../../../core/checks/findings/candidates';
import { planPrune } from '../../../core/edits/prune/prune';
import type { Snapshot } from '../../../core/model/snapshot';
import { Refusal, type Plan } from '../../../core/plan/plan';
import type { PickerContent, PickItem } from '../../../protocol/dialogs';
import type { Checker } from '../../services/checker';
import { forPicker, inform } from '../../services/messages';
import type { Model } from '../../services/model';
import { command } from '../../ui/commands';
import { carryOut, requireTrust } from '../../ui/edits/run-plan';
import { pickMany } from '../../ui/pickers';
import { caveats } from './view';

const TITLE = 'Prune stale entries';

type Item = PickItem & { readonly candidate?: Candidate };

function itemsOf({ snapshot: { setup } }: Model, candidates: readonly Candidate[]): Item[] {
  const group = (label: string, own: readonly Candidate[]): Item[] => [
    ...(own.length > 0 ? [{ label, isSeparator: true }] : []),
    ...own.map((candidate) => {
      const { finding, removes } = candidate;
      return {
        candidate,
        picked: candidate.isTicked,
        label: forPicker(removes.text.replace(/^the /, 'The ')),
        description: forPicker(
          dotted(
            `${approximately(removes.tokens)} tokens, read ${removes.atStart ? 'at start' : 'when opened'}`,
            setup.machine.paths.basename(finding.path),
          ),
        ),
        detail: forPicker(finding.message),
      };
    }),
  ];
  return [
    ...group(
      'hard evidence',
      candidates.filter(({ isTicked }) => isTicked),
    ),
    ...group(
      'your call',
      candidates.filter(({ isTicked }) => !isTicked),
    ),
  ];
}

const candidatesOf = (items: readonly Item[]): Candidate[] => items.flatMap(({ candidate }) => candidate ?? []);

function planFor(snapshot: Snapshot, chosen: readonly Candidate[]): Plan {
  const refs = chosen.flatMap((one) => one.refs);
  const excerpts = chosen.flatMap((one) => one.excerpts);
  return planPrune(snapshot, refs, excerpts);
}

/** The figures are the plan's, since findings can overlap, and lines from past the cut take the place of those that go. */
function titleFor({ snapshot }: Model, chosen: readonly Item[]): string {
  if (chosen.length === 0) return TITLE;
  try {
    const { entries, tokensSaved } = planFor(snapshot, candidatesOf(chosen)).report;
    const saving = tokensSaved > 0 && `saves ${approximately(tokensSaved)} tokens at start`;
    return dotted(`Prune ${count(entries, 'stale entry', 'stale entries')}`, saving);
  } catch (error) {
    if (error instanceof Refusal) return forPicker(error.message);
    throw error;
  }
}

/** Opens at once, and fills when the checks have run on the disk as it is now. */
async function pick(model: Model, checker: Checker): Promise<Candidate[]> {
  async function load(): Promise<PickerContent<Item> | undefined> {
    await checker.resume();
    const items = itemsOf(model, pruneCandidates(checker.findings));
    const notes = caveats({ ...checker.state, provenance: undefined });
    if (items.length === 0) {
      void inform(['The checks that ran found nothing to prune.', ...notes].join(' '));
      return undefined;
    }
    const ticked = items.filter(({ picked }) => picked);
    return { items, title: titleFor(model, ticked), placeholder: notes[0] ?? 'Tick what should go to the archive' };
  }
  const chosen = await pickMany<Item>({
    title: TITLE,
    placeholder: 'Checking…',
    items: [],
    matchOnDetail: true,
    staysOpen: true,
    load,
    titleFor: (ticked) => titleFor(model, ticked),
  });
  return candidatesOf(chosen ?? []);
}

export const registerPruneStale = (model: Model, checker: Checker): void =>
  command('pruneStale', async () => {
    requireTrust();
    model.refresh();
    const chosen = await pick(model, checker);
    if (chosen.length > 0) await carryOut(model, (snapshot) => planFor(snapshot, chosen));
  });
